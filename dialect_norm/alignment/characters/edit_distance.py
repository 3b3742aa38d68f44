"""Character alignment by edit distance: one search, under fixed costs or costs learned from the data."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

import numba
import numpy as np

from dialect_norm.alignment.characters.links import GAP, Encoded, Pairs, encode


class Edits(NamedTuple):
    """The cheapest edits of many pairs."""

    partners: np.ndarray  # for each dialect character its position in the standard form, or -1
    lengths: np.ndarray  # of every piece; see `CharacterAligner.pieces`
    counts: np.ndarray  # how often each edit was used, in the layout of the costs


def cheapest_edits(encoded: Encoded, costs: np.ndarray, weights: np.ndarray | None = None) -> Edits:
    """`costs[a, b]` turns a into b, `costs[a, GAP]` deletes a, and `costs[GAP, b]` inserts b."""
    if weights is None:
        weights = np.ones(len(encoded.source_ends) - 1)
    return Edits(*_align(encoded, np.ascontiguousarray(costs, np.float32), weights))


def edit_distances(
    encoded: Encoded, sources: np.ndarray, targets: np.ndarray, costs: np.ndarray
) -> np.ndarray:
    """The cost of the cheapest edits from each source with these numbers to its target."""
    return _distances(encoded, sources, targets, np.ascontiguousarray(costs, np.float32))


@dataclass
class CharacterAligner:
    """Monotone alignment of (dialect, standard) strings. Unfitted, it prefers equal and accent-related letters."""

    alphabet: str = ""
    costs: np.ndarray = field(default_factory=lambda: np.zeros((1, 1), np.float32))

    @classmethod
    def fit(cls, pairs: Pairs, rounds: int = 2) -> "CharacterAligner":
        """Align, count the links, turn the counts into costs, and repeat."""
        alphabet, encoded = encode(pairs)
        return cls(alphabet, learned_costs(alphabet, encoded, None, rounds))

    def pieces(self, pairs: Pairs) -> list[list[str]]:
        """For each pair: what is inserted before the word, then what each dialect character turns into."""
        alphabet, encoded = encode(pairs)
        lengths = iter(cheapest_edits(encoded, self.costs_for(alphabet)).lengths.tolist())
        aligned = []
        for source, target in pairs:
            pieces, start = [], 0
            for _ in range(len(source) + 1):
                end = start + next(lengths)
                pieces.append(target[start:end])
                start = end
            aligned.append(pieces)
        return aligned

    def costs_for(self, alphabet: str) -> np.ndarray:
        """The costs in the ids of another alphabet, with the prior ones for characters that are new."""
        costs = prior_costs(alphabet)
        learned = np.array([GAP] + [self.alphabet.find(character) + 1 for character in alphabet])
        shared = np.flatnonzero(learned)
        if len(shared):
            shared = np.append(GAP, shared)
            costs[np.ix_(shared, shared)] = self.costs[np.ix_(learned[shared], learned[shared])]
        return costs


def prior_costs(alphabet: str) -> np.ndarray:
    """Nothing for an equal letter, little for the same letter with another accent, and about 1 otherwise."""
    bases = np.array([0] + [ord(unicodedata.normalize("NFD", c.lower())[0]) for c in alphabet])
    costs = np.where(bases[:, None] == bases, 0.4, 1.2).astype(np.float32)
    costs[GAP] = costs[:, GAP] = 1
    np.fill_diagonal(costs, 0)
    return costs


def learned_costs(alphabet: str, encoded: Encoded, weights: np.ndarray | None, rounds: int = 2) -> np.ndarray:
    """Costs from the probability of each edit, given its dialect character."""
    costs = prior = prior_costs(alphabet)
    for _ in range(rounds):
        counts = cheapest_edits(encoded, costs, weights).counts + np.exp(-4 * prior)
        given_source = counts / counts.sum(axis=1, keepdims=True)
        given_source[GAP] = counts[GAP] / counts.sum()  # an insertion competes with every other step
        costs = (-np.log(given_source) / 4).astype(np.float32)
    return costs


@numba.njit(cache=True, inline="always")
def _fill(best: np.ndarray, source: np.ndarray, target: np.ndarray, costs: np.ndarray) -> None:
    """The least cost from each start of the source to each start of the target."""
    for row in range(len(source) + 1):
        for column in range(len(target) + 1):
            cost = np.inf if row or column else 0.0
            if row and column:
                cost = best[row - 1, column - 1] + costs[source[row - 1], target[column - 1]]
            if row:
                cost = min(cost, best[row - 1, column] + costs[source[row - 1], GAP])
            if column:
                cost = min(cost, best[row, column - 1] + costs[GAP, target[column - 1]])
            best[row, column] = cost


@numba.njit(cache=True)
def _distances(encoded: Encoded, firsts: np.ndarray, seconds: np.ndarray, costs: np.ndarray) -> np.ndarray:
    sources, source_ends, targets, target_ends = encoded
    totals, best = np.zeros(len(firsts)), np.zeros((1, 1))
    for pair in range(len(firsts)):
        source = sources[source_ends[firsts[pair]] : source_ends[firsts[pair] + 1]]
        target = targets[target_ends[seconds[pair]] : target_ends[seconds[pair] + 1]]
        if len(source) >= best.shape[0] or len(target) >= best.shape[1]:
            best = np.zeros((len(source) + 32, len(target) + 32))
        _fill(best, source, target, costs)
        totals[pair] = best[len(source), len(target)]
    return totals


@numba.njit(cache=True)
def _align(
    encoded: Encoded, costs: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sources, source_ends, targets, target_ends = encoded
    pair_count = len(source_ends) - 1
    partners = np.full(len(sources), -1)
    lengths = np.zeros(len(sources) + pair_count, np.int64)
    counts = np.zeros(costs.shape)
    for pair in range(pair_count):
        source = sources[source_ends[pair] : source_ends[pair + 1]]
        target = targets[target_ends[pair] : target_ends[pair + 1]]
        i, j = len(source), len(target)
        best = np.zeros((i + 1, j + 1))
        _fill(best, source, target, costs)
        # Walking back, a tie goes to the gap, so that gaps stand as late as they can in every word alike.
        while i or j:
            if j and best[i, j - 1] + costs[GAP, target[j - 1]] <= best[i, j] + 1e-6:
                counts[GAP, target[j - 1]] += weights[pair]
                lengths[source_ends[pair] + pair + i] += 1
                j -= 1
            elif i and best[i - 1, j] + costs[source[i - 1], GAP] <= best[i, j] + 1e-6:
                counts[source[i - 1], GAP] += weights[pair]
                i -= 1
            else:
                counts[source[i - 1], target[j - 1]] += weights[pair]
                lengths[source_ends[pair] + pair + i] += 1
                i, j = i - 1, j - 1
                partners[source_ends[pair] + i] = j
    return partners, lengths, counts
