"""Dictionaries in tables: the Apertium graph's six columns, TIAD's layouts, and plain word pairs."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import tidy
from dialect_norm.core.progress import notice
from dialect_norm.formats.tables.sheet import Row, Sheet, cell_text, is_comment
from dialect_norm.lexicon.dictionary import Dictionary
from dialect_norm.lexicon.languages import as_code, language_of
from dialect_norm.lexicon.pos import pos_of
from dialect_norm.lexicon.readers.alternatives import alternatives
from dialect_norm.lexicon.readers.layout import Layout, find_layouts, usual_width

Numbered = list[tuple[int, list[str]]]


def clean_graph_table(text: str) -> Dictionary | None:
    """A faultless six-column table of one pair, cut up whole, which is far quicker than row by row."""
    text = text.replace("\r\n", "\n").rstrip("\n")
    cells = text.replace("\n", "\t").split("\t")
    rows = text.count("\n") + 1
    if len(cells) != 6 * rows or cells[2::6].count(cells[2]) < rows or cells[5::6].count(cells[5]) < rows:
        return None
    source, target = as_code(cells[2]), as_code(cells[5])
    if not source or not target or cells[0].startswith('"') or '\n"' in text or '\t"' in text:
        return None
    source_words, target_words = (tidy("\0".join(cells[column::6])) for column in (0, 3))
    left, right = (
        words.replace(" \0", "\0").replace("\0 ", "\0").split("\0") for words in (source_words, target_words)
    )
    if not all(left) or not all(right):
        return None
    source_pos, target_pos = (list(map(pos_of, cells[column::6])) for column in (1, 4))
    return Dictionary(source, target, left, source_pos, right, target_pos)


def table_dictionaries(path: Path, sheets: list[Sheet], are_sentences: bool = False) -> list[Dictionary]:
    """A dictionary for each pair of languages on each sheet. A sheet that holds none is named."""
    found, faults = [], []
    for sheet in sheets:
        try:
            sheet, layouts = find_layouts(path, _tidied(sheet))
        except DialectNormError as error:
            faults.append(error)
            continue
        for layout in layouts:
            found += _dictionaries(path, sheet, layout, are_sentences)
    if not found:
        raise (
            faults[0]
            if faults
            else DialectNormError(f"{path}: has no row with both a word and its translation.")
        )
    for fault in faults:
        notice(f"{fault} It is left out.")
    return found


def table_rows(sheet: Sheet) -> Numbered:
    """The tidied rows with their positions, less blank rows, comments and empty cells at either edge."""
    rows = []
    for position, cells in enumerate(sheet.rows):
        row = [_cell(cells, column) for column in range(len(cells))]
        while row and not row[-1]:
            row.pop()
        if row and not is_comment(row):
            rows.append((position, row))
    while rows and not any(row[0] for _, row in rows):
        rows = [(position, row[1:]) for position, row in rows]
    return rows


def _cell(row: Row, column: int) -> str:
    """A list, as JSON and Parquet have it, holds several translations."""
    cell = row[column]
    if isinstance(cell, list):
        return "; ".join(filter(None, (_cell(cell, n) for n in range(len(cell)))))
    return tidy(cell_text(row, column))


def _tidied(sheet: Sheet) -> Sheet:
    rows = dict(table_rows(sheet))
    return replace(sheet, rows=[rows.get(position, []) for position in range(len(sheet.rows))])


def _dictionaries(path: Path, sheet: Sheet, layout: Layout, are_sentences: bool) -> list[Dictionary]:
    two_columns = usual_width(sheet) == 2 and (sheet.header is None or len(sheet.rows[sheet.header]) <= 2)
    # A table with each row's languages is a program's, and has a row for each translation.
    whole_cells = are_sentences or "target_language" in layout.columns
    pair = layout.languages or ("", "")
    by_pair: dict[tuple[str, str], list[tuple[str, str, str, str]]] = defaultdict(list)
    incomplete = 0
    for position, row in sheet.body():
        if two_columns and len(row) > 2:
            raise DialectNormError(
                f"{path}, {sheet.address(position)}: has {len(row)} cells, and the other rows have 2. "
                "Give each translation a row, and put text that holds the separator in quotes."
            )
        cells = {role: row[column] for role, column in layout.columns.items() if column < len(row)}
        source, target = cells.get("source_language", pair[0]), cells.get("target_language", pair[1])
        left, right = cells.get("source"), cells.get("target")
        if not (left and right and source and target):
            incomplete += bool(row)
            continue
        pos, other = pos_of(cells.get("pos", "")), pos_of(cells.get("target_pos", ""))
        for word in [left] if whole_cells else alternatives(left, right):
            for translation in [right] if whole_cells else alternatives(right, left):
                by_pair[source, target].append((word, pos or other, translation, other or pos))
    if incomplete and by_pair:
        notice(
            f"{sheet.place(path)}: left out the rows that lack a word or its translation ({incomplete:,})."
        )
    return [Dictionary.of(language_of(a), language_of(b), entries) for (a, b), entries in by_pair.items()]
