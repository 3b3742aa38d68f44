"""Morfessor Baseline (Creutz and Lagus 2002) on word types, compiled.

It has the cost and the recursive search of the package `morfessor`, which would take longer than all the topic models
of a sweep. A piece is any stretch of a word. It is either split in two, or it is a morph of the lexicon.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numba
import numpy as np

EPOCHS = 3
LONGEST_WORD, LONGEST_MORPH = 40, 12  # letters; of a longer word, only the start trains
_UNKNOWN = 1e4  # the cost of a letter that is no morph
# In the totals: the morphs said and the lexicon's letters, each with its sum of n log n, and the lexicon's size.
_MORPHS, _LETTERS, _TYPES = 0, 2, 4


@dataclass(frozen=True)
class Morphs:
    costs: dict[str, float]  # minus the log of each morph's probability

    @classmethod
    def fit(cls, words: Sequence[str]) -> "Morphs":
        starts = dict.fromkeys(word[:LONGEST_WORD] for word in words)
        pieces, model = _untrained(list(starts))
        wholes, chance, order = [pieces[word] for word in starts], random.Random(0), []
        for _ in range(EPOCHS):
            chance.shuffle(wholes)
            order += wholes
        _train(model, np.array(order, int))
        said = np.where(model.splits, 0, model.counts).tolist()
        total = sum(said) + len(starts)
        return cls({piece: math.log(total / n) for piece, n in zip(pieces, said, strict=True) if n})

    def segment(self, word: str) -> list[str]:
        """The likeliest morphs. A letter stands alone only where no morph covers it."""
        costs, best, starts = (
            self.costs,
            [0.0],
            [0],
        )  # up to each letter: the least cost, and its last morph's start
        for end in range(1, len(word) + 1):
            least, first = best[-1] + _UNKNOWN, end - 1
            for start in range(max(0, end - LONGEST_MORPH), end):
                if (cost := costs.get(word[start:end])) and best[start] + cost < least:
                    least, first = best[start] + cost, start
            best.append(least)
            starts.append(first)
        morphs, end = [], len(word)
        while end:
            morphs.append(word[starts[end] : end])
            end = starts[end]
        return morphs[::-1]


class _Model(NamedTuple):
    """Each word has a square in `grid`, whose row i and column j - 1 give the number of its piece [i:j]."""

    grid: np.ndarray
    places: np.ndarray  # [pieces, 3]: the cell of a piece's first letter, that square's side, and its length
    counts: np.ndarray
    splits: np.ndarray  # the length of a piece's first part, or 0
    letters: np.ndarray  # how often the lexicon has each piece of one letter
    totals: np.ndarray
    words: int
    alphabet: int


def _untrained(words: list[str]) -> tuple[dict[str, int], _Model]:
    pieces: dict[str, int] = {}
    grid: list[int] = []
    places: list[tuple[int, int, int]] = []
    for word in words:
        for start in range(side := len(word)):
            grid += [0] * start
            for end in range(start + 1, side + 1):
                grid.append(number := pieces.setdefault(word[start:end], len(pieces)))
                if number == len(places):
                    places.append((len(grid) - end + start, side, end - start))
    counts, splits, letters = np.zeros((3, len(pieces)), int)
    arrays = np.array(grid, int), np.array(places, int).reshape(-1, 3), counts, splits, letters, np.zeros(5)
    return pieces, _Model(*arrays, len(words), len(set("".join(words))))


@numba.njit(cache=True)
def _train(model: _Model, order: np.ndarray) -> None:
    """`order` has each word once for each epoch."""
    for word in order[: model.words]:
        _say(model, word, 1)
    for word in order:
        waiting = [word]
        while waiting:
            piece = waiting.pop()
            said = model.counts[piece]
            _say(model, piece, -said)
            least, split = np.inf, 0
            for at in range(model.places[piece, 2]):
                cost = _cost_with(model, piece, at, said)
                if cost <= least:
                    least, split = cost, at
            model.splits[piece] = split
            _say(model, piece, said)
            if split:
                first, second = _halves(model, piece)
                if second != first:
                    waiting.append(second)
                waiting.append(first)


@numba.njit(cache=True)
def _cost_with(model: _Model, piece: int, split: int, said: int) -> float:
    model.splits[piece] = split
    _say(model, piece, said)
    morphs, morph_logs, letters, letter_logs, types = model.totals
    cost = _text_cost(morphs, morph_logs, float(model.words)) + _frequencies_cost(morphs, types)
    # The lexicon may stand in any order, and the end of a morph is a letter of its own.
    cost += _text_cost(letters, letter_logs, types) - math.lgamma(types + 1)
    cost += _frequencies_cost(letters + types, model.alphabet + 1.0)
    _say(model, piece, -said)
    return float(cost)


@numba.njit(cache=True)
def _say(model: _Model, piece: int, times: int) -> None:
    """Count a piece so many times more, with all its parts."""
    waiting = [piece]
    while waiting:
        piece = waiting.pop()
        before = model.counts[piece]
        if model.splits[piece]:
            first, second = _halves(model, piece)
            waiting.append(first)
            waiting.append(second)
            model.counts[piece] += times
            if not model.counts[piece]:
                model.splits[piece] = 0
            continue
        _count(model.counts, piece, times, model.totals, _MORPHS)
        if not before or not model.counts[piece]:
            step = -1 if before else 1
            model.totals[_TYPES] += step
            cell, side, length = model.places[piece]
            for n in range(length):
                _count(model.letters, model.grid[cell + n * (side + 1)], step, model.totals, _LETTERS)


@numba.njit(cache=True)
def _halves(model: _Model, piece: int) -> tuple[int, int]:
    (cell, side, length), split = model.places[piece], model.splits[piece]
    return model.grid[cell + split - 1], model.grid[cell + split * side + length - 1]


@numba.njit(cache=True)
def _count(counts: np.ndarray, item: int, times: int, totals: np.ndarray, total: int) -> None:
    before, after = counts[item], counts[item] + times
    counts[item] = after
    totals[total] += times
    totals[total + 1] += after * math.log(max(after, 1)) - before * math.log(max(before, 1))


@numba.njit(cache=True)
def _text_cost(tokens: float, logs: float, ends: float) -> float:
    return (tokens + ends) * math.log(tokens + ends) - ends * math.log(ends) - logs


@numba.njit(cache=True)
def _frequencies_cost(tokens: float, types: float) -> float:
    return math.lgamma(tokens) - math.lgamma(types) - math.lgamma(max(tokens - types + 1, 1))
