"""A vector for each site, whatever it was made from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry.counts.sites import Site
from dialect_norm.dialectometry.counts.tables import Table

ROUNDING = 1e-6  # float32 numbers that differ by less than this share of their size are equal


@dataclass(frozen=True, eq=False)
class Vectors:
    name: str  # what they are made from, such as "correspondences"
    by: str
    sites: list[Site]
    values: np.ndarray  # [sites, dimensions]

    @cached_property
    def distances(self) -> np.ndarray:
        """Euclidean, and exactly symmetric with a diagonal of zeros."""
        centred = self.values - self.values.mean(axis=0, dtype=np.float64)
        products = centred @ centred.T
        lengths = products.diagonal()
        upper = np.triu(np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * products, 0)), 1)
        return np.asarray(upper + upper.T)

    def require_differences(self, purpose: str) -> None:
        if not np.isfinite(self.values).all():
            raise DialectNormError(f"{purpose} takes numbers, and the {self.name} are not all finite.")
        if np.ptp(self.values, axis=0).max() <= ROUNDING * np.abs(self.values).max():
            raise DialectNormError(f"{purpose} takes rows that differ, and all have the same {self.name}.")

    def table(self) -> Table:
        names = [f"vector_{n + 1}" for n in range(self.values.shape[1])]
        return Table.of_sites(self.by, names, zip(self.sites, self.values, strict=True))

    def distance_table(self) -> Table:
        """A square table with an empty corner, as Gabmap takes it."""
        names = [site.name for site in self.sites]
        return Table(
            ["", *names],
            [[name, *row] for name, row in zip(names, self.distances.round(6).tolist(), strict=True)],
        )


def unit_rows(values: np.ndarray) -> np.ndarray:
    return np.asarray(values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-12))
