"""Non-negative matrix factorization for several numbers of components at once.

It has the loss and the start (NNDSVDa) of scikit-learn's, in a fraction of the time: one SVD serves every number, the
steps have momentum (Ang and Gillis 2019), and all but the last few work on the table's main directions alone.
"""

from collections.abc import Sequence

import numpy as np

from dialect_norm.dialectometry.similarity.svd import main_directions

DIRECTIONS = 32  # or twice the number of components
STEPS = 200
MOMENTUM = 0.5
TOLERANCE = 3e-7  # of the loss, as gained in a step


class Factorizer:
    def __init__(self, table: np.ndarray, most: int) -> None:
        self._table = table.astype(np.float32)
        self._left, self._sizes, self._right = (
            part.astype(np.float32) for part in main_directions(table, max(DIRECTIONS, 2 * most))
        )
        self._squares = float(np.vdot(table, table))
        self.rank = int(np.count_nonzero(self._sizes))  # more components than this would repeat each other

    def __call__(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """[rows, k] and [k, columns]"""
        weights, components = self._start(k)
        factors = _improved(weights, components @ components.T, components @ self._table.T), components
        for parts in ([self._left * self._sizes, self._right], [self._table]):
            factors = self._descend(parts, *factors)
        return factors[0].T, factors[1]

    def _start(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Of each singular pair, the positive or the negative part, whichever is larger."""
        sides = [np.maximum([side, -side], 0) for side in (self._left.T[:k], self._right[:k])]
        lengths = [np.linalg.norm(side, axis=2) for side in sides]
        picked = np.argmax(lengths[0] * lengths[1], axis=0), np.arange(k)
        scale = np.sqrt(self._sizes[:k] * (lengths[0] * lengths[1])[picked])
        weights, components = (
            side[picked] * (scale / np.maximum(length[picked], 1e-12))[:, None]
            for side, length in zip(sides, lengths, strict=True)
        )
        mean = self._table.mean()
        return np.where(weights < 1e-6, mean, weights), np.where(components < 1e-6, mean, components)

    def _descend(
        self, parts: Sequence[np.ndarray], weights: np.ndarray, components: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The table is the product of `parts`. Both factors have a row for each component."""
        ahead, loss, momentum = (weights, components), np.inf, MOMENTUM
        for _ in range(STEPS):
            wanted = ahead[0]
            for part in parts:
                wanted = wanted @ part
            new_components = _improved(ahead[1], ahead[0] @ ahead[0].T, wanted)
            far = np.maximum(new_components + momentum * (new_components - components), 0)
            wanted, gram = far.T, far @ far.T
            for part in reversed(parts):
                wanted = part @ wanted
            new_weights = _improved(ahead[0], gram, wanted.T)
            gain = loss - (
                loss := self._squares + np.vdot(new_weights, gram @ new_weights - 2 * wanted.T).item()
            )
            if 0 <= gain < TOLERANCE * loss or abs(gain) < 1e-7 * self._squares:
                break
            if gain < 0:
                ahead, momentum = (new_weights, new_components), momentum / 1.5
            else:
                ahead = np.maximum(new_weights + momentum * (new_weights - weights), 0), far
                momentum = min(1.05 * momentum, 0.9)
            weights, components = new_weights, new_components
        return new_weights, far


def _improved(factor: np.ndarray, gram: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """One round of coordinate descent over the rows (HALS)."""
    scale = 1 / np.maximum(gram.diagonal(), 1e-20)[:, None]
    factor, gram, wanted = factor.copy(), gram * scale, wanted * scale
    np.fill_diagonal(gram, 0)
    for row, others, own in zip(factor, gram, wanted, strict=True):
        # A row of zeros would never come back, and its component would stay empty.
        if (new := np.maximum(own - others.dot(factor), 0)).dot(new):
            row[:] = new
    return factor
