"""Drawing a map. Every picture format is written from the one scene that this makes."""

import math
from dataclasses import replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.geography import Place, coordinates
from dialect_norm.maps.areas import areas
from dialect_norm.maps.colours import ABROAD, BORDER, FAINT_INK, INK, LAND, PAPER, SEA
from dialect_norm.maps.description import Map, Surface
from dialect_norm.maps.frame import Frame, ground
from dialect_norm.maps.layers import Layer
from dialect_norm.maps.legend import legend
from dialect_norm.maps.outlines import Outlines, natural_earth
from dialect_norm.maps.shapes import Disc, Group, Margins, Name, Path, Scene, Shape, Text
from dialect_norm.maps.spreading import marker_radius, spread
from dialect_norm.maps.symbols import Keys, symbols, tooltips

MAX_NAMED = 60  # places; more names than these hide the pattern
_UNDER_RADIUS = 4
_scenes: WeakKeyDictionary[Map, Scene] = WeakKeyDictionary()


def draw(map: Map) -> Scene:
    """Once for each map, as a report has it in its page, in its downloads and as a file."""
    if map not in _scenes:
        _scenes[map] = _drawn(map)
    return _scenes[map]


@lru_cache(maxsize=8)
def _base(points: bytes, outlines: Outlines) -> tuple[Frame, list[Path], Path, Path]:
    """The frame, the countries abroad, the land and the lines, which maps of the same places share."""
    places = np.frombuffer(points).reshape(-1, 2)
    frame = Frame.around(places, outlines)
    outline = ground(frame, outlines, frame.pixels(places))
    abroad = [Path(rings, ABROAD, BORDER, 0.4) for rings in outline.abroad]
    return (
        frame,
        abroad,
        Path(outline.land, LAND, FAINT_INK, 0.5),
        Path(outline.lines, stroke=BORDER, closed=False),
    )


@lru_cache(maxsize=8)
def _room(points: bytes, largest: float, size: tuple[float, float]) -> tuple[float, np.ndarray]:
    """The markers' radius and positions, which such maps share too."""
    pixels = np.frombuffer(points).reshape(-1, 2)
    radius = marker_radius(pixels, largest)
    return radius, spread(pixels, radius, size)


def _drawn(map: Map) -> Scene:
    if not any(place.located for place in map.markers.places):
        raise DialectNormError(
            "no place has coordinates, so there is no map to draw. "
            "Give a table with latitude and longitude, or write a .csv file."
        )
    points = coordinates(place for layer in map.layers for place in layer.places if place.located)
    outlines = map.outlines or natural_earth()
    (frame, abroad, land, lines), keys = _base(points.tobytes(), outlines), Keys.of(map)

    unplaced = [str(place.name) for layer in map.layers for place in layer.places if not place.located]
    notes = [map.caption, unplaced and f"Not drawn, for lack of coordinates: {listing(unplaced, 12)}."]
    scene = Scene(
        Margins(map.title, notes=[str(note) for note in notes if note]),
        frame.width,
        frame.height,
        SEA if outlines.whole_world else ABROAD,
        abroad,
        land,
        outlines.credit,
        lines=[lines],
        scale_bar=_scale_bar(frame),
    )
    for layer in map.layers[::-1]:
        if isinstance(layer, Surface):
            scene.areas += areas(layer, frame, keys)
        else:
            _add_markers(scene, map, layer, frame, keys)
    if isinstance(map.markers, Surface):
        _add_survey_points(scene, map, map.markers, frame)
    scene.margins = replace(scene.margins, legend=legend(map, keys, scene.radius))
    return scene


def _add_markers(scene: Scene, map: Map, layer: Layer, frame: Frame, keys: Keys) -> None:
    located = [n for n, place in enumerate(layer.places) if place.located]
    if not located:
        return
    under = layer is not map.markers
    pixels = frame.pixels(coordinates(layer.places)[located])
    largest = _UNDER_RADIUS if under else 8.5 if isinstance(map.under, Surface) else 12
    radius, positions = _room(pixels.tobytes(), largest, (frame.width, frame.height))
    moved = np.flatnonzero(np.hypot(*(positions - pixels).T) > radius)
    if not under and len(moved):
        scene.lines.append(Path([np.array([pixels[n], positions[n]]) for n in moved], None, INK, 0.5, False))
        scene.markers += [Group([Disc(0, 0, 1.2, INK)], x, y) for x, y in np.unique(pixels[moved], axis=0)]
    drawn, texts = symbols(layer, keys, radius, PAPER if under else INK), tooltips(layer)
    for n, (x, y) in zip(located, positions, strict=True):
        scene.markers.append(Group(drawn[n], x, y, texts[n], "" if under else str(layer.places[n].name)))
    if not under:
        _add_names(scene, map, [layer.places[n] for n in located], positions, radius)


def _add_survey_points(scene: Scene, map: Map, surface: Surface, frame: Frame) -> None:
    placed = [
        pair for pair in zip(surface.places, tooltips(surface.sampled()), strict=True) if pair[0].located
    ]
    pixels = frame.pixels(coordinates(place for place, _ in placed))
    dot = [Disc(0, 0, 2.5 if len(placed) < 200 else 1.5, INK, PAPER)]
    for (place, text), (x, y) in zip(placed, pixels, strict=True):
        scene.markers.append(Group(dot, x, y, text, str(place.name)))
    _add_names(scene, map, [place for place, _ in placed], pixels, 2.5)


def _add_names(scene: Scene, map: Map, places: list[Place], positions: np.ndarray, radius: float) -> None:
    """The listed places come first, in the list's order."""
    ranks = {name: rank for rank, name in enumerate(map.listed)}
    pairs = sorted(
        zip(places, positions.tolist(), strict=True), key=lambda p: ranks.get(p[0].name, len(ranks))
    )
    for place, (x, y) in pairs:
        if place.name in ranks:
            scene.names.append(Name(str(place.name), x, y, listed=True))
        elif map.names is not False:
            scene.names.append(Name(place.label or str(place.name), x, y))
    is_bare = map.under is None or isinstance(map.under, Surface)
    few = is_bare and len({name.text for name in scene.names}) <= MAX_NAMED
    scene.radius, scene.crowded = radius, not (few or map.names)


def _scale_bar(frame: Frame) -> list[Shape]:
    most = frame.width / 4 / frame.scale
    unit = 10 ** math.floor(math.log10(most))
    kilometres = max(step * unit for step in (1, 2, 5) if step * unit <= most)
    left, right, y = 12, 12 + kilometres * frame.scale, frame.height - 9
    bar = np.array([(left, y - 4), (left, y), (right, y), (right, y - 4)])
    label = Text(left + 3, y - 5, f"{kilometres:,g} km", 11)
    return [Path([bar], stroke=INK, width=0.9, closed=False), label]
