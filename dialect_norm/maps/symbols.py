"""The symbol and the tooltip of each place."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dialect_norm.maps.colours import (
    CATEGORY_PALETTE,
    FAINT_INK,
    INK,
    OTHER,
    PALETTE,
    PAPER,
    natural_order,
    scale_colours,
    to_hex,
)
from dialect_norm.maps.description import Map, Surface
from dialect_norm.maps.layers import Categories, Layer, Shares, Values
from dialect_norm.maps.shapes import Disc, Path, Shape

# After the circle: corners, the first corner's angle in turns, and the radius of every second corner.
_POLYGONS = ((4, 0.125, 1), (3, 0, 1), (4, 0, 1), (3, 0.5, 1), (5, 0, 1), (10, 0, 0.55))
_TOOLTIP_VARIANTS = 12
SIZES = (1, 0.82, 0.66, 0.52)  # of a marker, from the most data to the least


@dataclass(frozen=True)
class Keys:
    """A number for each name in the legend, which gives its colour and shape. Rarer variants share `other`."""

    numbers: dict[str, int]

    @classmethod
    def of(cls, map: Map) -> "Keys":
        categories: list[str] = []
        weights: Counter[str] = Counter()
        for layer in map.layers:
            if isinstance(layer, Categories):
                categories += natural_order(layer.categories)
            elif isinstance(layer, Shares | Surface):
                shares = layer.sampled() if isinstance(layer, Surface) else layer
                known = shares.shares[shares.known]
                # A variant that leads somewhere needs a colour more than one that is thinly everywhere.
                leading = known == known.max(axis=1, keepdims=True, initial=0)
                means = (known + leading).sum(axis=0) / max(1, len(known))
                weights.update(dict(zip(layer.variants, means.tolist(), strict=True)))
        common = {name for name, _ in weights.most_common(len(PALETTE))}
        variants = [name for name in weights if name in common]
        names = categories + variants if isinstance(map.markers, Categories) else variants + categories
        return cls({name: n for n, name in enumerate(dict.fromkeys(names))})

    @property
    def other(self) -> int:
        return len(self.numbers)

    def key(self, name: str) -> int:
        return self.numbers.get(name, self.other)

    def colour(self, key: int) -> str:
        return OTHER if key == self.other else CATEGORY_PALETTE[key % len(CATEGORY_PALETTE)]


def shown(variant: str) -> str:
    """A variant that is nothing at all needs a sign."""
    return variant or "∅"


def no_data(radius: float) -> list[Shape]:
    radius *= 0.6
    cross = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]) * radius * 0.7
    return [Disc(0, 0, radius, PAPER, FAINT_INK), Path(list(cross), stroke=FAINT_INK, closed=False)]


def category_symbol(key: int, keys: Keys, radius: float, stroke: str = INK) -> Shape:
    """Seven shapes and thirty colours tell 210 categories apart."""
    kind = key % (len(_POLYGONS) + 1)
    if kind == 0:
        return Disc(0, 0, radius * 0.9, keys.colour(key), stroke, key=key)
    corners, first, dent = _POLYGONS[kind - 1]
    angles = 2 * np.pi * (first + np.arange(corners) / corners)
    radii = radius * 1.1 * np.where(np.arange(corners) % 2, dent, 1)
    ring = np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)])
    return Path([ring], keys.colour(key), stroke, key=key)


def size_steps(layer: Layer) -> list[int]:
    """The least count for each of the `SIZES`, from among 1, 2, 5, 10 and so on. Without counts there are none."""
    counts = getattr(layer, "counts", None)
    if counts is None or not (counts := counts[layer.known & (counts > 0)]).size:
        return []
    steps = [step * 10**power for power in range(12) for step in (1, 2, 5)]
    # A few places with very much data must not make all the others small.
    steps = [step for step in steps if step <= max(1, np.quantile(counts, 0.85))][::-1]
    return [*steps[: min(len(steps), len(SIZES)) - 1], 0]


def size_classes(layer: Layer) -> np.ndarray:
    """Each place's index into `SIZES`."""
    classes = np.zeros(len(layer.places), int)
    for step in size_steps(layer):
        classes += np.asarray(getattr(layer, "counts", None)) < step
    return classes


def symbols(layer: Layer, keys: Keys, radius: float, stroke: str = INK) -> list[list[Shape]]:
    """A symbol around the origin for each place."""
    known = np.flatnonzero(layer.known).tolist()
    radii = (radius * np.array(SIZES)[size_classes(layer)]).tolist()
    drawn: list[list[Shape]]
    if isinstance(layer, Shares):
        columns = np.array([keys.key(name) for name in layer.variants], dtype=int)
        drawn = [_pie(np.bincount(columns, layer.shares[n]), keys, radii[n], stroke) for n in known]
    elif isinstance(layer, Categories):
        drawn = [[category_symbol(keys.key(layer.categories[n]), keys, radius, stroke)] for n in known]
    elif isinstance(layer, Values):
        low, high = layer.span
        fills = scale_colours((layer.values[known] - low) / (high - low), layer.centre is not None)
        drawn = [[Disc(0, 0, radii[n], fill, stroke)] for n, fill in zip(known, fills, strict=True)]
    else:
        drawn = [[Disc(0, 0, radius, to_hex(layer.rgb[n]), stroke)] for n in known]
    found, missing = dict(zip(known, drawn, strict=True)), no_data(radius)
    return [found.get(n, missing) for n in range(len(layer.places))]


def _pie(shares: np.ndarray, keys: Keys, radius: float, stroke: str) -> list[Shape]:
    present = np.flatnonzero(shares > 0.002).tolist()
    if len(present) == 1:
        return [Disc(0, 0, radius, keys.colour(present[0]), stroke, key=present[0])]
    ends = np.cumsum(shares)
    wedges: list[Shape] = [
        Disc(0, 0, radius, keys.colour(key), turn=(ends[key] - shares[key], ends[key]), key=key)
        for key in present
    ]
    return [*wedges, Disc(0, 0, radius, None, stroke)]


def tooltips(layer: Layer) -> list[str]:
    texts = []
    for n, (place, known) in enumerate(zip(layer.places, layer.known, strict=True)):
        lines = [str(place.name), *(_facts(layer, n) if known else ["no data"])]
        if (
            known
            and isinstance(layer, Shares | Values)
            and layer.counts is not None
            and np.isfinite(layer.counts[n])
        ):
            lines.append(f"{layer.unit.capitalize()}: {layer.counts[n]:,.0f}")
        lines.insert(1 if place.label else len(lines), place.note)  # where a speaker is from comes first
        texts.append("\n".join(filter(None, lines)))
    return texts


def _facts(layer: Layer, n: int) -> list[str]:
    if isinstance(layer, Shares):
        row = layer.shares[n]
        order = [column for column in np.argsort(-row, kind="stable") if row[column] > 0]
        lines = [
            f"{shown(layer.variants[column])}: {row[column]:.1%}" for column in order[:_TOOLTIP_VARIANTS]
        ]
        return lines + [f"and {len(order) - len(lines)} more"] * (len(order) > len(lines))
    if isinstance(layer, Categories):
        return [f"{layer.label}: {layer.categories[n]}".removeprefix(": ")]
    if isinstance(layer, Values):
        return [f"{layer.label}: {number(layer.values[n])}".removeprefix(": ")]
    return value_lines(layer.channels, (layer.rgb if layer.values is None else layer.values)[n])


def value_lines(names: Iterable[str], values: Iterable[float]) -> list[str]:
    return [f"{name}: {number(value)}" for name, value in zip(names, values, strict=False)]


def number(value: float) -> str:
    """Three digits, or all of those before the point."""
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value + 0:.3g}").replace("-", "−")
