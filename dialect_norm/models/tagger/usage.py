"""Who said what in training. It tells whom an utterance sounds like, and which forms those speakers prefer.

Labels are rows here, as in the networks, and row 0 holds what was said with no label.
"""

from collections import Counter
from collections.abc import Callable, Iterable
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

    places: np.ndarray  # the row of each in the two tables
    everyone: np.ndarray
    near: np.ndarray  # [rows, centres]
    own: np.ndarray  # [rows, labels]

    def by(self, items: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
        places = self.places.take(items)
        tables = (self.near, centres), (self.own, labels)
        return [table.take(places * table.shape[1] + columns) for table, columns in tables]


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
        ratios = self._leanings(self._word_table(distinct))
        ratios[distinct < 0] = 0
        bags = (torch.from_numpy(array) for array in (places, ratios, np.cumsum(lengths) - lengths))
        evidence = torch.nn.functional.embedding_bag(*bags, mode="sum").numpy()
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
        said, cases = self._spoken(pairs, self._pair_table), self._spoken(words, self._word_table)
        usual = (said.everyone + 0.1) / (cases.everyone + 0.1)
        found, ends = np.empty((len(PREFERENCES), len(rows)), np.float32), np.cumsum(sizes)
        for start in range(0, len(sizes), BATCH_WORDS):
            batch = slice(start, start + BATCH_WORDS)
            its_sizes, firsts = sizes[batch], ends[batch] - sizes[batch]
            cells = slice(firsts[0], ends[batch][-1])
            labels = np.ascontiguousarray(members[batch].T)  # [MEMBERS, words]
            centres, its_usual = self._centre_of.take(labels), usual.take(rows[cells])
            near_cases, own_cases = cases.by(rows[firsts], centres, labels)
            near, own = said.by(rows[cells], centres.repeat(its_sizes, 1), labels.repeat(its_sizes, 1))
            near += CASES * its_usual
            near /= (near_cases + CASES).repeat(its_sizes, 1)
            own += CASES * near
            own /= (own_cases + CASES).repeat(its_sizes, 1)
            found[0, cells], found[1, cells] = near.mean(0) / its_usual, own.mean(0) / its_usual
            found[2, cells] = 1 + own_cases.mean(0).repeat(its_sizes)
        return np.log(found, out=found)

    def _spoken(self, numbers: np.ndarray, tabulate: Callable[[np.ndarray], np.ndarray]) -> _Spoken:
        distinct, places = np.unique(numbers, return_inverse=True)
        table = tabulate(distinct)
        return _Spoken(places, torch.from_numpy(table).sum(1).numpy()[places], self._around(table), table)

    def _leanings(self, table: np.ndarray) -> np.ndarray:
        """The log of how much more often than the whole corpus each label says each word."""
        table /= (table.sum(1, keepdims=True) + 1e-3) / self._totals.sum()
        near = (self._around(table) + NEAR_WORDS) / (self._around(self._totals) + NEAR_WORDS)
        table += (OWN_WORDS * near).take(self._centre_of, axis=1)
        table /= self._totals + OWN_WORDS
        return np.log(table, out=table)

    def _around(self, counts: np.ndarray) -> np.ndarray:
        """Counts by label as counts by neighbourhood. Torch multiplies, since numpy would wake threads of its own."""
        return (torch.from_numpy(counts) @ torch.from_numpy(self._neighbourhoods)).numpy()

    def _pair_table(self, pairs: np.ndarray) -> np.ndarray:
        return self._table(pairs[pairs >= 0], np.flatnonzero(pairs >= 0), len(pairs))

    def _word_table(self, words: np.ndarray) -> np.ndarray:
        owners, pairs = self.lexicon.pairs_of(words)
        return self._table(pairs, owners, len(words))

    def _table(self, pairs: np.ndarray, owners: np.ndarray, rows: int) -> np.ndarray:
        """[rows, labels]: the counts of each pair, added to its owner's row."""
        sizes = self.sizes[pairs]
        entries = spread(self._starts[pairs], sizes)
        table = np.zeros((rows, len(self.profiles)), np.float32)
        cells = np.repeat(owners, sizes) * len(self.profiles) + self.labels[entries]
        np.add.at(table.reshape(-1), cells, self.counts[entries].astype(np.float32))
        return table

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
