"""Character alignment by edit distance, with costs learned from the data."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numba
import numpy as np

Pairs = Sequence[tuple[str, str]]

GAP = 0  # the id of "no character": costs[c, GAP] deletes c, and costs[GAP, c] inserts it


@dataclass
class CharacterAligner:
    """Monotone alignment of (dialect, standard) strings. Unfitted, it prefers equal and accent-related letters."""

    alphabet: str = ""
    costs: np.ndarray = field(default_factory=lambda: np.zeros((1, 1), np.float32))

    @classmethod
    def fit(cls, pairs: Pairs, rounds: int = 2) -> "CharacterAligner":
        """Align, count the links, turn the counts into costs, and repeat."""
        alphabet, sources, targets = _encode(pairs)
        costs = prior = _prior_costs(alphabet)
        for _ in range(rounds):
            counts = _align(*sources, *targets, costs)[2] + np.exp(-4 * prior)
            given_source = counts / counts.sum(axis=1, keepdims=True)
            given_source[GAP] = counts[GAP] / counts.sum()  # an insertion competes with every other step
            costs = (-np.log(given_source) / 4).astype(np.float32)
        return cls(alphabet, costs)

    def distances(self, pairs: Pairs) -> np.ndarray:
        """The cost of each pair's best alignment. An unusual edit costs about 1."""
        return self._run(pairs)[1]

    def pieces(self, pairs: Pairs) -> list[list[str]]:
        """For each pair: what is inserted before the word, then what each dialect character turns into."""
        lengths = iter(self._run(pairs)[0].tolist())
        aligned = []
        for source, target in pairs:
            pieces, start = [], 0
            for _ in range(len(source) + 1):
                end = start + next(lengths)
                pieces.append(target[start:end])
                start = end
            aligned.append(pieces)
        return aligned

    def _run(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        alphabet, sources, targets = _encode(pairs)
        costs = _prior_costs(alphabet)
        learned = np.array([GAP] + [self.alphabet.find(character) + 1 for character in alphabet])
        shared = np.flatnonzero(learned)
        if len(shared):
            shared = np.append(GAP, shared)
            costs[np.ix_(shared, shared)] = self.costs[np.ix_(learned[shared], learned[shared])]
        return _align(*sources, *targets, costs)


def _encode(pairs: Pairs) -> tuple[str, tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """The alphabet, and each side as (character ids, offsets)."""
    sides = [[pair[side] for pair in pairs] for side in (0, 1)]
    codes = [np.frombuffer("".join(side).encode("utf-32-le", "surrogatepass"), np.uint32) for side in sides]
    alphabet = np.unique(np.concatenate(codes))
    sources, targets = (
        (np.searchsorted(alphabet, code) + 1, np.cumsum([0, *map(len, side)]))
        for code, side in zip(codes, sides, strict=True)
    )
    return "".join(map(chr, alphabet)), sources, targets


def _prior_costs(alphabet: str) -> np.ndarray:
    bases = np.array([0] + [ord(unicodedata.normalize("NFD", c.lower())[0]) for c in alphabet])
    costs = np.where(bases[:, None] == bases, 0.4, 1.2).astype(np.float32)
    costs[GAP] = costs[:, GAP] = 1
    np.fill_diagonal(costs, 0)
    return costs


@numba.njit(cache=True)
def _align(
    sources: np.ndarray,
    source_ends: np.ndarray,
    targets: np.ndarray,
    target_ends: np.ndarray,
    costs: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The length of every piece, the cost of every pair, and how often each link was used."""
    pair_count = len(source_ends) - 1
    lengths = np.zeros(len(sources) + pair_count, np.int64)
    totals = np.zeros(pair_count)
    counts = np.zeros(costs.shape)
    for pair in range(pair_count):
        source = sources[source_ends[pair] : source_ends[pair + 1]]
        target = targets[target_ends[pair] : target_ends[pair + 1]]
        i, j = len(source), len(target)
        best = np.zeros((i + 1, j + 1))
        for row in range(i + 1):
            for column in range(j + 1):
                cost = np.inf if row or column else 0.0
                if row and column:
                    cost = best[row - 1, column - 1] + costs[source[row - 1], target[column - 1]]
                if row:
                    cost = min(cost, best[row - 1, column] + costs[source[row - 1], GAP])
                if column:
                    cost = min(cost, best[row, column - 1] + costs[GAP, target[column - 1]])
                best[row, column] = cost
        totals[pair] = best[i, j]
        # Walking back, a tie goes to the gap, so that gaps stand as late as they can in every word alike.
        while i or j:
            if j and best[i, j - 1] + costs[GAP, target[j - 1]] <= best[i, j] + 1e-6:
                counts[GAP, target[j - 1]] += 1
                lengths[source_ends[pair] + pair + i] += 1
                j -= 1
            elif i and best[i - 1, j] + costs[source[i - 1], GAP] <= best[i, j] + 1e-6:
                counts[source[i - 1], GAP] += 1
                i -= 1
            else:
                counts[source[i - 1], target[j - 1]] += 1
                lengths[source_ends[pair] + pair + i] += 1
                i, j = i - 1, j - 1
    return lengths, totals, counts
