"""N-gram language models with interpolated modified Kneser-Ney smoothing.

A model is one int32 array with a row for each n-gram, so that it is stored and walked without any conversion.
Row 0 is the empty n-gram, and the continuations of an n-gram stand together, sorted by their last token. A
state is the row of the longest history that matters.
"""

from collections.abc import Sequence

import numba
import numpy as np

from dialect_norm.core import arrays

TOKEN, FIRST_CHILD, SUFFIX, SCORE, BACKOFF = range(5)  # the columns
UNIT = 1e-4  # of the stored natural logarithms
BEGIN = -1  # the token before every sequence; all others are 0 or more


def code_points(text: str) -> np.ndarray:
    """The tokens of a character model. They are signed, as BEGIN is."""
    return arrays.code_points(text).view(np.int32)


def estimate_characters(texts: Sequence[str], order: int) -> np.ndarray:
    """A model of the texts' characters."""
    return estimate(code_points("".join(texts)), [len(text) for text in texts], order)


def estimate(tokens: Sequence[int] | np.ndarray, lengths: Sequence[int], order: int) -> np.ndarray:
    """A model of sequences that are laid end to end. One that should be able to end needs a token for that."""
    sizes = np.array(lengths, np.int64)
    text = np.insert(np.asarray(tokens, np.int64), np.cumsum(sizes) - sizes, BEGIN)
    levels, rows = [], 1
    ending = np.zeros(len(text), np.int64)  # the row of the n-gram that ends at each place, or -1
    for length in range(1, order + 1):
        before = ending if length == 1 else np.where(text == BEGIN, -1, np.roll(ending, 1))
        places = np.flatnonzero(before >= 0)
        _, first, numbers, counts = np.unique(
            before[places] << 32 | (text[places] - BEGIN),
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        first = places[first]
        levels.append((text[first], before[first], ending[first], counts))
        ending = np.full(len(text), -1)
        ending[places] = rows + numbers
        rows += len(first)
    token, parent, suffix, counts = (np.concatenate([[0], *column]) for column in zip(*levels, strict=True))
    bounds = np.cumsum([1, *(len(level[0]) for level in levels)])
    probability, backoff = _smooth(token, parent, suffix, counts, bounds)

    model = np.zeros((rows + 1, 5), np.int32)  # a last row closes the children of the one before
    model[:, FIRST_CHILD] = 1 + np.searchsorted(parent[1:], np.arange(rows + 1))
    model[:-1, TOKEN], model[:-1, SUFFIX] = token, suffix
    model[:-1, SCORE], model[:-1, BACKOFF] = np.round(np.log([probability, backoff]) / UNIT)
    return model


def _smooth(
    token: np.ndarray, parent: np.ndarray, suffix: np.ndarray, counts: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each n-gram's probability, and the share that it leaves to shorter histories."""
    rows = len(token)
    # An n-gram counts once for each token that precedes it. Where none can, its own count stands.
    preceded = np.bincount(suffix[1:], minlength=rows)
    counts = np.where(preceded > 0, preceded, counts) * (token != BEGIN)
    probability, backoff = np.ones(rows), np.ones(rows)
    probability[0] = 1 / max(1, bounds[1] - 1)  # BEGIN's place in the vocabulary goes to the unknown token
    for level in map(slice, bounds[:-1], bounds[1:]):
        count, history = counts[level], parent[level]
        discount = _discounts(count)[np.minimum(count, 3)]
        totals = np.bincount(history, count, rows)
        seen = totals > 0
        backoff[seen] = np.bincount(history, discount, rows)[seen] / totals[seen]
        own = (count - discount) / np.maximum(totals[history], 1)
        probability[level] = own + backoff[history] * probability[suffix[level]]
    return probability, backoff


def _discounts(counts: np.ndarray) -> np.ndarray:
    """For counts of 0, 1, 2, and 3 or more, by Chen and Goodman's estimate, kept sane for tiny corpora."""
    n = np.bincount(np.minimum(counts, 5), minlength=6) + 1.0
    k = np.arange(1, 4)
    estimates = k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]
    return np.append(0.0, estimates.clip(0.3, 0.95 * k))


@numba.njit(cache=True)
def step(model: np.ndarray, state: int, token: int) -> tuple[float, int]:
    """The token's log probability in this state, and the state after it."""
    score = 0
    while True:
        low, end = model[state, FIRST_CHILD], model[state + 1, FIRST_CHILD]
        high = end
        while low < high:
            middle = (low + high) >> 1
            if model[middle, TOKEN] < token:
                low = middle + 1
            else:
                high = middle
        if low < end and model[low, TOKEN] == token:
            score += model[low, SCORE]
            while low and model[low, FIRST_CHILD] == model[low + 1, FIRST_CHILD]:
                low = model[low, SUFFIX]
            return score * UNIT, low
        score += model[state, BACKOFF]
        if state == 0:
            return (score + model[0, SCORE]) * UNIT, 0
        state = model[state, SUFFIX]


@numba.njit(cache=True)
def walk(model: np.ndarray, state: int, tokens: np.ndarray, start: int, end: int) -> tuple[float, int]:
    """`step` for a stretch of tokens."""
    total = 0.0
    for place in range(start, end):
        score, state = step(model, state, tokens[place])
        total += score
    return total, state


def checked(model: np.ndarray) -> np.ndarray:
    """A model from a file, if `step` stays inside it and comes to an end. Compiled code does not check."""
    if model.dtype == np.int32 and model.shape[1:] == (5,) and len(model) > 1:
        children, suffixes = model[:, FIRST_CHILD], model[1:-1, SUFFIX]
        shorter = (suffixes >= 0) & (suffixes <= np.arange(len(suffixes)))
        if shorter.all() and children.min() > 0 and children.max() < len(model):
            return model
    raise ValueError("a language model points outside itself")
