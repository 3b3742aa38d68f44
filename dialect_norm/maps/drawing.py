"""Laying a map out. Every picture format is written from the one scene that this makes."""

import math

import numpy as np

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.geography import coordinates
from dialect_norm.maps.areas import areas
from dialect_norm.maps.colours import ABROAD, BORDER, FAINT_INK, INK, LAND, PAPER, SEA
from dialect_norm.maps.description import Map, Surface
from dialect_norm.maps.frame import Frame, ground
from dialect_norm.maps.layers import Layer
from dialect_norm.maps.legend import legend
from dialect_norm.maps.outlines import natural_earth
from dialect_norm.maps.shapes import Disc, Group, Path, Scene, Shape, Text, rectangle, wrapped
from dialect_norm.maps.spreading import marker_radius, name_labels, spread
from dialect_norm.maps.symbols import Keys, symbols, tooltips

PADDING = 12
MAX_NAMED = 60  # places; more names than these hide the pattern
_TITLE_SIZE, _CAPTION_SIZE = 16, 11
_UNDER_RADIUS = 4


def draw(map: Map) -> Scene:
    if not any(place.located for place in map.markers.places):
        raise DialectNormError(
            "no place has coordinates, so there is no map to draw. "
            "Give a table with latitude and longitude, or write a .csv file."
        )
    points = coordinates(place for layer in map.layers for place in layer.places if place.located)
    outlines = map.outlines or natural_earth()
    frame, keys = Frame.around(points, outlines), Keys.of(map)
    outline = ground(frame, outlines, frame.pixels(points))

    width = legend(map, keys, PADDING + frame.width + 16, 0, frame.height)[1] + PADDING
    title = wrapped(map.title, _TITLE_SIZE * 1.13, width - 2 * PADDING)
    top = PADDING + 22 * len(title) + 4 * bool(title)
    unplaced = [str(place.name) for layer in map.layers for place in layer.places if not place.located]
    notes = [map.caption, unplaced and f"Not drawn, for lack of coordinates: {listing(unplaced, 12)}."]
    caption = [
        line for note in notes if note for line in wrapped(str(note), _CAPTION_SIZE, width - 2 * PADDING)
    ]
    bottom = top + frame.height
    texts = [
        Text(PADDING, PADDING + 15 + 22 * n, line, _TITLE_SIZE, bold=True) for n, line in enumerate(title)
    ]
    texts += [Text(PADDING, bottom + 18 + 15 * n, line, _CAPTION_SIZE) for n, line in enumerate(caption)]
    credit = Text(PADDING + frame.width - 5, bottom - 5, outlines.credit, 8, "end", FAINT_INK)
    border = Path([rectangle(PADDING, top, frame.width, frame.height)], stroke=FAINT_INK)

    scene = Scene(
        map.title,
        math.ceil(width),
        bottom + 15 * len(caption) + 6 * bool(caption) + PADDING,
        (PADDING, top, frame.width, frame.height),
        SEA if outlines.whole_world else ABROAD,
        [Path(rings, ABROAD, BORDER, 0.4) for rings in outline.abroad],
        Path(outline.land, LAND, FAINT_INK, 0.5),
        lines=[Path(outline.lines, stroke=BORDER, closed=False)],
        scale_bar=_scale_bar(frame),
        margins=[
            Group([border, credit, *texts]),
            *legend(map, keys, PADDING + frame.width + 16, top, frame.height)[0],
        ],
    )
    for layer in map.layers[::-1]:
        if isinstance(layer, Surface):
            scene.areas += areas(layer, frame, keys)
        else:
            _add_markers(scene, map, layer, frame, keys)
    if isinstance(map.markers, Surface):
        _add_survey_points(scene, map, map.markers, frame)
    return scene


def _add_markers(scene: Scene, map: Map, layer: Layer, frame: Frame, keys: Keys) -> None:
    located = [n for n, place in enumerate(layer.places) if place.located]
    if not located:
        return
    under = layer is not map.markers
    pixels = frame.pixels(coordinates(layer.places)[located])
    radius = marker_radius(pixels, _UNDER_RADIUS if under else 8.5 if map.under else 12)
    positions = spread(pixels, radius, (frame.width, frame.height))
    moved = np.flatnonzero(np.hypot(*(positions - pixels).T) > radius)
    if not under and len(moved):
        scene.lines.append(Path([np.array([pixels[n], positions[n]]) for n in moved], None, INK, 0.5, False))
        scene.markers += [Group([Disc(0, 0, 1.2, INK)], x, y) for x, y in np.unique(pixels[moved], axis=0)]
    drawn, texts = symbols(layer, keys, radius, PAPER if under else INK), tooltips(layer)
    scene.markers += [Group(drawn[n], x, y, texts[n]) for n, (x, y) in zip(located, positions, strict=True)]
    if not under:
        _add_names(scene, map, [str(layer.places[n].name) for n in located], positions, radius)


def _add_survey_points(scene: Scene, map: Map, surface: Surface, frame: Frame) -> None:
    placed = [
        pair for pair in zip(surface.places, tooltips(surface.sampled()), strict=True) if pair[0].located
    ]
    pixels = frame.pixels(coordinates(place for place, _ in placed))
    dot = [Disc(0, 0, 2.5 if len(placed) < 200 else 1.5, INK, PAPER)]
    scene.markers += [Group(dot, x, y, text) for (_, text), (x, y) in zip(placed, pixels, strict=True)]
    _add_names(scene, map, [str(place.name) for place, _ in placed], pixels, 2.5)


def _add_names(scene: Scene, map: Map, names: list[str], positions: np.ndarray, radius: float) -> None:
    few = len(names) <= MAX_NAMED and (map.under is None or isinstance(map.under, Surface))
    if few if map.names is None else map.names:
        scene.markers += name_labels(names, positions, radius, scene.frame[2:])


def _scale_bar(frame: Frame) -> list[Shape]:
    most = frame.width / 4 / frame.scale
    unit = 10 ** math.floor(math.log10(most))
    kilometres = max(step * unit for step in (1, 2, 5) if step * unit <= most)
    left, right, y = 12, 12 + kilometres * frame.scale, frame.height - 9
    bar = np.array([(left, y - 4), (left, y), (right, y), (right, y - 4)])
    label = Text((left + right) / 2, y - 4, f"{kilometres:,g} km", 9.5, "middle")
    return [Path([bar], stroke=INK, width=0.9, closed=False), label]
