"""A picture of a fixed size, for a file: where its title, legend, caption and names go."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dialect_norm.maps.colours import FAINT_INK, INK
from dialect_norm.maps.legend import SIZE
from dialect_norm.maps.shapes import (
    SCALE_SIZE,
    Block,
    Disc,
    Group,
    Margins,
    Name,
    Path,
    Scene,
    Shape,
    Text,
    rectangle,
    text_width,
    wrapped,
)

PADDING, NAME_SIZE, TITLE_SIZE = 12, 11, 16
LINE, INDENT, MAX_TEXT = 16, 30, 200
BOLD = 1.13  # how much wider bold text runs
# Where a name may stand: its direction from the marker, and how far off. A line leads to all but the nearest.
_SIDES, _CORNERS = [(1, 0), (-1, 0), (0, -1), (0, 1)], [(1, -1), (-1, -1), (1, 1), (-1, 1)]
SPOTS = [(*way, 0) for way in _SIDES] + [
    (*way, away) for away in (8, 18, 32, 50) for way in _SIDES + _CORNERS
]
NEAR_SPOTS = len(_SIDES)
_ALONG = np.array([0.25, 0.5, 0.75, 1])  # the points of a line that are checked


@dataclass(frozen=True)
class Sheet:
    title: str
    width: float
    height: float
    left: float  # the picture's corner
    top: float
    groups: list[Group]


def lay_out(margins: Margins, width: float, height: float) -> Sheet:
    """Around a picture of this size. The legend stands on its right, in as many columns as its height asks for."""
    legend, right = _columns(margins.legend, PADDING + width + 14, height)
    room = right - PADDING
    title = wrapped(margins.title, TITLE_SIZE * BOLD, room)
    caption = [line for note in margins.notes for line in wrapped(note, SIZE * 0.95, room)]
    top = PADDING + 22 * len(title) + 4 * bool(title)
    texts = [
        Text(PADDING, PADDING + 15 + 22 * n, line, TITLE_SIZE, bold=True) for n, line in enumerate(title)
    ]
    texts += [Text(PADDING, top + height + 19 + LINE * n, line, SIZE) for n, line in enumerate(caption)]
    return Sheet(
        margins.title or "Figure",
        math.ceil(right + PADDING),
        math.ceil(top + height + LINE * len(caption) + 6 * bool(caption) + PADDING),
        PADDING,
        top,
        [Group(texts), *(replace(group, y=group.y + top) for group in legend)],
    )


def map_sheet(scene: Scene) -> Sheet:
    sheet = lay_out(scene.margins, scene.width, scene.height)
    border = Path([rectangle(0, 0, scene.width, scene.height)], stroke=FAINT_INK)
    credit = Text(scene.width - 5, scene.height - 6, scene.credit, NAME_SIZE, "end", FAINT_INK)
    return replace(sheet, groups=[Group([border, credit], sheet.left, sheet.top), *sheet.groups])


def printed_names(scene: Scene) -> list[Group]:
    names = [name for name in scene.names if name.listed or not scene.crowded]
    markers = np.array([(group.x, group.y) for group in scene.markers if group.place]).reshape(-1, 2)
    return list(place_names(names, markers, scene.radius, (scene.width, scene.height)).values())


def place_names(
    names: Sequence[Name], markers: np.ndarray, radius: float, size: tuple[float, float]
) -> dict[int, Group]:
    """Each text once, at the first spot that is free, by the number of its name.

    A listed name takes the spot that hides least. Any other that has no room is left to the tooltip.
    """
    boxes = np.hstack([markers - radius - 1, markers + radius + 1])
    costs, placed, written = np.ones(len(boxes)), {}, set()
    for n, (text, x, y, listed) in enumerate(names):
        if text in written:
            continue
        spots = np.array(SPOTS if listed else SPOTS[:NEAR_SPOTS])
        half = np.array([text_width(text, NAME_SIZE) * (BOLD if listed else 1) / 2, NAME_SIZE * 0.55])
        ways = spots[:, :2] / np.hypot(*spots[:, :2].T)[:, None]
        ends = ways * (radius + 3 + spots[:, 2:])
        middles = ends + spots[:, :2] * half + (x, y)
        lows, highs = middles - half, middles + half
        # A line that runs through another marker or name would seem to be theirs.
        lines = (x, y) + ways[:, None] * (radius + 3 + spots[:, 2:] * _ALONG)[..., None]
        hidden = _overlaps(boxes, lows, highs) @ costs + 1000 * ((lows < 0) | (highs > size)).any(axis=1)
        if listed:
            hidden += sum(_overlaps(boxes, dots, dots) @ costs for dots in lines.swapaxes(0, 1)) * (
                spots[:, 2] > 0
            )
        best = int(hidden.argmin())
        if hidden[best] and not listed:
            continue
        dots = np.hstack([lines[best] - 2, lines[best] + 2])[: len(_ALONG) * (best >= NEAR_SPOTS)]
        boxes = np.vstack([boxes, [*lows[best], *highs[best]], dots])
        costs = np.append(costs, [100] * (1 + len(dots)))
        anchor = ("end", "middle", "start")[spots[best, 0] + 1]
        baseline = middles[best, 1] - y + NAME_SIZE * 0.35
        shapes: list[Shape] = [Disc(0, 0, radius + 1, None, INK, 1.6)] * listed
        shapes += [Path([np.array([ways[best] * radius, ends[best]])], None, INK, 1, False)] * (
            best >= NEAR_SPOTS
        )
        shapes.append(Text(ends[best, 0], baseline, text, NAME_SIZE, anchor, bold=listed, halo=True))
        placed[n] = Group(shapes, x, y)
        written.add(text)
    return placed


def _overlaps(boxes: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    """[spots, boxes]"""
    return np.asarray(((boxes[:, :2] < highs[:, None]) & (boxes[:, 2:] > lows[:, None])).all(axis=2), int)


def _columns(legend: Sequence[Block], left: float, height: float) -> tuple[list[Group], float]:
    """The legend's groups, and its right edge."""
    groups, right, y = [], left - 14, 0.0
    for block in legend:
        for shapes, width, depth in _rows(block):
            if y and y + depth > height:
                left, y = right + 14, 0
            groups.append(Group(shapes, left, y))
            right, y = max(right, left + width), y + depth
        y += 10
    return groups, right


def _rows(block: Block) -> Iterator[tuple[Sequence[Shape], float, float]]:
    """The shapes of each row, with its width and height."""
    for line in wrapped(block.heading, SIZE * BOLD, MAX_TEXT):
        yield [Text(0, 13, line, SIZE, bold=True)], text_width(line, SIZE) * BOLD, LINE + 2
    if block.scale:
        yield block.scale, *SCALE_SIZE
    for symbol, text, _ in block.entries:
        lines = wrapped(text, SIZE, MAX_TEXT) or [""]
        depth = max(LINE + 4, *(2 * shape.radius + 3 if isinstance(shape, Disc) else 0 for shape in symbol))
        texts = [Text(INDENT, depth / 2 + 4 + n * LINE, line, SIZE) for n, line in enumerate(lines)]
        width = INDENT + max(text_width(line, SIZE) for line in lines)
        yield (
            [*(_moved(shape, 12, depth / 2) for shape in symbol), *texts],
            width,
            depth + LINE * len(lines[1:]),
        )


def _moved(shape: Shape, x: float, y: float) -> Shape:
    if isinstance(shape, Path):
        return replace(shape, lines=[line + np.array([x, y]) for line in shape.lines])
    return replace(shape, x=shape.x + x, y=shape.y + y)
