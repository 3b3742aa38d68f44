"""The few shapes that a picture is made of. Units are pixels, with y downwards."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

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
    place: str = ""  # the name by which a chart or a list points at it


class Entry(NamedTuple):
    """A line of a legend: a symbol around the origin, and its meaning."""

    symbol: Sequence[Shape]
    text: str
    key: int | None = None  # of the shapes that a click on it picks out


@dataclass(frozen=True)
class Block:
    """A part of a legend. A `scale` is drawn whole, with its own numbers, in a box of `SCALE_SIZE`."""

    heading: str
    entries: Sequence[Entry] = ()
    scale: Sequence[Shape] = ()
    to_scale: bool = False  # its symbols are as large as the markers, and shrink with them


SCALE_SIZE = 190, 36


class Name(NamedTuple):
    """What is to be written beside the marker at this point."""

    text: str
    x: float
    y: float
    listed: bool = False  # it is written however little room there is


@dataclass(frozen=True)
class Margins:
    """What stands around a map or a chart. A page and a picture file each lay it out in their own way."""

    title: str
    legend: Sequence[Block] = ()
    notes: Sequence[str] = ()


@dataclass(eq=False)
class Scene:
    """What lies in a map's frame, from the bottom up."""

    margins: Margins
    width: float
    height: float
    background: str
    abroad: list[Path]
    land: Path  # the countries that have data; `areas` are clipped to it
    credit: str
    areas: list[Group] = field(default_factory=list)
    lines: list[Path] = field(default_factory=list)
    markers: list[Group] = field(default_factory=list)
    radius: float = 0  # of the largest marker
    names: list[Name] = field(default_factory=list)
    crowded: bool = False  # only the listed names are written, until a reader zooms in
    scale_bar: list[Shape] = field(default_factory=list)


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
