"""Minimum error rate training (Och 2003): exact line searches over n-best lists, along Powell's directions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np

from dialect_norm.models.csmt.speller import log_shares

SWEEPS = 6
# The errors that it costs to move a weight so far that scores shift by their usual spread. The error count is
# a rough surface, and without this a few hundred words would pull the weights into its accidental dips.
STIFFNESS = 1.0


@dataclass(frozen=True)
class Choices:
    """Lists of hypotheses, laid end to end. The best-scoring one of each list is chosen."""

    sizes: np.ndarray  # [lists]
    features: np.ndarray  # [hypotheses, features]
    errors: np.ndarray  # [hypotheses]: 0 for a right one

    @classmethod
    def joined(cls, parts: Sequence["Choices"]) -> "Choices":
        columns = zip(*((part.sizes, part.features, part.errors) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes


def minimize_errors(choices: Choices, start: np.ndarray, positive: Sequence[int] = ()) -> np.ndarray:
    """Weights near `start` with fewer errors. Those at the places in `positive` stay at 0 or above."""
    features, sizes = choices.features.astype(np.float64), choices.sizes
    errors = choices.errors.astype(np.float64)
    means = np.add.reduceat(features, choices.starts) / sizes[:, None]
    spread = (features - np.repeat(means, sizes, axis=0)).std(0)
    directions = [np.eye(len(start))[n] / spread[n] for n in np.flatnonzero(spread > 1e-6)]
    weights = start.astype(np.float64)

    def search(direction: np.ndarray) -> float:
        """Go to the best place on this line, and give what that gains."""
        points, totals = error_surface(features @ weights, features @ direction, errors, sizes)
        steps = np.append(0.0, (points[1:] + points[:-1]) / 2)
        totals = np.append(totals[np.searchsorted(points, 0.0)], totals[1:-1])
        tried = weights + steps[:, None] * direction
        costs = totals + STIFFNESS * (((tried - start) * spread) ** 2).sum(1)
        costs[(tried[:, positive] < 0).any(1)] = np.inf
        weights[:] = tried[costs.argmin()]
        return costs[0] - costs.min()

    for _ in range(SWEEPS):
        before = weights.copy()
        gains = [search(direction) for direction in directions]
        if sum(gains) < 1e-3:
            break
        # The sweep's net move takes the place of the direction that it mostly consists of.
        directions.pop(int(np.argmax(gains)))
        directions.append((weights - before) / np.linalg.norm((weights - before) * spread))
        search(directions[-1])
    return weights


def calibrated(choices: Choices, weights: np.ndarray) -> np.ndarray:
    """The weights at the scale where their softmax best predicts the right hypothesis. Errors leave it open."""
    scores, right = choices.features @ weights, choices.errors == 0
    reachable = np.add.reduceat(right, choices.starts) > 0

    def likelihood(scale: float) -> float:
        shares = np.add.reduceat(np.exp(log_shares(scale * scores, choices.sizes)) * right, choices.starts)
        return np.log(shares[reachable] + 1e-4).sum() - np.log(scale) ** 2

    return weights * max(np.geomspace(1 / 4, 4, 17), key=likelihood)


REACH = 4.0  # how far a line is searched on either side


@numba.njit(cache=True)
def error_surface(
    offsets: np.ndarray, slopes: np.ndarray, errors: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where a choice changes along a line, and the total error before, between and after those points.

    A hypothesis scores `offset + step * slope`, so each list's winners are the upper envelope of straight lines.
    """
    points, changes = np.zeros(len(offsets) + 2), np.zeros(len(offsets) + 2)
    points[0], points[1] = -REACH, REACH
    count, total, end = 2, 0.0, 0
    for size in sizes:
        start, end = end, end + size
        winner, at = start, -REACH
        for row in range(start + 1, end):
            if offsets[row] + at * slopes[row] > offsets[winner] + at * slopes[winner]:
                winner = row
        total += errors[winner]
        while True:
            following, crossing = -1, REACH
            for row in range(start, end):
                if slopes[row] > slopes[winner] + 1e-9:
                    meets = (offsets[winner] - offsets[row]) / (slopes[row] - slopes[winner])
                    if meets < crossing:
                        following, crossing = row, meets
            if following < 0:
                break
            at = max(at, crossing)
            if errors[following] != errors[winner]:
                points[count], changes[count] = at, errors[following] - errors[winner]
                count += 1
            winner = following
    order = np.argsort(points[:count])
    points, totals = points[order], total + np.cumsum(changes[order])
    # Changes that fall together leave no room between them that a weight could stand in.
    apart = np.append(np.diff(points) > 1e-7, True)
    return points[apart], np.append(total, totals[apart])
