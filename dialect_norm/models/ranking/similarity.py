"""Finding the known words that are a few edits away from a new one."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from dialect_norm.models.ranking.spans import Spans

SHORT = 5  # a shorter word may be one edit away, and any other two
LETTER_BITS, LENGTH_BITS = 48, 16
BATCH_PAIRS = 1 << 16  # so few stay in the processor's cache


class SimilarWords:
    """Only words with the same first letter are compared, which is most of the gain at a tenth of the cost."""

    def __init__(self, known: Sequence[str]) -> None:
        initials, *signatures = _signatures(known)
        self._numbers = np.argsort(initials, kind="stable")
        self._words, self._initials = np.array(known, object)[self._numbers], initials[self._numbers]
        self._signatures = [signature[self._numbers] for signature in signatures]

    def find(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(Word's place, known word's place, edits). Each word's matches stand together, in the known words' order."""
        initials, first, *others = _signatures(words)
        allowed = np.array([1 if len(word) < SHORT else 2 for word in words], np.uint8)
        found = [np.zeros((2, 0), np.int64)]
        for initial in set(initials.tolist()):
            group = np.flatnonzero(initials == initial)
            start, end = np.searchsorted(self._initials, np.array([initial, initial + 1], np.int32))
            size = BATCH_PAIRS // max(end - start, 1) + 1
            for batch in (group[n : n + size] for n in range(0, len(group), size)):
                apart = np.bitwise_count(first[batch, None] ^ self._signatures[0][start:end])
                rows, columns = np.divmod(np.flatnonzero(apart <= 2 * allowed[batch, None]), end - start)
                found.append(np.array([batch[rows], start + columns]))
        rows, columns = np.concatenate(found, 1)
        for own, known in zip(others, self._signatures[1:], strict=True):
            close = np.bitwise_count(own.take(rows) ^ known.take(columns)) <= 2 * allowed.take(rows)
            rows, columns = rows.compress(close), columns.compress(close)
        pairs = np.array(words, object)[rows].tolist(), self._words[columns].tolist()
        edits = cpdist(*pairs, scorer=Levenshtein.distance, score_cutoff=2, dtype=np.uint8)
        close = edits <= allowed[rows]
        return rows[close], self._numbers[columns[close]], edits[close].astype(np.int64)


def _signatures(words: Sequence[str]) -> tuple[np.ndarray, ...]:
    """Each word's first letter, and sets of bits of which an edit changes at most two.

    One has the word's letters, and one those that it has an odd number of. Both have its length, as so many bits.
    Comparing them rules out nearly all words for a tenth of what an edit distance costs.
    """
    spans = Spans.of([word or "\0" for word in words])
    letters, one = spans.source.letters, np.uint64(1)
    bits = one << (letters % LETTER_BITS).astype(np.uint64)
    length = ((one << (spans.lengths - 1).clip(0, LENGTH_BITS).astype(np.uint64)) - one) << LETTER_BITS
    sets = (combine.reduceat(bits, spans.starts) | length for combine in (np.bitwise_xor, np.bitwise_or))
    return letters[spans.starts].astype(np.int32), *sets
