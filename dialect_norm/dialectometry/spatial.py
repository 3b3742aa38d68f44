"""How strongly something patterns in space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from dialect_norm.dialectometry.sites import Site, located_rows, places_of
from dialect_norm.dialectometry.survey import count_matrix
from dialect_norm.maps import coordinates, distances

FEWEST_PLACES = 4
NEAREST_KM = 1.0  # so that two places at one point weigh a finite amount


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The places of some sites. Speakers of one place are pooled, or their likeness would count as a pattern."""

    members: sparse.csr_array  # [places, sites]
    kilometres: np.ndarray  # [places, places]

    @classmethod
    def of(cls, sites: Sequence[Site], purpose: str) -> "Neighbourhood":
        located_rows(sites, purpose, FEWEST_PLACES)
        keys = [[s.location or f"{s.latitude} {s.longitude}"] * s.located for s in sites]
        members = count_matrix(keys)[1].T.tocsr()
        points = members @ np.nan_to_num(coordinates(places_of(sites))) / members.sum(axis=1)[:, None]
        return cls(members, distances(points))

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
