"""Coordinates as people copy them from a map, an encyclopedia or a GIS, and the columns that hold them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from statistics import median

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.names import field_of
from dialect_norm.formats.parsing.numbers import NO_VALUE, to_number

Point = tuple[float, float]  # latitude and longitude

STRAY_DEGREES = 10  # from the middle of a table's places; a point that is further off may be swapped
_AXES = {
    "latitude": "latitude lat breite breitengrad",
    "longitude": "longitude lon long lng länge längengrad",
    "y": "y point_y north northing zky",
    "x": "x point_x east easting e zkx",
    "both": "coordinates coords koordinaten gps",
}
_AXIS_OF = {name: axis for axis, names in _AXES.items() for name in names.split()}
_UNITS = {"dd", "deg", "degrees", "decimal", "wgs", "84", "wgs84", "gps", "n", "e"}
_SIDES = {"latitude": "NS", "longitude": "EW"}
_LIMITS = {"latitude": 90, "longitude": 180}
_PART = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(
    rf"([NSEW]?) ?([-+−]?)({_PART}) ?(?:[°º] ?(?:({_PART}) ?['′’] ?(?:({_PART}) ?(?:[\"″”]|['′’]{{2}}))?)?)? ?([NSEW]?)"
)
_GAP = re.compile(r"\s*[,;/]\s*|\s+")
_LONGEST = 80  # characters of a pair


def axis_of(label: str) -> str | None:
    """`latitude`, `longitude`, `y`, `x` or `both`, for a column named like `Lat (°N)` or `lat_lon`."""
    name = unicodedata.normalize("NFC", label).casefold()
    words = [word for word in re.findall(r"[^\W_]+", name) if word not in _UNITS]
    axes = [_AXIS_OF.get(word) for word in words]
    if axes == ["latitude", "longitude"]:
        return "both"
    return _AXIS_OF.get(name) or (axes[0] if len(axes) == 1 else None) or _AXIS_OF.get(field_of(label) or "")


def coordinate_columns(labels: Sequence[str]) -> tuple[int, int] | None:
    """The northward and the eastward column, which are the same if one holds both."""
    axes = list(map(axis_of, labels))
    for north, east in (("latitude", "longitude"), ("y", "x"), ("both", "both")):
        if north in axes and east in axes:
            return axes.index(north), axes.index(east)
    return None


def to_degrees(text: str, axis: str) -> float | None:
    """A latitude or longitude from `61.5`, `61,5° N` or `61°30′00″N`, or None."""
    degrees = to_number(text)
    if degrees is None and (found := _ANGLE.fullmatch(" ".join(text.upper().split()))):
        before, sign, *parts, after = found.groups()
        whole, minutes, seconds = (to_number(part or "0") or 0 for part in parts)
        if before + after in ("", *_SIDES[axis]) and max(minutes, seconds) < 60:
            negative = sign in ("-", "−") or before + after in ("S", "W")
            degrees = round(whole + minutes / 60 + seconds / 3600, 7) * (-1 if negative else 1)
    return degrees if degrees is not None and abs(degrees) <= _LIMITS[axis] else None


def to_point(text: str) -> Point | None:
    """A latitude and then a longitude, if the text can be cut into them in only one way."""
    text = text.strip("() ")
    gaps = _GAP.finditer(text) if len(text) <= _LONGEST else ()
    points = {_in_degrees(text[: gap.start()], text[gap.end() :]) for gap in gaps} - {None}
    return points.pop() if len(points) == 1 else None


def read_points(rows: Sequence[tuple[str, Sequence[str]]], columns: tuple[int, int]) -> list[Point | None]:
    """A point for each row, which is its address and its cells. A row that seems swapped is refused."""
    written = [tuple(cells[n] for n in dict.fromkeys(columns)) for _, cells in rows]
    addresses: dict[tuple[str, ...], str] = {}
    for cells, (address, _) in zip(written, rows, strict=True):
        addresses.setdefault(cells, address)
    points = {cells: _point(address, cells) for cells, address in addresses.items()}
    located = {cells: point for cells, point in points.items() if point}
    if len(located) > 2:
        middle = [median(axis) for axis in zip(*located.values(), strict=True)]
        for cells, point in located.items():
            away = math.dist(point, middle)
            is_explicit = any(map(str.isalpha, "".join(cells)))
            if away > STRAY_DEGREES and math.dist(point[::-1], middle) < away / 4 and not is_explicit:
                raise DialectNormError(
                    f"{addresses[cells]}: {_quoted(cells)} lies far from the other places, and among them if "
                    "latitude and longitude are swapped. Swap them, or add N or S and E or W if they are right."
                )
    return [points[cells] for cells in written]


def _point(address: str, cells: Sequence[str]) -> Point | None:
    if all(cell.lower() in NO_VALUE for cell in cells):
        return None
    point = to_point(*cells) if len(cells) == 1 else _in_degrees(*cells) or _in_swiss_grid(*cells)
    if point is None:
        raise DialectNormError(
            f"{address}: {_quoted(cells)} is neither a latitude and a longitude, such as 46.95, 7.45 or "
            "46°57′N, 7°27′E, nor Swiss grid metres."
        )
    return point


def _in_degrees(north: str, east: str) -> Point | None:
    latitude, longitude = to_degrees(north, "latitude"), to_degrees(east, "longitude")
    return None if latitude is None or longitude is None else (latitude, longitude)


def _in_swiss_grid(*cells: str) -> Point | None:
    from dialect_norm.core.geography import lv03_to_wgs84

    # Swiss surveyors call the northing X, and a GIS calls it Y. The easting is always the larger.
    y, x = sorted(to_number(re.sub(r"['’\s]", "", cell)) or 0 for cell in cells)
    if x > 2e6:  # LV95 is LV03 with a million or two added.
        y, x = y - 1e6, x - 2e6
    return lv03_to_wgs84(x, y) if 450_000 < x < 870_000 and 50_000 < y < 320_000 else None


def _quoted(cells: Sequence[str]) -> str:
    return ", ".join(f'"{cell}"' for cell in cells)
