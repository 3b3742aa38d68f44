"""The main directions of a table, for principal components and for the start of a topic model."""

import numpy as np

NOISE = (
    1e-5  # of the largest singular value; float32 counts leave less than this in a direction that they lack
)


def main_directions(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The truncated SVD as [rows, count], [count] and [count, columns]. What the table lacks is zero.

    The largest entry of each row of the last is positive.
    """
    from scipy.linalg import eigh

    is_tall = len(values) > values.shape[1]
    wide = (values.T if is_tall else values).astype(float)
    found = min(count, len(wide))
    squares, short = eigh(wide @ wide.T, subset_by_index=[len(wide) - found, len(wide) - 1])
    sizes = np.pad(np.sqrt(np.maximum(squares[::-1], 0)), (0, count - found))
    sizes[sizes < NOISE * sizes[0]] = 0
    short = np.pad(short[:, ::-1], ((0, 0), (0, count - found))) * (sizes > 0)
    long = short.T @ wide / np.where(sizes, sizes, 1)[:, None]
    left, right = (long.T, short.T) if is_tall else (short, long)
    signs = np.sign(right[np.arange(count), np.abs(right).argmax(axis=1)])
    return left * signs, sizes, right * signs[:, None]
