"""Rows in aligned columns, for a terminal."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

# These would move the cursor, or turn the rest of the line around.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NOT_ONE_WIDE = re.compile("[^\x00-\u02ff]")


def table_lines(rows: Iterable[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """`right` has the numbers of the columns that are flush right."""
    return joined_columns(padded(column, n in right) for n, column in enumerate(zip(*rows, strict=True)))


def joined_columns(columns: Iterable[Sequence[str]]) -> list[str]:
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def padded(column: Sequence[str | None], right: bool = False, most: int = 1000) -> list[str]:
    """The cells at one width. One that is wider than `most` pushes only its own row out of line."""
    cells = {cell: _CONTROL.sub("\ufffd", cell or "") for cell in set(column)}
    widths = {cell: width_of(text) for cell, text in cells.items()}
    widest = min(most, max(widths.values(), default=0))
    for cell, text in cells.items():
        room = " " * (widest - widths[cell])
        cells[cell] = room + text if right else text + room
    return [cells[cell] for cell in column]


def width_of(text: str) -> int:
    """In the cells of a terminal."""
    return len(text) + sum(map(_extra, _NOT_ONE_WIDE.findall(text)))


@lru_cache(maxsize=1 << 14)
def _extra(character: str) -> int:
    """The terminal cells that a character takes, less one."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return -1
    return int(unicodedata.east_asian_width(character) in "WF")
