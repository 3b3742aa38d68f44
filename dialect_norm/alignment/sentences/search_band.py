"""The part of the sentence grid that is searched: near the phrases that each text has exactly once."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

SLACK = 3  # sentences around an anchor
WIDTH = 40  # sentences on each side of the diagonal, where anchors are far apart


def find_anchors(dialect: Sequence[str], standard: Sequence[str]) -> list[tuple[int, int]]:
    """The longest rising chain of sentence pairs that share a word, or two in a row, found nowhere else."""
    first, second = _single_phrases(dialect), _single_phrases(standard)
    pairs = sorted({(i, j) for phrase, i in first.items() if i >= 0 and (j := second.get(phrase, -1)) >= 0})
    tails: list[int] = []  # the lowest last column of a chain of each length
    lengths = []
    for _, column in pairs:
        lengths.append(bisect_right(tails, column))
        tails[lengths[-1] : lengths[-1] + 1] = [column]
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tails) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]


def search_band(anchors: list[tuple[int, int]], height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """For each place between dialect sentences, the standard places from `low` up to `high` that it may meet."""
    # A chance anchor stands alone, while a true one has a neighbour on nearly the same diagonal.
    backed = {
        anchor
        for (i, j), (k, m) in pairwise(anchors)
        if 0 < k - i <= WIDTH and abs((k - i) - (m - j)) <= 1 + (k - i) // 5
        for anchor in ((i, j), (k, m))
    }
    low, high = np.full(height + 1, width), np.zeros(height + 1, np.int64)
    for (top, left), (bottom, right) in pairwise([(0, 0), *sorted(backed), (height, width)]):
        rows = slice(top, bottom + 1)
        first, last = np.array(left), np.array(right)
        if min(bottom - top, right - left) > 2 * WIDTH:
            diagonal = np.linspace(left, right, bottom - top + 1).astype(np.int64)
            reach = WIDTH * -(-(right - left) // (bottom - top))
            first, last = np.maximum(left, diagonal - reach), np.minimum(right, diagonal + reach)
        low[rows], high[rows] = np.minimum(low[rows], first), np.maximum(high[rows], last)
    places = np.arange(height + 1)
    low, high = low[np.maximum(0, places - SLACK)] - 1, high[np.minimum(height, places + SLACK)] + 2
    return np.maximum(0, low), np.minimum(width + 1, high)


def _single_phrases(sentences: Sequence[str]) -> dict[str, int]:
    """The sentence that each phrase is in, or -1 if it occurs twice."""
    places: dict[str, int] = {}
    for number, sentence in enumerate(sentences):
        words = sentence.split()
        for phrase in (*words, *map(" ".join, pairwise(words))):
            places[phrase] = -1 if phrase in places else number
    return places
