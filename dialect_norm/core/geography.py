"""Places, distances and the projection. A point is a row of latitude and longitude, in degrees."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dialect_norm.core.errors import DialectNormError

EARTH_KM = 6371.0088
# Points of one name are one place up to the first distance. Up to the second, which a large parish spans, they are
# one unless another place lies between them.
VILLAGE_KM, PARISH_KM = 10, 50
_POINT = re.compile(r" \(\d+\.\d\d[NS] \d+\.\d\d[EW]\)$")

Point = tuple[float, float]
NamedPoint = tuple[str | None, float | None, float | None]


@dataclass(frozen=True)
class Place:
    """Where a marker stands. `note` is further text for its tooltip, and `label` is written in its name's stead."""

    name: str
    latitude: float | None
    longitude: float | None
    note: str = ""
    label: str = ""

    def __post_init__(self) -> None:
        if abs(self.latitude or 0) > 90 or abs(self.longitude or 0) > 180:
            raise DialectNormError(
                f"{self.name}: {self.latitude}, {self.longitude} is not a latitude and a longitude in "
                "decimal degrees, such as 46.95, 7.45."
            )

    @property
    def located(self) -> bool:
        return all(value is not None and math.isfinite(value) for value in (self.latitude, self.longitude))


def coordinates(places: Iterable[Place]) -> np.ndarray:
    """A point for each place, which is NaN where the place has no coordinates."""
    return np.array([(place.latitude, place.longitude) for place in places], dtype=float).reshape(-1, 2)


def distances(first: ArrayLike, second: ArrayLike | None = None) -> np.ndarray:
    """Great-circle kilometres from each of the first points to each of the second, or to each other."""
    from scipy.spatial.distance import cdist

    chords = cdist(unit_vectors(first), unit_vectors(first if second is None else second))
    return 2 * EARTH_KM * np.arcsin(np.minimum(chords / 2, 1))


def unit_vectors(points: ArrayLike) -> np.ndarray:
    latitude, longitude = np.radians(np.asarray(points, dtype=float).reshape(-1, 2)).T
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


def place_names(points: Sequence[NamedPoint]) -> list[str | None]:
    """Each point's name. Where places apart share one, each gets its point too, as in `Nes (60.56N 9.99E)`."""
    homes: dict[str, list[Point]] = defaultdict(list)
    for name, latitude, longitude in set(points):
        if name and latitude is not None and longitude is not None and math.isfinite(latitude + longitude):
            homes[name].append((latitude, longitude))
    renamed: dict[NamedPoint, str] = {}
    names = np.array([name for name, own in homes.items() for _ in own], object)
    everywhere = np.array([point for own in homes.values() for point in own])
    for name, own in homes.items():
        if len(own) > 1 and len(places := _close_groups(sorted(own), everywhere[names != name])) > 1:
            for place in places:
                north, east = _degrees(unit_vectors(place).mean(axis=0, keepdims=True))[0].tolist()
                told = f"{name} ({abs(north):.2f}{'NS'[north < 0]} {abs(east):.2f}{'EW'[east < 0]})"
                renamed |= {(name, *point): told for point in place}
    return [renamed.get(point, point[0]) for point in points] if renamed else [point[0] for point in points]


def bare_name(name: str) -> str:
    """Without the point that `place_names` may have added."""
    return _POINT.sub("", name)


def _close_groups(points: list[Point], others: np.ndarray) -> list[list[Point]]:
    """Cut the points' minimum spanning tree where it is too long, or passes one of the others."""
    from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

    # Rounding to a kilometre or so keeps the table of distances small where every speaker has a point.
    cells, cell = np.unique(np.round(points, 2), axis=0, return_inverse=True)
    tree = minimum_spanning_tree(distances(cells)).tocoo()
    for edge in np.flatnonzero(tree.data > VILLAGE_KM):
        length, ends = tree.data[edge], cells[[tree.row[edge], tree.col[edge]]]
        middle = _degrees(unit_vectors(ends).mean(axis=0, keepdims=True))
        if length > PARISH_KM or (distances(middle, others) < length / 2 - 1).any():
            tree.data[edge] = 0
    tree.eliminate_zeros()
    groups = defaultdict(list)
    for point, label in zip(points, connected_components(tree)[1][cell.ravel()].tolist(), strict=True):
        groups[label].append(point)
    return list(groups.values())


def lv03_to_wgs84(east: float, north: float) -> tuple[float, float]:
    """Latitude and longitude for Swiss grid metres, by swisstopo's approximate formula."""
    y, x = (east - 600_000) / 1e6, (north - 200_000) / 1e6
    latitude = (
        16.9023892 + 3.238272 * x - 0.270978 * y**2 - 0.002528 * x**2 - 0.0447 * y**2 * x - 0.014 * x**3
    )
    longitude = 2.6779094 + 4.728982 * y + 0.791484 * y * x + 0.1306 * y * x**2 - 0.0436 * y**3
    return round(latitude * 100 / 36, 4), round(longitude * 100 / 36, 4)


@dataclass(frozen=True)
class Projection:
    """Lambert's equal-area projection around a centre, which keeps shapes true near it at any latitude."""

    latitude: float
    longitude: float

    @classmethod
    def around(cls, points: np.ndarray) -> "Projection":
        latitude, longitude = _degrees(unit_vectors(points).mean(axis=0, keepdims=True))[0]
        return cls(round(float(latitude), 2), round(float(longitude), 2))

    @property
    def _axes(self) -> np.ndarray:
        """East, north and up at the centre, as columns."""
        north, up = unit_vectors([(self.latitude + 90, self.longitude), (self.latitude, self.longitude)])
        return np.column_stack([np.cross(north, up), north, up])

    def project(self, vectors: np.ndarray) -> np.ndarray:
        """Kilometres east and north of the centre, for unit vectors."""
        turned = vectors @ self._axes
        return EARTH_KM * turned[:, :2] * np.sqrt(2 / np.maximum(1 + turned[:, 2:], 1e-9))

    def invert(self, kilometres: np.ndarray) -> np.ndarray:
        flat = kilometres / EARTH_KM
        squared = np.minimum((flat**2).sum(axis=1, keepdims=True), 4)
        return _degrees(np.hstack([flat * np.sqrt(1 - squared / 4), 1 - squared / 2]) @ self._axes.T)


def _degrees(vectors: np.ndarray) -> np.ndarray:
    x, y, z = vectors.T
    return np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))
