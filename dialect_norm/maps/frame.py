"""The part of the earth that a map shows, and the outlines inside it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dialect_norm.core.geography import EARTH_KM, Projection, unit_vectors
from dialect_norm.maps.outlines import Outlines

MAX_WIDTH, MAX_HEIGHT, MIN_SIDE = 600, 700, 380
MARGIN = 36  # around the outermost places
MIN_SPAN_KM = 40
# A country is shown whole if that makes the frame at most so much wider and higher than the places need.
COUNTRY_STRETCH = 2.2
_HOME_SHARE = 0.01  # of the places; fewer may only have slipped over a coarse border


@dataclass(frozen=True)
class Frame:
    projection: Projection
    centre: tuple[float, float]  # kilometres
    scale: float  # pixels a kilometre
    width: int
    height: int

    @classmethod
    def around(cls, points: np.ndarray, outlines: Outlines) -> "Frame":
        projection = Projection.around(points)
        places = projection.project(unit_vectors(points))
        low, high = places.min(axis=0), places.max(axis=0)
        room = COUNTRY_STRETCH * max(*(high - low), MIN_SPAN_KM)
        rings, lows, highs = _projected(outlines, projection)
        fitting = (np.maximum(highs, high) - np.minimum(lows, low)).max(axis=1) <= room
        overlapping = (lows <= high).all(axis=1) & (highs >= low).all(axis=1)
        for n in np.flatnonzero(fitting & overlapping & outlines.closed):
            if not outlines.whole_world or _inside(rings[n], places).mean() >= 0.2:
                low, high = np.minimum(low, lows[n]), np.maximum(high, highs[n])
        span = np.maximum(high - low, MIN_SPAN_KM)
        scale = float(((np.array([MAX_WIDTH, MAX_HEIGHT]) - 2 * MARGIN) / span).min())
        width, height = (max(MIN_SIDE, round(side * scale) + 2 * MARGIN) for side in span)
        east, north = (low + high) / 2
        return cls(projection, (float(east), float(north)), scale, width, height)

    def pixels(self, points: np.ndarray) -> np.ndarray:
        return self.from_kilometres(self.projection.project(unit_vectors(points)))

    def from_kilometres(self, kilometres: np.ndarray) -> np.ndarray:
        return (kilometres - self.centre) * (self.scale, -self.scale) + (self.width / 2, self.height / 2)

    def points(self, pixels: np.ndarray) -> np.ndarray:
        offsets = (pixels - (self.width / 2, self.height / 2)) / (self.scale, -self.scale)
        return self.projection.invert(offsets + self.centre)


@dataclass(frozen=True)
class Ground:
    """Outlines in pixels."""

    land: list[np.ndarray]  # the rings of the countries that have data, or all of the user's own
    abroad: list[list[np.ndarray]]
    lines: list[np.ndarray]


def ground(frame: Frame, outlines: Outlines, pixels: np.ndarray) -> Ground:
    areas, lines = _visible(frame, outlines)
    land, abroad = [], []
    for rings in areas:
        inside = (_inside(ring, pixels) for ring in rings)
        if not outlines.whole_world or np.mean(sum(inside) % 2) >= _HOME_SHARE:
            land += rings
        else:
            abroad.append(rings)
    return Ground(land, abroad, lines)


@lru_cache(maxsize=2)
def _projected(outlines: Outlines, projection: Projection) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """Each ring in kilometres, and the corners of the box around it, which are NaN on the earth's far side."""
    flat = projection.project(outlines.vectors)
    lows, highs = np.minimum.reduceat(flat, outlines.starts), np.maximum.reduceat(flat, outlines.starts)
    # A ring around the antipode would be turned inside out, and cover the whole map.
    far = np.minimum.reduceat(np.hypot(*flat.T), outlines.starts) > 1.6 * EARTH_KM
    lows[far] = highs[far] = np.nan
    return np.split(flat, outlines.starts[1:]), lows, highs


@lru_cache(maxsize=16)
def _visible(frame: Frame, outlines: Outlines) -> tuple[list[list[np.ndarray]], list[np.ndarray]]:
    rings, lows, highs = _projected(outlines, frame.projection)
    half = np.array([frame.width, frame.height]) / 2 / frame.scale
    seen = (lows <= frame.centre + half).all(axis=1) & (highs >= frame.centre - half).all(axis=1)
    areas, lines = defaultdict(list), []
    for n in np.flatnonzero(seen & ((highs - lows).max(axis=1) * frame.scale > 1)):
        line = _thinned(frame.from_kilometres(rings[n]), frame)
        if not outlines.closed[n]:
            lines.append(line)
        elif len(line) > 2:
            areas[outlines.owners[n]].append(line)
    return list(map(_wound, areas.values())), lines


def _thinned(line: np.ndarray, frame: Frame) -> np.ndarray:
    """Without the points that stay within a pixel, or that lie with both neighbours beyond one edge."""
    for axis, sign, edge in ((0, -1, 0), (1, -1, 0), (0, 1, frame.width), (1, 1, frame.height)):
        beyond = sign * line[:, axis] > edge + 2
        line = line[np.r_[True, ~(beyond[:-2] & beyond[1:-1] & beyond[2:]), True]]
    return line[np.r_[True, np.diff(line[:-1] // 1, axis=0).any(axis=1), True]]


def _wound(rings: list[np.ndarray]) -> list[np.ndarray]:
    """An area's rings, with the holes running against the others, whichever way the file has them."""
    lows, highs = (np.array([extreme(ring, axis=0) for ring in rings]) for extreme in (np.min, np.max))
    wound = []
    for n, ring in enumerate(rings):
        hosts = np.flatnonzero((lows <= lows[n]).all(axis=1) & (highs >= highs[n]).all(axis=1))
        # Rings may touch, so most points must lie inside a host.
        probes = ring[:: 1 + len(ring) // 20]
        depth = sum(_inside(rings[host], probes).mean() > 0.9 for host in hosts if host != n)
        x, y = ring.T
        clockwise = x @ np.roll(y, -1) > y @ np.roll(x, -1)
        wound.append(ring if clockwise == (depth % 2 == 0) else ring[::-1])
    return wound


def _inside(ring: np.ndarray, points: np.ndarray) -> np.ndarray:
    from matplotlib.path import Path

    return np.asarray(Path(ring).contains_points(points))
