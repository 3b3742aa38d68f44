"""How alike two words look, across languages."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex
from numba import njit

from dialect_norm.core.arrays import code_points

LONGEST = 62  # letters that are compared: one for each bit of a machine word, less its sign and a carry
# Letters that the Latin alphabet's languages use for one another in shared words.
_ALIKE = (("ph", "f"), ("qu", "c"), ("k", "c"), ("y", "i"), ("h", ""), ("z", "s"), ("w", "v"), ("-", " "))
_MARK = regex.compile(r"[\u0300-\u036f·'’]")


def spelling_keys(words: Sequence[str]) -> list[str]:
    """The words without case, accents and doubled letters. They are handled as one text, for speed."""
    text = _MARK.sub("", unicodedata.normalize("NFD", "\n".join(words).lower()))
    for letters, replacement in _ALIKE:
        text = text.replace(letters, replacement)
    points = code_points(text)
    single = np.concatenate([[True], (points[1:] != points[:-1]) | (points[1:] < ord("a"))])[: len(points)]
    return points[single].tobytes().decode("utf-32-le").split("\n") if words else []


def packed(keys: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """All keys as one array of small letter codes, and where each key starts. A separator follows each."""
    points = code_points("\n".join(keys) + "\n")
    # A script lies in one block of code points, so its letters stay apart; others seldom collide.
    letters = ((points + 101 * (points >> 8)) % 256).astype(np.uint8)
    return letters, np.concatenate([[0], np.flatnonzero(points == ord("\n")) + 1])


@njit(cache=True)
def likeness(letters: np.ndarray, starts: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair of keys, the share of their letters in the longest common subsequence.

    This is rapidfuzz's Indel similarity, without a Python string for each of millions of pairs.
    """
    result = np.zeros(len(first), np.float32)
    places = np.zeros(256, np.int64)  # for each letter, its positions in the first key, as bits
    loaded, length = -1, 0
    for row in range(len(first)):
        if first[row] != loaded:
            for i in range(length):
                places[letters[starts[loaded] + i]] = 0
            loaded = first[row]
            length = min(LONGEST, starts[loaded + 1] - starts[loaded] - 1)
            for i in range(length):
                places[letters[starts[loaded] + i]] |= 1 << i
        start = starts[second[row]]
        other = min(LONGEST, starts[second[row] + 1] - start - 1)
        unmatched = everything = (1 << length) - 1
        for i in range(start, start + other):
            matches = unmatched & places[letters[i]]
            unmatched = ((unmatched + matches) | (unmatched - matches)) & everything
        common = length
        while unmatched:
            unmatched &= unmatched - 1
            common -= 1
        result[row] = 2 * common / max(1, length + other)
    return result
