"""Finding the known words that are a few edits away from a new one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from dialect_norm.core.arrays import code_points

SHORT = 5  # a shorter word may be one edit away, and any other two
LETTER_BITS, LENGTH_BITS = 48, 16
BATCH_WORDS, BATCH_PAIRS, CACHED_PAIRS = 1 << 12, 1 << 19, 1 << 15


class _Signatures(NamedTuple):
    """Sets of bits that rule out nearly all pairs of words, for a tenth of what an edit distance costs."""

    initials: np.ndarray
    letters: np.ndarray  # and the length, as so many bits; an edit changes at most two
    bigrams: np.ndarray  # an edit clears at most two, and sets at most two

    @classmethod
    def of(cls, words: Sequence[str]) -> "_Signatures":
        # Each word ends in a zero, which gives the last letter a bigram and the empty word a letter.
        text, one = code_points("\0".join([*words, ""])), np.uint64(1)
        lengths = np.fromiter(map(len, words), np.int64)
        ends = np.cumsum(lengths + 1) - 1
        starts = ends - lengths
        letters = one << (text - text // LETTER_BITS * LETTER_BITS).astype(np.uint8)
        bigrams = one << ((text * np.uint32(0x2545F491) + np.roll(text, -1)) * np.uint32(0x9E3779B1) >> 26)
        letters[ends] = ((one << (lengths - 1).clip(0, LENGTH_BITS).astype(np.uint8)) - one) << LETTER_BITS
        bigrams[ends] = 0
        return cls(
            text[starts].astype(np.int32), *(np.bitwise_or.reduceat(s, starts) for s in (letters, bigrams))
        )


class SimilarWords:
    """Only words with the same first letter are compared, which is most of the gain at a tenth of the cost."""

    def __init__(self, known: Sequence[str]) -> None:
        parts = (_Signatures.of(known[n : n + BATCH_WORDS]) for n in range(0, len(known) or 1, BATCH_WORDS))
        signatures = _Signatures(*map(np.concatenate, zip(*parts, strict=True)))
        self._numbers = np.argsort(signatures.initials, kind="stable")
        self._words = np.array(known, object)[self._numbers]
        self._known = _Signatures(*(column[self._numbers] for column in signatures))

    def find(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(Word's place, known word's place, edits). Each word's matches stand together, in the known words' order."""
        own, known = _Signatures.of(words), self._known
        allowed = np.array([1 if len(word) < SHORT else 2 for word in words], np.uint8)
        bits, found = 2 * allowed, [np.zeros((2, 0), np.int64)]
        for initial in set(own.initials.tolist()):
            group = np.flatnonzero(own.initials == initial)
            start, end = np.searchsorted(known.initials, np.array([initial, initial + 1], np.int32))
            size = BATCH_PAIRS // max(end - start, 1) + 1
            for batch in (group[n : n + size] for n in range(0, len(group), size)):
                apart = _bits_apart(own.letters[batch], known.letters[start:end])
                cells = np.flatnonzero(apart <= bits[batch, None])
                places = cells // (end - start)
                rows, columns = batch.take(places), cells - places * (end - start) + start
                first, second = own.bigrams.take(rows), known.bigrams.take(columns)
                lost, gained = np.bitwise_count(first & ~second), np.bitwise_count(second & ~first)
                found.append(
                    np.array([rows, columns]).compress(np.maximum(lost, gained) <= bits.take(rows), 1)
                )
        rows, columns = np.concatenate(found, 1)
        pairs = np.array(words, object)[rows], self._words[columns]
        edits = cpdist(*pairs, scorer=Levenshtein.distance, score_cutoff=2, dtype=np.uint8)
        close = edits <= allowed[rows]
        return rows[close], self._numbers[columns[close]], edits[close].astype(np.int64)


def _bits_apart(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """In slices that stay in the processor's cache."""
    apart, size = np.empty((len(rows), len(columns)), np.uint8), CACHED_PAIRS // max(len(columns), 1) + 1
    for start in range(0, len(rows), size):
        np.bitwise_count(rows[start : start + size, None] ^ columns, out=apart[start : start + size])
    return apart
