"""Vectors in three dimensions, which can be plotted or mapped as colours."""

from dataclasses import dataclass

import numpy as np

from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry.counts.sites import located_rows, place_of
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.similarity.svd import main_directions
from dialect_norm.dialectometry.similarity.vectors import ROUNDING, Vectors
from dialect_norm.maps import Colours, Map

METHODS = {"pca": "PCA", "mds": "MDS", "tsne": "t-SNE"}
DIMENSIONS = 3
FEWEST_SITES, FEWEST_FOR_TSNE = 3, 5
MOST_STRETCH = 4  # how much more a narrow dimension may be stretched into a colour than the widest is


@dataclass(frozen=True, eq=False)
class Projection:
    vectors: Vectors
    method: str
    points: np.ndarray  # [sites, 3]
    explained: list[float] | None  # PCA's share of the variance for each dimension
    fit: float  # the correlation of the points' distances with the vectors'

    @property
    def title(self) -> str:
        return f"{METHODS[self.method]} of the {self.vectors.name}"

    @property
    def axes(self) -> list[str]:
        if self.explained is None:
            return [f"{METHODS[self.method]} {n + 1}" for n in range(DIMENSIONS)]
        return [f"PC{n + 1} ({share:.1%})" for n, share in enumerate(self.explained)]

    @property
    def rgb(self) -> np.ndarray:
        """Each dimension from 0 to 1, with the outermost 2% at the ends so that no outlier sets the scale.

        A dimension in which the sites hardly differ stays near 0.5.
        """
        low, high = np.percentile(self.points, [2, 98], axis=0)
        widest = max((high - low).max(), np.ptp(self.points, axis=0).max() / MOST_STRETCH)
        spans = np.maximum(high - low, widest / MOST_STRETCH)
        return np.asarray(np.clip(0.5 + (self.points - (low + high) / 2) / spans, 0, 1))

    def table(self) -> Table:
        names = [*(f"dimension_{n + 1}" for n in range(DIMENSIONS)), "red", "green", "blue"]
        cells = np.hstack([self.points, self.rgb])
        return Table.of_sites(self.vectors.by, names, zip(self.vectors.sites, cells, strict=True))

    def colours(self) -> Colours:
        places = list(map(place_of, self.vectors.sites))
        return Colours(places, self.rgb, "Like colours, like speech", self.axes, self.points)

    def map(self) -> Map:
        located_rows(self.vectors.sites, "A map")
        return Map(self.colours(), self.title, str(self))

    def __str__(self) -> str:
        variance = (
            f"{', '.join(self.axes)} explain {sum(self.explained):.1%} of the variance. "
            if self.explained
            else ""
        )
        if np.isnan(self.fit):
            return f"{variance}All the sites are equally far apart."
        return f"{variance}Distances in three dimensions correlate with the full ones at r = {self.fit:.2f}."


def project(vectors: Vectors, method: str = "pca") -> Projection:
    """`mds` minimizes stress, since classical scaling of these distances is PCA. It and `tsne` start from PCA."""
    from scipy.spatial.distance import pdist, squareform

    method, size = method.lower().replace("-", ""), len(vectors.sites)
    if method not in METHODS:
        raise DialectNormError(f'no projection "{method}". The choices are: {", ".join(METHODS)}.')
    if size < FEWEST_SITES:
        raise DialectNormError(f"a projection takes {FEWEST_SITES} or more rows, not {size}.")
    if method == "tsne" and size < FEWEST_FOR_TSNE:
        raise DialectNormError(
            f"t-SNE takes {FEWEST_FOR_TSNE} or more rows, not {size}. PCA shows so few exactly."
        )
    vectors.require_differences("a projection")
    apart = squareform(vectors.distances, checks=False)
    if size > DIMENSIONS + 1 and is_constant(apart):
        raise DialectNormError(
            f"all {size:,} rows are equally far apart, so a projection would be arbitrary."
        )
    points, explained = principal_components(vectors.values)
    if method == "mds":
        from dialect_norm.dialectometry.similarity.mds import mds

        points = mds(vectors.distances, points)
    elif method == "tsne":
        from dialect_norm.dialectometry.similarity.tsne import tsne

        points = tsne(vectors.distances, points)
    if method != "pca":
        points = principal_components(points)[0]  # their axes are arbitrary, so the widest comes first
    fit = correlation(pdist(points), apart)
    if method == "tsne" and not (fit > 0 and points.std() > 1e-3):
        raise DialectNormError("t-SNE finds no layout that follows these rows' distances. PCA gives one.")
    return Projection(vectors, method, points, explained if method == "pca" else None, fit)


def principal_components(values: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """The first three, with their shares of the variance. Those that the data lacks are zero."""
    centred = values - values.mean(axis=0, dtype=float)
    left, sizes, _ = main_directions(centred, DIMENSIONS)
    return left * sizes, (sizes**2 / ((centred**2).sum() or 1)).tolist()


def is_constant(values: np.ndarray) -> bool:
    """But for rounding."""
    return bool(np.ptp(values) <= ROUNDING * np.abs(values).max())


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Pearson's, and NaN if a side is constant."""
    if is_constant(first) or is_constant(second):
        return float("nan")
    first, second = first - first.mean(), second - second.mean()
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second)))
