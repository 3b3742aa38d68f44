"""What explains the differences between sites: geography, and facts such as the transcriber."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dialect_norm.dialectometry.counts.sites import Site, places_of, site_values
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.similarity.projection import DIMENSIONS, correlation, principal_components
from dialect_norm.dialectometry.similarity.vectors import ROUNDING, Vectors
from dialect_norm.dialectometry.variation.spatial import Neighbourhood, permutation_p, place_names
from dialect_norm.formats.parsing.numbers import to_number
from dialect_norm.maps import coordinates, distances

PERMUTATIONS = 199
MOST_SITES = 1000  # for the permutation test; a sample this large leaves no doubt
MOST_LEVELS = 6  # a number with more values is a quantity, such as a year


@dataclass(frozen=True, eq=False)
class Geography:
    """Over the pairs of sites that lie at different locations."""

    kilometres: np.ndarray
    distances: np.ndarray
    pearson: float
    log_pearson: float  # with the logarithm of the kilometres, as dialects differ fastest at short range
    p_value: float  # Mantel's test, which shuffles whole places
    sites: Sequence[Site]
    pairs: np.ndarray  # [pairs, 2], as numbers of `sites`

    def names(self, pair: int) -> list[str]:
        """Who and where the two are."""
        both = (self.sites[n] for n in self.pairs[pair])
        return [s.name + f" ({s.location})" * bool(s.location and s.location not in s.name) for s in both]

    def __str__(self) -> str:
        if np.isnan(self.pearson):
            return "There is no correlation with geography to measure: the distances do not vary."
        return (
            f"Correlation with geographic distance: r = {self.pearson:.2f}, and {self.log_pearson:.2f} with its "
            f"logarithm ({len(self.kilometres):,} pairs, Mantel p = {self.p_value:.3f})."
        )


def geography(vectors: Vectors) -> Geography:
    """How far the vectors' distances follow the kilometres between the sites."""
    names = place_names(vectors.sites, "A correlation with geography")
    rows = np.flatnonzero([bool(name) for name in names])
    sites = [vectors.sites[row] for row in rows]
    kilometres, apart = distances(coordinates(places_of(sites))), vectors.distances[np.ix_(rows, rows)]
    locations = np.unique(names, return_inverse=True)[1][rows]
    paired = np.triu((kilometres > 0) & (locations[:, None] != locations))
    p_value = _mantel(Neighbourhood.of(sites, ""), apart)
    kilometres, apart = kilometres[paired], apart[paired]
    pearsons = correlation(apart, kilometres), correlation(apart, np.log(kilometres))
    return Geography(kilometres, apart, *pearsons, p_value, sites, np.argwhere(paired))


def _mantel(around: Neighbourhood, apart: np.ndarray) -> float:
    """On the mean distances between places. Shuffling single speakers would take each for a place of their own."""
    means, chance = around.means(around.means(apart).T), np.random.default_rng(0)
    sample = np.sort(chance.permutation(len(means))[:MOST_SITES])
    first, second = np.triu_indices(len(sample), 1)
    tested = around.kilometres[sample[first], sample[second]]
    orders = [sample, *(chance.permutation(sample) for _ in range(PERMUTATIONS))]
    return permutation_p([correlation(means[order[first], order[second]], tested) for order in orders])


def fact_effects(vectors: Vectors, facts: Sequence[str] = ()) -> Table:
    """The share of the variance that each fact explains, of the whole vectors and of each principal component.

    Shares are adjusted R², so that a fact with many values gains nothing by chance. `beyond_area` is what is
    left of a share once the dialect areas have had theirs: transcribers, for one, are seldom spread evenly.
    """
    sites = vectors.sites
    own = dict.fromkeys(name for site in sites for name in site.facts if name not in ("speaker", "file"))
    columns = {name: site_values(sites, name) for name in facts or own}
    if not facts:
        columns |= {name: [getattr(site, name) for site in sites] for name in ("latitude", "longitude")}
    components, rotated = principal_components(vectors.values)[0], vectors.values
    if columns and rotated.shape[1] > len(sites):
        # Rotating the rows into as many dimensions as there are rows changes no share, and shortens each shuffle.
        rotated = np.asarray(np.linalg.qr(rotated.T, mode="r")).T
    areas = [site.area for site in sites]
    rows: list[list[Any]] = []
    for name, values in columns.items():
        known = np.flatnonzero([value is not None for value in values])
        kept = [values[n] for n in known]
        design = _design(kept)
        if len(set(kept)) < 2 or design.shape[1] > len(known) - 2:
            continue
        data, basis = rotated[known] - rotated[known].mean(axis=0), _basis(design)
        if np.abs(data).max() <= ROUNDING * np.abs(rotated).max():
            continue
        chance = np.random.default_rng(0)
        shuffled = [basis, *(chance.permutation(basis) for _ in range(PERMUTATIONS))]
        area = _design([str(areas[n]) for n in known], quantity=False)
        beyond = _share(_basis(np.hstack([area, design])), data) - _share(_basis(area), data)
        beyond_area = beyond if area.shape[1] > 1 and name != "area" else None
        p_value = permutation_p([np.vdot(along := order.T @ data, along) for order in shuffled])
        by_component = [_share(basis, components[known, n : n + 1]) for n in range(DIMENSIONS)]
        rows.append([name, len(set(kept)), _share(basis, data), p_value, *by_component, beyond_area])
    names = ["fact", "values", "share", "p_value", *(f"pc{n + 1}" for n in range(DIMENSIONS)), "beyond_area"]
    return Table.of(names, sorted(rows, key=lambda row: -np.nan_to_num(row[2])))


def _design(values: Sequence[Any], quantity: bool = True) -> np.ndarray:
    numbers = [to_number(str(value)) for value in values]
    levels, level = np.unique([str(value) for value in values], return_inverse=True)
    measured = len(levels) > MOST_LEVELS or all(isinstance(value, float) for value in values)
    if quantity and measured and None not in numbers:
        return np.array(numbers, float)[:, None]
    return np.eye(len(levels))[level]


def _basis(design: np.ndarray) -> np.ndarray:
    from scipy.linalg import orth

    return np.asarray(orth(design - design.mean(axis=0), rcond=1e-9))


def _share(basis: np.ndarray, data: np.ndarray) -> float:
    total, free = ((data - data.mean(axis=0)) ** 2).sum(), len(data) - 1 - basis.shape[1]
    if not total or free < 1:
        return float("nan")
    return float(1 - (1 - ((basis.T @ data) ** 2).sum() / total) * (len(data) - 1) / free)
