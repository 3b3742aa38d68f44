"""Texts and ranges laid end to end in one array. This needs no torch, so every package can use it."""

import numpy as np


def code_points(text: str) -> np.ndarray:
    """A read-only array with a number for each character."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def spread(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges [start, start + size), one after another."""
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
