"""The outlines under a map: Natural Earth's countries, or the shapes of a GeoJSON file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from dialect_norm.core.bundled import DATA
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.geography import unit_vectors
from dialect_norm.core.versions import check_version
from dialect_norm.formats.parsing.decoding import read_text

COUNTRIES = DATA / "outlines" / "countries.npz"
FORMAT_VERSION = 1
# For each kind of geometry, how many lists lie around its lines, and whether they enclose an area.
_GEOMETRIES = {
    "LineString": (0, False),
    "MultiLineString": (1, False),
    "Polygon": (1, True),
    "MultiPolygon": (2, True),
}


@dataclass(frozen=True, eq=False)
class Outlines:
    """Rings and lines, one after the other. The rings of one owner, such as a country, make one area."""

    vectors: np.ndarray  # every point, on the unit sphere
    starts: np.ndarray  # where each ring or line begins
    owners: np.ndarray
    closed: np.ndarray
    credit: str = ""
    whole_world: bool = False  # so that what lies outside every ring is sea


@cache
def natural_earth() -> Outlines:
    with np.load(COUNTRIES, allow_pickle=False) as stored:
        check_version(COUNTRIES, int(stored["version"]), FORMAT_VERSION)
        points = stored["steps"].cumsum(axis=1).T * stored["scale"] + stored["translate"]
        starts, owners = stored["starts"], stored["owners"]
    closed = np.ones(len(starts), dtype=bool)
    return Outlines(unit_vectors(points[:, ::-1]), starts, owners, closed, "Outlines: Natural Earth", True)


def read_outlines(path: str | Path) -> Outlines:
    """The polygons and lines of a GeoJSON file."""
    path = Path(path)
    try:
        document = json.loads(read_text(path)[0])
        parts = [
            (np.array([point[:2] for point in line], dtype=float).reshape(len(line), 2), owner, closed)
            for owner, geometry in enumerate(_geometries(document))
            for depth, closed in [_GEOMETRIES[geometry["type"]]]
            for line in _flattened(geometry["coordinates"], depth)
            if len(line) > 1
        ]
    except json.JSONDecodeError as error:
        raise DialectNormError(
            f"{path}, line {error.lineno}: is not GeoJSON ({error.msg}). Export it as GeoJSON in WGS 84."
        ) from None
    except DialectNormError:
        raise
    except (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError):
        raise DialectNormError(f"{path}: is JSON, but not GeoJSON. Export it as GeoJSON in WGS 84.") from None
    if not parts:
        raise DialectNormError(f"{path}: holds no GeoJSON polygon or line to draw as an outline.")
    lines, owners, closed = zip(*parts, strict=True)
    points = np.vstack(lines)
    if not (np.abs(points) <= (360, 90.001)).all():
        raise DialectNormError(
            f"{path}: its coordinates are not longitudes and latitudes. Export it in WGS 84 (EPSG:4326)."
        )
    starts = np.cumsum([0, *map(len, lines[:-1])])
    return Outlines(unit_vectors(points[:, ::-1]), starts, np.array(owners), np.array(closed))


def _geometries(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if node.get("type") in _GEOMETRIES:
        yield node
    for child in (*node.get("features", ()), *node.get("geometries", ()), node.get("geometry")):
        if child is not None:
            yield from _geometries(child)


def _flattened(nested: list[Any], depth: int) -> list[Any]:
    return [nested] if depth == 0 else [line for part in nested for line in _flattened(part, depth - 1)]
