"""Who said what in training. It tells whom an utterance sounds like, and which forms those speakers prefer.

Labels are rows here, as in the networks, and row 0 holds what was said with no label.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from dialect_norm.core.arrays import spread
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.tagger.layers import likeness, quantiles

MOST_COUNTED = 255  # a larger count takes several entries, so that each is stored as one byte
MEMBERS = 8  # draws of a label that stand for an utterance's dialect
CENTRES = 128  # at most so many labels have a neighbourhood of their own; the others borrow the nearest one
NEAR_SHARPNESS = 8.0
# A label's counts lean on its neighbourhood's, and those on the corpus's, as if by so many words or cases.
OWN_WORDS, NEAR_WORDS, CASES = 2000.0, 3000.0, 2.0
INDEPENDENCE = 0.7  # the words of an utterance say less together than one by one
NOBODY = 0.1  # the odds that a speaker is like no label, and is then read with none
BATCH_WORDS = 1024

PREFERENCES = ("near_share", "own_share", "own_cases")


class SpeakerMatch(NamedTuple):
    """The training speakers whose words are most like those of some utterances."""

    members: np.ndarray  # [utterances, MEMBERS] rows, a likely one more often
    certainty: np.ndarray  # the probability of the likeliest label
    fit: np.ndarray  # how much better than the whole corpus that label predicts a word; low for a stranger


class _Spoken(NamedTuple):
    """How often some words or pairs were said."""

    everyone: np.ndarray  # [rows]
    near: np.ndarray  # [rows, centres]
    own: np.ndarray  # [rows, labels]

    def by(self, rows: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
        tables = (self.near, centres), (self.own, labels)
        return [table.take(rows * table.shape[1] + columns) for table, columns in tables]


@dataclass(eq=False)
class Usage:
    """For each of the lexicon's pairs in turn, the labels that said it and how often."""

    lexicon: TrainingLexicon
    profiles: np.ndarray
    sizes: np.ndarray  # [pairs]
    labels: np.ndarray  # [entries], as are the counts
    counts: np.ndarray

    def __post_init__(self) -> None:
        self.sizes = self.sizes.astype(np.int64)
        whole = len(self.sizes) == len(self.lexicon.pairs.counts) and self.sizes.sum() == len(self.labels)
        if not (whole and len(self.labels) == len(self.counts) and (self.labels < len(self.profiles)).all()):
            raise ValueError("the labels' counts do not match the lexicon")

    @classmethod
    def count(
        cls, lexicon: TrainingLexicon, profiles: np.ndarray, said: Counter[tuple[str, str, int]]
    ) -> "Usage":
        """From the count of each (word, form, row)."""
        numbers = {pair: number for number, pair in enumerate(lexicon.all_pairs())}
        entries = sorted(
            (numbers[word, form], row, min(left, MOST_COUNTED))
            for (word, form, row), count in said.items()
            for left in range(count, 0, -MOST_COUNTED)
        )
        pairs, labels, counts = np.array(entries).T
        return cls(lexicon, profiles, np.bincount(pairs, minlength=len(numbers)), labels, counts)

    def said(self) -> Counter[tuple[str, str, int]]:
        """What `count` was given."""
        entries = zip(self.labels.tolist(), self.counts.tolist(), strict=True)
        pairs = zip(self.lexicon.all_pairs(), self.sizes.tolist(), strict=True)
        said: Counter[tuple[str, str, int]] = Counter()
        for pair, size in pairs:
            for row, count in islice(entries, size):
                said[*pair, row] += count
        return said

    def recognize(
        self, words: np.ndarray, lengths: np.ndarray, allowed: Iterable[tuple[int, ...]]
    ) -> SpeakerMatch:
        """Naive Bayes over the lexicon's word numbers, -1 for unseen, of utterances laid end to end.

        Each utterance is one of its `allowed` rows, or of all rows if it has none.
        """
        distinct, places = np.unique(words, return_inverse=True)
        ratios = self._leanings(self._spoken(*self.lexicon.pairs_of(distinct), len(distinct)))
        ratios[distinct < 0] = 0
        evidence = _sums(ratios, places, lengths)
        priors = self._totals + 1e-3
        priors[0] += NOBODY * priors.sum()
        scores = INDEPENDENCE * evidence + np.log(priors)
        for row, rows in enumerate(allowed):
            if rows:
                scores[row], scores[row, rows] = -np.inf, scores[row, rows]
        shares = np.exp(scores - scores.max(1, keepdims=True))
        shares /= shares.sum(1, keepdims=True)
        fit = evidence[np.arange(len(lengths)), shares.argmax(1)] / (lengths + 2)
        return SpeakerMatch(quantiles(shares, MEMBERS), shares.max(1), fit)

    def preferences(
        self, words: np.ndarray, pairs: np.ndarray, rows: np.ndarray, sizes: np.ndarray, members: np.ndarray
    ) -> np.ndarray:
        """[PREFERENCES, rows], for candidates that are given by the lexicon's numbers of their words and pairs.

        Each running word has `sizes` of the `rows` among the candidates, and is said by its `members`. A share is the
        log of how much likelier these labels make the candidate than the whole corpus does.
        """
        words, word_rows = np.unique(words, return_inverse=True)
        pairs, pair_rows = np.unique(pairs, return_inverse=True)
        cases = self._spoken(*self.lexicon.pairs_of(words), len(words))
        said = self._spoken(np.flatnonzero(pairs >= 0), pairs[pairs >= 0], len(pairs))
        usual = (said.everyone[pair_rows] + 0.1) / (cases.everyone[word_rows] + 0.1)
        found, ends = np.empty((len(PREFERENCES), len(rows)), np.float32), np.cumsum(sizes)
        for start in range(0, len(sizes), BATCH_WORDS):
            batch = slice(start, start + BATCH_WORDS)
            its_sizes, firsts = sizes[batch], ends[batch] - sizes[batch]
            cells = slice(firsts[0], ends[batch][-1])
            labels = np.ascontiguousarray(members[batch].T)  # [MEMBERS, words]
            centres, its_usual = self._centre_of.take(labels), usual.take(rows[cells])
            near_cases, own_cases = cases.by(word_rows[rows[firsts]], centres, labels)
            near, own = said.by(
                pair_rows[rows[cells]], centres.repeat(its_sizes, 1), labels.repeat(its_sizes, 1)
            )
            near += CASES * its_usual
            near /= (near_cases + CASES).repeat(its_sizes, 1)
            own += CASES * near
            own /= (own_cases + CASES).repeat(its_sizes, 1)
            found[0, cells], found[1, cells] = near.mean(0) / its_usual, own.mean(0) / its_usual
            found[2, cells] = 1 + own_cases.mean(0).repeat(its_sizes)
        return np.log(found, out=found)

    def _leanings(self, words: _Spoken) -> np.ndarray:
        """The log of how much more often than the whole corpus each label says each word."""
        scale, table = self._totals.sum() / (words.everyone[:, None] + 1e-3), words.own
        totals = (self._totals[:, None] * self._neighbourhoods).sum(0)
        near = (words.near * scale + NEAR_WORDS) / (totals + NEAR_WORDS)
        table *= scale
        table += (OWN_WORDS * near).take(self._centre_of, axis=1)
        table /= self._totals + OWN_WORDS
        return np.log(table, out=table)

    def _spoken(self, owners: np.ndarray, pairs: np.ndarray, rows: int) -> _Spoken:
        """The counts of each pair, added to its owner's row. The owners are in rising order."""
        sizes = self.sizes[pairs]
        entries, owners = spread(self._starts[pairs], sizes), np.repeat(owners, sizes)
        labels, counts = self.labels[entries].astype(np.int64), self.counts[entries].astype(np.float32)
        own = np.zeros((rows, len(self.profiles)), np.float32)
        np.add.at(own.reshape(-1), owners * len(self.profiles) + labels, counts)
        near = _sums(self._neighbourhoods, labels, np.bincount(owners, minlength=rows), counts)
        return _Spoken(np.bincount(owners, counts, rows).astype(np.float32), near, own)

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _totals(self) -> np.ndarray:
        return np.bincount(self.labels, self.counts, len(self.profiles)).astype(np.float32)

    @cached_property
    def _neighbourhoods(self) -> np.ndarray:
        """[labels, centres]: how much each label counts around each centre."""
        centres = self.profiles[:: -(-len(self.profiles) // CENTRES)]
        return likeness(self.profiles, centres, NEAR_SHARPNESS)

    @cached_property
    def _centre_of(self) -> np.ndarray:
        return self._neighbourhoods.argmax(1)


def _sums(
    table: np.ndarray, rows: np.ndarray, sizes: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """The weighted sum of the table's rows, for every so many of `rows`."""
    return torch.nn.functional.embedding_bag(
        torch.from_numpy(rows),
        torch.from_numpy(table),
        torch.from_numpy(np.cumsum(sizes) - sizes),
        mode="sum",
        per_sample_weights=None if weights is None else torch.from_numpy(weights),
    ).numpy()
