"""The legend: a block for each layer, in as many columns as the frame's height asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dialect_norm.maps.areas import BANDS
from dialect_norm.maps.colours import FAINT_INK, INK, PAPER, natural_order, scale_colours, tint
from dialect_norm.maps.description import Map, Surface
from dialect_norm.maps.layers import Categories, Colours, Layer, Shares, Values
from dialect_norm.maps.shapes import Disc, Group, Path, Shape, Text, rectangle, text_width, wrapped
from dialect_norm.maps.symbols import Keys, category_symbol, no_data, shown

SIZE, LINE, INDENT, MAX_TEXT = 12, 16, 16, 220
_BAR_HEIGHT, _BAR_STEPS = 150, 50


@dataclass(frozen=True)
class _Row:
    shapes: Sequence[Shape]
    height: float
    picks: int | None = None


def legend(map: Map, keys: Keys, left: float, top: float, height: float) -> tuple[list[Group], float]:
    """The legend's groups, and its right edge."""
    rows: list[_Row] = []
    # A surface under its own pies needs no second list of the same variants.
    repeated = isinstance(map.under, Surface) and list(map.under.variants) == list(
        getattr(map.markers, "variants", ())
    )
    for layer in map.layers:
        under = layer is not map.markers
        if not (under and repeated):
            rows += _heading(layer.label or ("Atlas" if under and not isinstance(layer, Surface) else ""))
            rows += _entries(layer, keys, 4 if under else 7)
        if isinstance(layer, Surface):
            rows += [*[_Row([], 10)] * (not repeated), *_heading("Likeliest variant")]
            rows += [
                _entry([_swatch(tint(INK, strength * 0.8))], words) for _, strength, words in BANDS[::-1]
            ]
        elif any(place.located and not known for place, known in zip(layer.places, layer.known, strict=True)):
            rows.append(_entry(no_data(6 if under else 9), "no data"))
        rows.append(_Row([], 10))
    groups, right, y = [], left, 0.0
    for row in rows:
        if y and row.shapes and y + row.height > height:
            left, y = right + 14, 0
        groups.append(Group(row.shapes, left + 8, top + y + 9, picks=row.picks))
        texts = [shape for shape in row.shapes if isinstance(shape, Text)]
        ends = [text.x + text_width(text.text, SIZE) * (1.13 if text.bold else 1) for text in texts]
        right, y = max(right, left + 8 + max(ends, default=0)), y + row.height
    return [group for group in groups if group.shapes], right


def _entries(layer: Layer | Surface, keys: Keys, radius: float) -> Iterator[_Row]:
    if isinstance(layer, Shares | Surface):
        for key, name in sorted({keys.key(name): name for name in layer.variants}.items()):
            colour = keys.colour(key)
            disc = Disc(0, 0, radius, colour, INK if radius > 4 else PAPER)
            symbol = _swatch(tint(colour, BANDS[-1][1])) if isinstance(layer, Surface) else disc
            yield replace(_entry([symbol], "other" if key == keys.other else shown(name)), picks=key)
    elif isinstance(layer, Categories):
        for name in natural_order(layer.categories):
            key = keys.key(name)
            yield replace(_entry([category_symbol(key, keys, radius)], shown(name)), picks=key)
    elif isinstance(layer, Colours):
        for channel, colour in zip(layer.channels, ("#ff0000", "#00ff00", "#0000ff"), strict=False):
            yield _entry([Disc(0, 0, radius, colour, INK)], channel)
    else:
        yield _colour_bar(layer)


def _colour_bar(layer: Values) -> _Row:
    from matplotlib.ticker import MaxNLocator

    low, high = layer.span
    step = _BAR_HEIGHT / _BAR_STEPS
    colours = scale_colours(np.linspace(1, 0, _BAR_STEPS), layer.centre is not None)
    # Each step runs on under the next, or hairlines would show between them.
    shapes: list[Shape] = [
        Path([rectangle(-7, n * step, 14, _BAR_HEIGHT - n * step)], colour)
        for n, colour in enumerate(colours)
    ]
    shapes.append(Path([rectangle(-7, 0, 14, _BAR_HEIGHT)], stroke=FAINT_INK))
    for tick in MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high):
        y = _BAR_HEIGHT * (high - tick) / (high - low)
        if -0.01 <= y <= _BAR_HEIGHT + 0.01:
            shapes.append(Path([np.array([(7, y), (11, y)])], stroke=INK, closed=False))
            shapes.append(Text(INDENT, y + 4, f"{round(tick, 12) + 0:g}".replace("-", "−"), SIZE))
    return _Row(shapes, _BAR_HEIGHT + 22)


def _heading(label: str) -> list[_Row]:
    lines = wrapped(label, SIZE, MAX_TEXT * 0.8)
    texts = [Text(-8, 4 + n * LINE, line, SIZE, bold=True) for n, line in enumerate(lines)]
    return [_Row(texts, LINE * len(lines) + 6)] if lines else []


def _entry(symbol: Sequence[Shape], name: str) -> _Row:
    lines = wrapped(name, SIZE, MAX_TEXT) or [""]
    texts = [Text(INDENT, 4 + n * LINE, line, SIZE) for n, line in enumerate(lines)]
    return _Row([*symbol, *texts], LINE * len(lines) + 4)


def _swatch(colour: str) -> Path:
    return Path([rectangle(-7, -7, 14, 14)], colour, FAINT_INK)
