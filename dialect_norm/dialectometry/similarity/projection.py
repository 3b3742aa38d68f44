"""Vectors in three dimensions, which can be plotted or mapped as colours."""

from dataclasses import dataclass

import numpy as np

from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry.counts.sites import located_rows, place_of
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.similarity.vectors import Vectors
from dialect_norm.maps import Colours, Map

METHODS = {"pca": "PCA", "mds": "MDS", "tsne": "t-SNE"}
DIMENSIONS = 3
FEWEST_SITES = 3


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
        """Each dimension stretched from 0 to 1, with the outermost 2% at the ends so that no outlier sets the scale."""
        low, high = np.percentile(self.points, [2, 98], axis=0)
        flat = high - low <= 1e-6 * (high - low).max()
        return np.where(flat, 0.5, np.clip((self.points - low) / np.where(flat, 1, high - low), 0, 1))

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
        return f"{variance}Distances in three dimensions correlate with the full ones at r = {self.fit:.2f}."


def project(vectors: Vectors, method: str = "pca") -> Projection:
    """`mds` minimizes stress, since classical scaling of these distances is PCA. It and `tsne` start from PCA."""
    from scipy.spatial.distance import pdist, squareform
    from sklearn.manifold import TSNE, smacof

    method, size = method.lower().replace("-", ""), len(vectors.sites)
    if method not in METHODS:
        raise DialectNormError(f'no projection "{method}". The choices are: {", ".join(METHODS)}.')
    if size < FEWEST_SITES or not vectors.distances.any():
        raise DialectNormError(
            f"a projection takes {FEWEST_SITES} or more rows that differ, and there are {size}."
        )
    points, explained = principal_components(vectors.values)
    if method == "mds":
        points = smacof(vectors.distances, n_components=DIMENSIONS, init=points, n_init=1, eps=1e-6)[0]
    elif method == "tsne":
        start = points / points[:, 0].std() * 1e-4
        perplexity = min(30, max(1, (size - 1) / 3))
        # scikit-learn's least learning rate, 50, is for thousands of points, and scatters a hundred.
        settings = {"perplexity": perplexity, "learning_rate": max(size / 48, 1), "init": start}
        points = TSNE(DIMENSIONS, metric="precomputed", random_state=0, **settings).fit_transform(
            vectors.distances
        )
    if method != "pca":
        points = principal_components(points)[0]  # their axes are arbitrary, so the widest comes first
    fit = correlation(pdist(points), squareform(vectors.distances, checks=False))
    return Projection(vectors, method, points, explained if method == "pca" else None, fit)


def principal_components(values: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """The first three, with their shares of the variance. Those that the data lacks are zero."""
    from sklearn.decomposition import PCA

    pca = PCA(min(DIMENSIONS, len(values) - 1, values.shape[1]), random_state=0)
    points = pca.fit_transform(values.astype(float))
    missing = DIMENSIONS - points.shape[1]
    return np.pad(points, ((0, 0), (0, missing))), pca.explained_variance_ratio_.tolist() + [0.0] * missing


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Pearson's, and NaN if a side is constant."""
    first, second = first - first.mean(), second - second.mean()
    scale = np.linalg.norm(first) * np.linalg.norm(second)
    return float(first @ second / scale) if scale else float("nan")
