"""The few shapes that a picture is made of. Units are pixels, with y downwards."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dialect_norm.maps.colours import INK


@dataclass(frozen=True, eq=False)
class Path:
    """Lines or rings. A hole runs the other way than the ring around it."""

    lines: Sequence[np.ndarray]
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.6
    closed: bool = True
    key: int | None = None  # the legend's entry that this belongs to


@dataclass(frozen=True)
class Disc:
    """A circle, or the wedge of it between two fractions of a turn, clockwise from the top."""

    x: float
    y: float
    radius: float
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.6
    turn: tuple[float, float] | None = None
    key: int | None = None


@dataclass(frozen=True)
class Text:
    x: float
    y: float  # of the baseline
    text: str
    size: float = 12
    anchor: str = "start"  # or "middle" or "end"
    colour: str = INK
    bold: bool = False
    halo: bool = False


Shape = Path | Disc | Text


@dataclass(frozen=True)
class Group:
    """Shapes around an origin, such as one marker."""

    shapes: Sequence[Shape]
    x: float = 0
    y: float = 0
    tooltip: str = ""
    picks: int | None = None  # the key that a click on it picks out


@dataclass
class Scene:
    """A finished picture, from the bottom up. What lies in the frame counts from the frame's corner."""

    title: str
    width: float
    height: float
    frame: tuple[float, float, float, float]  # left, top, width, height
    background: str
    abroad: list[Path]
    land: Path  # the countries that have data; `areas` are clipped to it
    areas: list[Group] = field(default_factory=list)
    lines: list[Path] = field(default_factory=list)
    markers: list[Group] = field(default_factory=list)
    scale_bar: list[Shape] = field(default_factory=list)
    margins: list[Group] = field(default_factory=list)  # the title, the legend and the caption


def rectangle(x: float, y: float, width: float, height: float) -> np.ndarray:
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def text_width(text: str, size: float) -> float:
    """A generous estimate, because the reader's font is not known."""
    return size * sum(map(_letter_width, text))


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Lines that fit the width. A word that is wider than a line is broken."""
    lines = []
    for paragraph in text.splitlines():
        line, used = "", 0.0
        for word in paragraph.split():
            if line and used + text_width(word, size) > width:
                lines.append(line.rstrip())
                line, used = "", 0.0
            for letter in word + " ":
                if used > width and letter != " ":
                    lines.append(line)
                    line, used = "", 0.0
                line, used = line + letter, used + text_width(letter, size)
        lines.append(line.rstrip())
    return lines


def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if letter in "mwMW%@æÆœ" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.38 if letter in " iljtfr.,:;'()|!-" else 0.75 if letter.isupper() else 0.65
