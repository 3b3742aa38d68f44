"""Hits and counts as tables, for a file or for the terminal."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import regex

from dialect_norm.search.concordance import Hit
from dialect_norm.search.counts import VariantCount
from dialect_norm.text.context import clock

Table = tuple[list[str], list[list[Any]]]

_FIELDS = ("speaker", "location", "dialect_area", "latitude", "longitude", "start", "end", "file", "id")
_SHORTEST_CONTEXT, _WIDEST_COLUMN = 20, 40  # characters; a longer cell pushes only its own row out of line
# These would move the cursor, or turn the rest of the line around.
_CONTROL = regex.compile(r"[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NOT_ONE_WIDE = regex.compile(r"[^\x00-\u02ff]")


def hit_table(hits: Sequence[Hit]) -> Table:
    """A row for each hit, with every fact about its speaker. Times are in seconds."""
    names = ["left", "dialect", "right", "standard", "variant", *_FIELDS]
    facts = list(dict.fromkeys(name for hit in hits for name in hit.utterance.facts or ()))
    rows = [
        [hit.left, hit.dialect, hit.right, hit.standard, hit.variant]
        + [getattr(hit.utterance, name) for name in _FIELDS]
        + list(map((hit.utterance.facts or {}).get, facts))
        for hit in hits
    ]
    return names + [f"speaker_{name}" if name in names else name for name in facts], rows


def count_table(counts: Sequence[VariantCount], by: str | None) -> Table:
    rows = [[*count[:4], round(count.share, 4)][not by :] for count in counts]
    return [by or "", "standard", "variant", "count", "share"][not by :], rows


def hit_lines(hits: Sequence[Hit], width: int) -> Iterator[str]:
    """A concordance. The contexts get the room that the other columns leave of `width`."""
    rows = [
        [hit.dialect, hit.standard, u.speaker, u.location or u.dialect_area, clock(u.start), u.file or u.id]
        for hit in hits
        for u in (hit.utterance,)
    ]
    columns = [_padded(column) for column in zip(*rows, strict=True) if any(column)]
    room = max(_SHORTEST_CONTEXT, (width - sum(len(column[0]) + 2 for column in columns) - 2) // 2)
    lefts = (hit.left if len(hit.left) <= room else "…" + hit.left[1 - room :] for hit in hits)
    rights = (hit.right if len(hit.right) <= room else hit.right[: room - 1] + "…" for hit in hits)
    sides = _padded(list(lefts), right=True, most=2 * room), _padded(list(rights), most=2 * room)
    return _lines([sides[0], *columns[:1], sides[1], *columns[1:]])


def count_lines(counts: Sequence[VariantCount], by: str | None) -> Iterator[str]:
    rows = [[by or "", "standard", "variant", "count", "share"]]
    rows += [[c.group or "(unknown)", c.standard, c.variant, f"{c.hits:,}", f"{c.share:.1%}"] for c in counts]
    columns = [_padded(column, right=n > 2) for n, column in enumerate(zip(*rows, strict=True))]
    return _lines(columns[not by :])


def _lines(columns: Sequence[Sequence[str]]) -> Iterator[str]:
    return ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))


def _padded(column: Sequence[str | None], right: bool = False, most: int = _WIDEST_COLUMN) -> list[str]:
    cells = {cell: _CONTROL.sub("\ufffd", cell or "") for cell in set(column)}
    widths = {cell: len(text) + sum(map(_extra, _NOT_ONE_WIDE.findall(text))) for cell, text in cells.items()}
    widest = min(most, max(widths.values(), default=0))
    for cell, text in cells.items():
        room = " " * (widest - widths[cell])
        cells[cell] = room + text if right else text + room
    return [cells[cell] for cell in column]


@lru_cache(maxsize=1 << 14)
def _extra(character: str) -> int:
    """The terminal cells that a character takes, less one."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return -1
    return int(unicodedata.east_asian_width(character) in "WF")
