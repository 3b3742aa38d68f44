"""What a legend says: blocks for each layer's colours, for the markers' sizes, and for a surface's shades."""

from collections.abc import Iterator

import numpy as np

from dialect_norm.maps.areas import BANDS
from dialect_norm.maps.colours import FAINT_INK, INK, PAPER, natural_order, scale_colours, tint
from dialect_norm.maps.description import Map, Surface
from dialect_norm.maps.layers import Categories, Colours, Layer, Shares, Values
from dialect_norm.maps.shapes import SCALE_SIZE, Block, Disc, Entry, Path, Shape, Text, rectangle
from dialect_norm.maps.symbols import (
    SIZES,
    Keys,
    category_symbol,
    no_data,
    number,
    shown,
    size_classes,
    size_steps,
)

SIZE = 12
_BAR_STEPS, _BAR_INSET = 50, 12
_CHANNELS = {"redder": "#ff0000", "greener": "#00ff00", "bluer": "#0000ff"}


def legend(map: Map, keys: Keys, radius: float = 9) -> list[Block]:
    """`radius` is that of the map's largest marker."""
    blocks = []
    # A surface under its own pies needs no second list of the same variants.
    repeated = isinstance(map.under, Surface) and list(map.under.variants) == list(
        getattr(map.markers, "variants", ())
    )
    for layer in map.layers:
        under = layer is not map.markers
        entries = list(_entries(layer, keys, 4 if under else 7))
        if not isinstance(layer, Surface) and not layer.known.all():
            entries.append(Entry(no_data(6 if under else 9), "no data"))
        if not (under and repeated):
            heading = layer.label or ("Atlas" if under and not isinstance(layer, Surface) else "")
            blocks.append(Block(heading, entries, _colour_bar(layer) if isinstance(layer, Values) else ()))
        if isinstance(layer, Surface):
            shades = [
                Entry([_swatch(tint(INK, strength * 0.8))], words) for _, strength, words in BANDS[::-1]
            ]
            blocks.append(Block("Likeliest variant", shades))
        elif not under and isinstance(layer, Shares | Values) and size_steps(layer):
            blocks.append(Block(layer.unit.capitalize(), list(_sizes(layer, radius)), to_scale=True))
    return blocks


def _entries(layer: Layer | Surface, keys: Keys, radius: float) -> Iterator[Entry]:
    if isinstance(layer, Shares | Surface):
        for key, name in sorted({keys.key(name): name for name in layer.variants}.items()):
            colour = keys.colour(key)
            disc = Disc(0, 0, radius, colour, INK if radius > 4 else PAPER)
            symbol = _swatch(tint(colour, BANDS[-1][1])) if isinstance(layer, Surface) else disc
            text = "∅ (nothing)" if shown(name) == "∅" else name
            yield Entry([symbol], "other" if key == keys.other else text, key)
    elif isinstance(layer, Categories):
        for name in natural_order(layer.categories):
            yield Entry([category_symbol(keys.key(name), keys, radius)], shown(name), keys.key(name))
    elif isinstance(layer, Colours):
        for channel, (shade, colour) in zip(layer.channels, _CHANNELS.items(), strict=False):
            text = channel if layer.values is None else f"{shade}: higher {channel}"
            yield Entry([Disc(0, 0, radius, colour, INK)], text)


def _sizes(layer: Shares | Values, radius: float) -> Iterator[Entry]:
    """The sizes that occur, each with the range of its counts."""
    classes, counts = size_classes(layer)[layer.known], layer.counts[layer.known]
    for size in np.unique(classes[np.isfinite(counts)]).tolist():
        ends = dict.fromkeys(number(end(counts[classes == size])) for end in (np.nanmin, np.nanmax))
        yield Entry([Disc(0, 0, radius * SIZES[size], PAPER, INK)], " to ".join(ends))


def _colour_bar(layer: Values) -> list[Shape]:
    from matplotlib.ticker import MaxNLocator

    low, high = layer.span
    length = SCALE_SIZE[0] - 2 * _BAR_INSET
    step = length / _BAR_STEPS
    colours = scale_colours(np.linspace(0, 1, _BAR_STEPS), layer.centre is not None)
    # Each step runs on under the next, or hairlines would show between them.
    shapes: list[Shape] = [
        Path([rectangle(_BAR_INSET + n * step, 2, length - n * step, 12)], colour)
        for n, colour in enumerate(colours)
    ]
    shapes.append(Path([rectangle(_BAR_INSET, 2, length, 12)], stroke=FAINT_INK))
    digits = max(len(number(end)) for end in (low, high))
    for tick in MaxNLocator(4 if digits <= 5 else 2, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high):
        along = (tick - low) / (high - low)
        if -1e-4 <= along <= 1 + 1e-4:
            x, text = _BAR_INSET + along * length, f"{round(tick, 12) + 0:,g}".replace("-", "−")
            anchor = "middle" if len(text) < 4 or 0.1 < along < 0.9 else "start" if along < 0.5 else "end"
            shapes.append(Path([np.array([(x, 14), (x, 18)])], stroke=INK, closed=False))
            shapes.append(Text(x + {"middle": 0, "start": -10, "end": 10}[anchor], 31, text, SIZE, anchor))
    return shapes


def _swatch(colour: str) -> Path:
    return Path([rectangle(-7, -7, 14, 14)], colour, FAINT_INK)
