"""One marker for each place, where so many speakers share a place that theirs would spread over the countryside."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dialect_norm.core.errors import listing
from dialect_norm.dialectometry.counts.sites import Site
from dialect_norm.dialectometry.counts.survey import count_matrix
from dialect_norm.maps import Categories, Colours, Map, Place, Shares, Values, category_colours, coordinates
from dialect_norm.maps.layers import Layer

CROWD = 12  # sites at one point


def is_crowded(sites: Sequence[Site]) -> bool:
    points = Counter((site.latitude, site.longitude) for site in sites if site.located)
    return max(points.values(), default=0) > CROWD


def pooled(map: Map, sites: Sequence[Site], summed: bool = False) -> Map:
    """A map of these sites by place. Categories become pies, and values their mean, or their sum if `summed`."""
    firsts = {(site.latitude, site.longitude): site.name for site in reversed(sites) if site.located}
    names, of_site = count_matrix(
        [site.location or firsts.get((site.latitude, site.longitude), site.name)] for site in sites
    )
    members, layer = of_site.T.tocsr(), map.markers

    def mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        weights = (weights * np.isfinite(values).all(axis=1))[:, None]
        totals = members @ weights
        return np.asarray(members @ (np.nan_to_num(values) * weights) / np.where(totals, totals, np.nan))

    ones = np.ones(len(sites))
    notes = (
        listing((sites[n].name for n in own), 8) for own in np.split(members.indices, members.indptr[1:-1])
    )
    points = mean(coordinates(layer.places), ones).tolist()
    places = [
        Place(name, north, east, note) for name, (north, east), note in zip(names, points, notes, strict=True)
    ]
    counts = getattr(layer, "counts", None)
    weights, totals = (ones, None) if counts is None else (counts, members @ counts)
    new: Layer
    if isinstance(layer, Shares):
        new = replace(layer, places=places, shares=mean(layer.shares, weights), counts=totals)
    elif isinstance(layer, Values):
        values = members @ layer.values if summed else mean(layer.values[:, None], weights)[:, 0]
        new = replace(layer, places=places, values=values, counts=totals)
    elif isinstance(layer, Colours):
        new = replace(layer, places=places, rgb=mean(layer.rgb, ones), values=mean(layer.values, ones))
    elif isinstance(layer, Categories):
        kinds = list(category_colours(layer.categories))
        said = members @ np.array([[own == kind for kind in kinds] for own in layer.categories], int)
        new = Shares(places, kinds, said, said.sum(axis=1), layer.label, "sites")
    else:
        return map
    return replace(map, markers=new, caption=f"{map.caption} A marker pools the sites of one place.".strip())
