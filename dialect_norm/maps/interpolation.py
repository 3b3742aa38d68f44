"""Shares at any point, as a mean of the survey points that is weighted by distance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.geography import EARTH_KM, coordinates, distances, unit_vectors
from dialect_norm.maps.layers import Shares

BANDWIDTHS = (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5)  # to choose from, in spacings
USUAL_BANDWIDTH, MANY_PLACES = 0.75, 20  # among fewer places, chance would choose
REACH, MIN_REACH_KM = 3, 25.0  # beyond so many spacings from every survey point, nothing is known
HALF_TRUST = 2  # a place with so many observations counts half
_LONE_SPACING_KM = 15.0
_BLOCK = 500  # points at a time, which keeps the memory linear


def kernel(kilometres: np.ndarray, bandwidth: float) -> np.ndarray:
    """Weights along the last axis, with 1 for the nearest.

    The tail falls as a power, so that far places still speak where the near ones have no data.
    """
    spread = 1 + (kilometres / bandwidth) ** 2
    return np.asarray((spread.min(axis=-1, keepdims=True) / spread) ** 3)


def spacing(points: np.ndarray) -> float:
    """The mean distance from a survey point to its nearest neighbour, in kilometres."""
    from scipy.spatial import KDTree

    vectors = unit_vectors(np.unique(points, axis=0))
    if len(vectors) < 2:
        return _LONE_SPACING_KM
    gaps = KDTree(vectors).query(vectors, k=2)[0][:, 1] * EARTH_KM
    # One remote site must not stretch the reach of all.
    return max(0.1, float(np.minimum(gaps, 5 * np.median(gaps)).mean()))


def usual_reach(points: np.ndarray) -> float:
    return max(MIN_REACH_KM, REACH * spacing(points))


@dataclass(frozen=True, eq=False)
class Interpolator:
    """Made by `fit`. The columns of its results are the layer's variants."""

    layer: Shares
    bandwidth: float  # kilometres
    reach: float

    @classmethod
    def fit(cls, layer: Shares, bandwidth: float | None = None, reach: float | None = None) -> "Interpolator":
        """Without a bandwidth, take the one that predicts left-out places best, by squared error."""
        usable = _usable(layer)
        points = coordinates(layer.places)[usable]
        if not len(points):
            raise DialectNormError("no place has both data and coordinates, so nothing can be interpolated.")
        reach = reach or usual_reach(points)
        if bandwidth:
            return cls(layer, bandwidth, reach)
        step = spacing(points)
        if len(points) < MANY_PLACES:
            return cls(layer, USUAL_BANDWIDTH * step, reach)
        # A sample of a large survey chooses as well as all of it.
        rows = np.flatnonzero(usable)[:: 1 + len(points) // 1000]
        sample = coordinates(layer.places)[rows]

        def error(candidate: Interpolator) -> float:
            return float(np.nansum((candidate._means(sample, leave_out=True) - layer.shares[rows]) ** 2))

        return min((cls(layer, factor * step, reach) for factor in BANDWIDTHS), key=error)

    def at(self, points: ArrayLike) -> np.ndarray:
        """Shares at each point, and NaN where it is out of reach of all data."""
        return self._means(np.asarray(points, dtype=float).reshape(-1, 2), leave_out=False)

    def left_out(self) -> np.ndarray:
        """Each of the layer's places as predicted by those that lie elsewhere."""
        return self._means(coordinates(self.layer.places), leave_out=True)

    def accuracy(self) -> tuple[float, float]:
        """The share of a left-out place's answers that the others' surface gets right, and their commonest variant."""
        usable = _usable(self.layer)
        shares, rows = self.layer.shares[usable], np.arange(usable.sum())
        guesses = np.nan_to_num(self.left_out()[usable]), shares.sum(axis=0) - shares
        surface, commonest = (float(shares[rows, guess.argmax(axis=1)].mean()) for guess in guesses)
        return surface, commonest

    @cached_property
    def _sites(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The points that have data, their shares, and how much each counts."""
        usable = _usable(self.layer)
        counts = np.ones(usable.sum()) if self.layer.counts is None else self.layer.counts[usable]
        counts = np.where(counts > 0, counts, 1)
        trust = counts / (counts + HALF_TRUST)
        return coordinates(self.layer.places)[usable], self.layer.shares[usable], trust

    def _means(self, points: np.ndarray, leave_out: bool) -> np.ndarray:
        sites, shares, trust = self._sites
        means = np.full((len(points), shares.shape[1]), np.nan)
        for start in range(0, len(points), _BLOCK):
            away = distances(points[start : start + _BLOCK], sites)
            if leave_out:
                away[away < 1e-3] = np.inf
            nearest = away.min(axis=1)
            near = np.isfinite(nearest) if leave_out else nearest <= self.reach
            weights = kernel(away[near], self.bandwidth) * trust
            means[start + np.flatnonzero(near)] = weights @ shares / weights.sum(axis=1, keepdims=True)
        return means


def _usable(layer: Shares) -> np.ndarray:
    return np.asarray(layer.known & np.isfinite(coordinates(layer.places)).all(axis=1))
