"""Hits and counts as tables, for a file or for the terminal."""

from collections.abc import Sequence
from typing import Any

from dialect_norm.core.tables import joined_columns, padded, table_lines
from dialect_norm.search.concordance import Hit
from dialect_norm.search.counts import VariantCount
from dialect_norm.text.context import clock

Table = tuple[list[str], list[list[Any]]]

_FIELDS = ("speaker", "location", "dialect_area", "latitude", "longitude", "start", "end", "file", "id")
_SHORTEST_CONTEXT, _WIDEST_COLUMN = 20, 40  # characters; a longer cell pushes only its own row out of line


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


def hit_lines(hits: Sequence[Hit], width: int) -> list[str]:
    """A concordance. The contexts get the room that the other columns leave of `width`."""
    rows = [
        [hit.dialect, hit.standard, u.speaker, u.location or u.dialect_area, clock(u.start), u.file or u.id]
        for hit in hits
        for u in (hit.utterance,)
    ]
    columns = [padded(column, most=_WIDEST_COLUMN) for column in zip(*rows, strict=True) if any(column)]
    room = max(_SHORTEST_CONTEXT, (width - sum(len(column[0]) + 2 for column in columns) - 2) // 2)
    lefts = (hit.left if len(hit.left) <= room else "…" + hit.left[1 - room :] for hit in hits)
    rights = (hit.right if len(hit.right) <= room else hit.right[: room - 1] + "…" for hit in hits)
    sides = padded(list(lefts), right=True, most=2 * room), padded(list(rights), most=2 * room)
    return joined_columns([sides[0], *columns[:1], sides[1], *columns[1:]])


def count_lines(counts: Sequence[VariantCount], by: str | None) -> list[str]:
    rows = [[by or "", "standard", "variant", "count", "share"]]
    rows += [[c.group or "(unknown)", c.standard, c.variant, f"{c.hits:,}", f"{c.share:.1%}"] for c in counts]
    return table_lines((row[not by :] for row in rows), right=(3, 4) if by else (2, 3))
