"""Colours that stay apart for colour-blind readers."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from dialect_norm.text.ordering import natural_key

# Okabe and Ito's seven, then three of Paul Tol's muted scheme.
PALETTE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#56b4e9",
    "#cc79a7",
    "#f0e442",
    "#332288",
    "#882255",
    "#999933",
)
# Categories go on with darker and paler ones, so that up to thirty have a colour each.
CATEGORY_PALETTE = (
    *PALETTE,
    *("#99ddcc", "#663300", "#ffbbaa", "#114411", "#bbaaee", "#dd2266", "#aadd55", "#222222", "#9933cc", "#eeddaa"),
    *("#006666", "#ff7f50", "#cce5ff", "#aa1111", "#00d5d5", "#555500", "#ffccee", "#5566ff", "#b38b6d", "#445566"),
)  # fmt: skip
OTHER = "#8c8c8c"
INK, FAINT_INK, PAPER = "#222222", "#666666", "#ffffff"
SEA, ABROAD, LAND, BORDER = "#e6eff5", "#ececea", "#fdfdfb", "#a5a9ad"


def natural_order(names: Iterable[Any]) -> list[str]:
    """The distinct names, with "cluster 2" before "cluster 10"."""
    return sorted({str(name) for name in names if name is not None}, key=natural_key)


def category_colours(names: Iterable[Any]) -> dict[str, str]:
    """The colours that a layer of these categories has, for a plot beside the map."""
    return dict(zip(natural_order(names), cycle(CATEGORY_PALETTE)))


def scale_colours(fractions: np.ndarray, diverging: bool) -> list[str]:
    """Colours for positions from 0 to 1 along a scale."""
    from matplotlib import colormaps

    return [to_hex(rgba[:3]) for rgba in colormaps["RdBu_r" if diverging else "viridis"](fractions)]


def to_hex(rgb: Sequence[float] | np.ndarray) -> str:
    return "#" + "".join(f"{round(255 * min(1, max(0, float(channel)))):02x}" for channel in rgb)


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white."""
    return to_hex([1 - strength * (1 - channel / 255) for channel in bytes.fromhex(colour[1:])])
