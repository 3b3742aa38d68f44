"""Entries that were inferred earlier, by us or by another system."""

from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.tables.files import open_sheets
from dialect_norm.formats.tables.sheet import Sheet
from dialect_norm.lexicon.dictionary import Entry
from dialect_norm.lexicon.languages import language_of
from dialect_norm.lexicon.pos import pos_of
from dialect_norm.lexicon.readers.tables import table_rows
from dialect_norm.lexicon.writing import COLUMNS


def read_entries(path: Path, source: str, target: str, encoding: str | None = None) -> list[Entry]:
    """A table as `induce` writes it, or TIAD's four columns without a header. No confidence counts as 1."""
    entries = [e for sheet in open_sheets(path, encoding) for e in _entries(path, sheet, source, target)]
    if not entries:
        raise DialectNormError(f"{path}: has no entries from {source} to {target}.")
    return entries


def _entries(path: Path, sheet: Sheet, source: str, target: str) -> list[Entry]:
    rows, names = table_rows(sheet), list(COLUMNS[:4])
    for number, (_, row) in enumerate(rows):
        if {"source", "target"} <= set(lowered := [cell.lower() for cell in row]):
            rows, names = rows[number + 1 :], lowered
            break
    entries = []
    for position, row in rows:
        cells = dict(zip(names, row, strict=False))
        pair = cells.get("source_language", source), cells.get("target_language", target)
        if tuple(map(language_of, pair)) != (language_of(source), language_of(target)):
            continue
        try:
            confidence = float((cells.get("confidence") or "1").replace(",", "."))
            entries.append(Entry(cells["source"], cells["target"], pos_of(cells.get("pos", "")), confidence))
        except (KeyError, ValueError):
            raise DialectNormError(
                f"{path}, {sheet.address(position)}: is not a word, its translation, a part of speech and a number."
            ) from None
    return entries
