"""The word language models: the best path through an utterance's candidates, and how each one fits into it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np

from dialect_norm.models.csmt.ngrams import BEGIN, estimate, step

ORDER = 3
UNKNOWN, STOP = 0, 1  # tokens; the words follow
PATHS = 16


def ending(form: str) -> str:
    """A form's class, which says something about agreement even where the form is new."""
    return form if len(form) <= 3 else "-" + form[-2:]


@dataclass(frozen=True, eq=False)
class Trigrams:
    """A trigram model of standard forms, or of their classes."""

    words: list[str]
    ngrams: np.ndarray

    @classmethod
    def fit(cls, utterances: Sequence[Sequence[str]], class_of: Callable[[str], str] = str) -> "Trigrams":
        ids: dict[str, int] = {}
        tokens = []
        for forms in utterances:
            tokens += [ids.setdefault(class_of(form), STOP + 1 + len(ids)) for form in forms]
            tokens.append(STOP)
        return cls(list(ids), estimate(tokens, [len(forms) + 1 for forms in utterances], ORDER))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, STOP + 1)}

    def encode(self, words: Sequence[str]) -> np.ndarray:
        return np.array([self._ids.get(word, UNKNOWN) for word in words], np.int64)


@numba.njit(cache=True)
def best_path(
    model: np.ndarray,
    weight: float,
    tokens: np.ndarray,
    scores: np.ndarray,
    sizes: np.ndarray,
    lengths: np.ndarray,
) -> np.ndarray:
    """Viterbi search: for each word, the row of its candidate on the best path through its utterance.

    `tokens` and `scores` have a row for each candidate, `sizes` one for each word, `lengths` one for each utterance.
    """
    ends = np.cumsum(sizes)
    shape = (lengths.max() + 1, PATHS)
    totals, states = np.zeros(shape), np.zeros(shape, np.int64)
    rows, sources = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    states[0, 0] = step(model, 0, BEGIN)[1]
    chosen, first = np.zeros(len(sizes), np.int64), 0
    for length in lengths:
        count = 1
        for place in range(1, length + 1):
            word, before, count = first + place - 1, count, 0
            for row in range(ends[word] - sizes[word], ends[word]):
                for source in range(before):
                    score, state = step(model, states[place - 1, source], tokens[row])
                    if place == length:
                        score, state = score + step(model, state, STOP)[0], 0
                    total, slot = totals[place - 1, source] + scores[row] + weight * score, 0
                    while slot < count and states[place, slot] != state:
                        slot += 1
                    if slot == PATHS:
                        slot = int(totals[place].argmin())
                    if slot == count or total > totals[place, slot]:
                        count = max(count, slot + 1)
                        totals[place, slot], states[place, slot] = total, state
                        rows[place, slot], sources[place, slot] = row, source
        slot = 0
        for place in range(length, 0, -1):
            chosen[first + place - 1], slot = rows[place, slot], sources[place, slot]
        first += length
    return chosen


@numba.njit(cache=True)
def fits(
    model: np.ndarray, tokens: np.ndarray, path: np.ndarray, sizes: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """For each candidate, set into the path: its log probability, that of the words after it, and its own alone."""
    found = np.zeros((len(tokens), 3), np.float32)
    first = row = 0
    for length in lengths:
        history, end = step(model, 0, BEGIN)[1], first + length
        for word in range(first, end):
            for _ in range(sizes[word]):
                found[row, 0], state = step(model, history, tokens[row])
                for later in range(word + 1, min(word + ORDER, end + 1)):
                    score, state = step(model, state, tokens[path[later]] if later < end else STOP)
                    found[row, 1] += score
                found[row, 2] = step(model, 0, tokens[row])[0]
                row += 1
            history = step(model, history, tokens[path[word]])[1]
        first = end
    return found
