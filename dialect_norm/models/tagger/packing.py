"""Laying sequences out for an LSTM, several to a row.

Batches of sequences of like length would each have a shape of their own, and oneDNN compiles kernels for each shape.
That takes as long as reading a thousand words.
"""

from bisect import bisect_right
from math import ceil
from typing import NamedTuple

import numpy as np

from dialect_norm.core.arrays import spread

WIDTH = 64


class Grid(NamedTuple):
    """A batch. In a row, there is an empty cell between one sequence and the next."""

    shape: tuple[int, int]
    sequences: np.ndarray  # their numbers, row by row
    rows: np.ndarray  # [sequences]
    starts: np.ndarray  # [sequences]: the first column of each

    def cells(self, lengths: np.ndarray) -> np.ndarray:
        """For sequences of these lengths laid end to end, each item's place in the flattened grid."""
        return spread(self.rows * self.shape[1] + self.starts, lengths)


def pack_rows(lengths: np.ndarray, budget: int) -> list[Grid]:
    """Grids of one shape, with about `budget` cells. Each row takes the longest sequences that it has room for."""
    if not len(lengths):
        return []
    width = int(max(lengths.max(), min(WIDTH, lengths.sum() + len(lengths) - 1)))
    waiting: dict[int, list[int]] = {}
    for number, length in enumerate(lengths.tolist()):
        waiting.setdefault(length, []).append(number)
    left, placed, row, start = sorted(waiting), list[int](), 0, 0
    while left:
        if (fitting := bisect_right(left, width - start) - 1) < 0:
            row, start = row + 1, 0
            continue
        length = left[fitting]
        placed += (waiting[length].pop(), row, start)
        start += length + 1
        if not waiting[length]:
            del left[fitting]
    numbers, rows, starts = np.reshape(placed, (-1, 3)).T
    height = ceil((row + 1) / ceil((row + 1) * width / budget))
    parts = np.split(np.arange(len(rows)), np.searchsorted(rows, range(height, row + 1, height)))
    return [Grid((height, width), numbers[part], rows[part] % height, starts[part]) for part in parts]
