"""How strongly something patterns in space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry.counts.sites import Site, has_points, located_rows, places_of
from dialect_norm.dialectometry.counts.survey import count_matrix
from dialect_norm.maps import coordinates, distances

FEWEST_PLACES = 4
NEAREST_KM = 1.0  # so that two places at one point weigh a finite amount


def has_places(sites: Sequence[Site]) -> bool:
    """Whether there are enough places to speak of a pattern in space."""
    return has_points(sites, FEWEST_PLACES) and len(set(filter(None, map(_place, sites)))) >= FEWEST_PLACES


def place_names(sites: Sequence[Site], purpose: str) -> list[str]:
    """Each site's location, or else its point, or "" if it has no coordinates."""
    located_rows(sites, purpose, FEWEST_PLACES)
    if not has_places(sites):
        raise DialectNormError(f"{purpose} needs speakers from {FEWEST_PLACES} locations or more.")
    return list(map(_place, sites))


def _place(site: Site) -> str:
    return (site.location or f"{site.latitude} {site.longitude}") if site.located else ""


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The places of some sites. Speakers of one place are pooled, or their likeness would count as a pattern."""

    members: sparse.csr_array  # [places, sites]
    kilometres: np.ndarray  # [places, places]

    @classmethod
    def of(cls, sites: Sequence[Site], purpose: str) -> "Neighbourhood":
        members = count_matrix([name] * bool(name) for name in place_names(sites, purpose))[1].T.tocsr()
        points = members @ np.nan_to_num(coordinates(places_of(sites))) / members.sum(axis=1)[:, None]
        return cls(members, distances(points))

    def means(self, values: np.ndarray) -> np.ndarray:
        """From a row for each site to one for each place."""
        return self.members @ values / self.members.sum(axis=1)[:, None]

    def morans_i(self, deviations: np.ndarray) -> np.ndarray:
        """For each column of [places, columns]. Weights fall with squared distance, and sum to 1 for a place."""
        weights = np.maximum(self.kilometres, NEAREST_KM) ** -2
        np.fill_diagonal(weights, 0)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
        centred = deviations - deviations.mean(axis=0)
        return np.asarray((centred * (weights @ centred)).sum(axis=0) / ((centred**2).sum(axis=0) + 1e-12))

    def rate_pattern(self, counts: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For rates `counts / totals`: Moran's I, and the share of their variance that lies between places.

        A rate's deviation is divided by its own standard error, as in the empirical Bayes index of Assunção and
        Reis, so that a place with three observations cannot stand out by chance.
        """
        overall = counts.sum(axis=0) / totals.sum(axis=0)
        chance = overall * (1 - overall) + 1e-12
        deviations = np.where(totals > 0, counts / np.maximum(totals, 1) - overall, 0)
        observed = (totals * deviations**2).sum(axis=0) / totals.sum(axis=0)
        between = np.maximum(observed - chance * (totals > 0).sum(axis=0) / totals.sum(axis=0), 0)
        errors = np.sqrt(between + chance / np.maximum(totals, 1))
        return self.morans_i(deviations / errors), between / chance


def permutation_p(statistics: Sequence[float]) -> float:
    """A permutation test's p-value. The first statistic is the real one, and the rest come from shuffles."""
    return float(np.mean(~(np.array(statistics) < statistics[0] - 1e-12)))
