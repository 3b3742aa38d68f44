"""Pairs of words with confidences, and the entries that they become."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from dialect_norm.core.folding import fold
from dialect_norm.lexicon.dictionary import Entry
from dialect_norm.lexicon.graph.graph import Graph


@dataclass
class Candidates:
    """What a method proposes, as nodes."""

    sources: np.ndarray
    targets: np.ndarray
    confidences: np.ndarray
    via: np.ndarray  # as in `walk.Paths`; where spelling suggests the pair, its bridge's pivot or all -1
    threshold: float  # the method's own

    def where(self, kept: np.ndarray) -> "Candidates":
        return Candidates(
            self.sources[kept], self.targets[kept], self.confidences[kept], self.via[kept], self.threshold
        )

    def resting_on(self, graph: Graph, pivots: np.ndarray) -> np.ndarray:
        """Which pairs share one of these pivots and no other, and differ in spelling."""
        shared = graph.links[self.sources].multiply(graph.links[self.targets]).tocsr()
        rests = np.diff(shared.indptr) == 1
        rests[rests] = np.isin(shared.indices[shared.indptr[:-1][rests]], pivots)
        words = (graph.vocabulary.words[side[rests]] for side in (self.sources, self.targets))
        rests[rests] = [fold(word) != fold(other) for word, other in zip(*words, strict=True)]
        return rests

    def entries(self, graph: Graph) -> list[Entry]:
        """Evidence is all the pivots of a pair, or else one of its shortest chains of pivots."""
        label = graph.vocabulary.label
        rows, shared = graph.links[self.sources].multiply(graph.links[self.targets]).nonzero()
        pivots = defaultdict(list)
        for row, pivot in zip(rows.tolist(), graph.vocabulary.labels(shared), strict=True):
            pivots[row].append(pivot)
        columns = graph.triples(self.sources, self.targets), self.confidences.tolist(), self.via.tolist()
        return [
            Entry(
                *triple, confidence, tuple(sorted(pivots[row]) or [_chain([label(n) for n in via if n >= 0])])
            )
            for row, (triple, confidence, via) in enumerate(zip(*columns, strict=True))
        ]


def _chain(pivots: list[str]) -> str:
    """A path would have two or more, as the pair has no pivot. With fewer, spelling makes the first step."""
    return " > ".join(pivots if len(pivots) > 1 else ["spelling", *pivots])


def group_starts(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal values starts, and its length."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    return starts, np.diff(starts, append=len(groups))


def over_groups(operation: np.ufunc, values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row, the sum or maximum over the run of rows that it belongs to."""
    if not len(groups):
        return values
    starts, sizes = group_starts(groups)
    return np.repeat(operation.reduceat(values, starts), sizes, axis=0)
