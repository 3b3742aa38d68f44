"""How regular a pair's difference in spelling is, among all the pairs of its two languages."""

import numpy as np
from numba import njit

from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.graph.walk import Paths

LETTERS = 3  # of an ending


def regularity(
    graph: Graph, examples: Paths, sources: np.ndarray, targets: np.ndarray
) -> dict[str, np.ndarray]:
    """The share of the examples that differ just as a pair does, after their common start; and the chance of
    each word's ending given the other's. A pair is no example for itself."""
    spellings = graph.vocabulary.letters, graph.vocabulary.starts
    known = _hashes(*spellings, examples.sources.astype(np.int64), examples.targets.astype(np.int64))
    change, both, first, second = map(_occurrences, known, _hashes(*spellings, sources, targets))
    itself = np.isin(graph.pair_keys(sources, targets), graph.pair_keys(examples.sources, examples.targets))
    return {
        "change": (change - itself) / max(1, len(examples.sources)),
        "ending_forward": (both - itself) / (first + 2),
        "ending_backward": (both - itself) / (second + 2),
    }


def _occurrences(known: np.ndarray, asked: np.ndarray) -> np.ndarray:
    known = np.sort(known)
    return np.searchsorted(known, asked, "right") - np.searchsorted(known, asked)


@njit(cache=True)
def _hashes(letters: np.ndarray, starts: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Rows for what follows the common start, both endings, the source's ending and the target's."""
    result = np.zeros((4, len(sources)), np.int64)
    for row in range(len(sources)):
        first = letters[starts[sources[row]] : starts[sources[row] + 1] - 1]
        second = letters[starts[targets[row]] : starts[targets[row] + 1] - 1]
        shared = 0
        while shared < min(len(first), len(second)) and first[shared] == second[shared]:
            shared += 1
        result[0, row] = _hash(second[shared:], _hash(first[shared:], 1))
        result[2, row], result[3, row] = _hash(first[-LETTERS:], 1), _hash(second[-LETTERS:], 1)
        result[1, row] = _hash(second[-LETTERS:], result[2, row])
    return result


@njit(cache=True)
def _hash(letters: np.ndarray, value: int) -> int:
    for letter in letters:
        value = value * 1_000_003 + letter
    return value * 1_000_003 + 256
