"""Dictionaries in tables: the Apertium graph's six columns, TIAD's layouts, and plain word pairs."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import tidy
from dialect_norm.formats.tables.files import read_table
from dialect_norm.formats.tables.sheet import HEADER_ROWS, Sheet, cell_text
from dialect_norm.lexicon.dictionary import Dictionary
from dialect_norm.lexicon.languages import as_code, code_of_name, language_of, pair_in_name
from dialect_norm.lexicon.pos import known_pos, pos_of

Layout = dict[str, int]  # the column of each role
Numbered = list[tuple[int, list[str]]]

SIDES = ("source", "target")
GRAPH = ("source", "pos", "source_language", "target", "target_pos", "target_language")
_HEADINGS = {
    "source": "source sourceword word word1 headword lemma src writtenrepa sourcewrittenrepresentation",
    "target": "target targetword translation word2 tgt trg writtenrepb targetwrittenrepresentation",
    "pos": "pos pos1 partofspeech sourcepos wordclass",
    "target_pos": "targetpos pos2",
    "source_language": "sourcelanguage sourcelang language1 lang1 language lang",
    "target_language": "targetlanguage targetlang language2 lang2",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}


class UnknownLanguages(DialectNormError):
    """Neither the file's name nor its content says which languages it holds."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path}: does not say which languages it holds. Put their codes in its name, as in "
            f"spa-fra{path.suffix}, or in a table's first row."
        )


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


def read_table_dictionaries(path: Path, encoding: str | None) -> tuple[list[Dictionary], int]:
    """A dictionary for each pair of languages in the table, and the number of rows that lack a word."""
    sheet = read_table(path, encoding)
    rows = table_rows(sheet)
    layout, pair, start = _find_layout(rows, path)
    two_columns = _usual_width(rows) == 2 and (not start or len(rows[start - 1][1]) <= 2)
    by_pair: dict[tuple[str, str], list[tuple[str, str, str, str]]] = defaultdict(list)
    incomplete = 0
    for position, row in rows[start:]:
        if two_columns and len(row) > 2:
            raise DialectNormError(
                f"{path}, {sheet.address(position)}: has {len(row)} cells, and the other rows have 2. "
                "Give each translation a row, and put text that holds the separator in quotes."
            )
        cells = {role: row[column] for role, column in layout.items() if column < len(row)}
        source, target = cells.get("source_language", pair[0]), cells.get("target_language", pair[1])
        if not (cells.get("source") and cells.get("target") and source and target):
            incomplete += 1
        elif not start or row != rows[start - 1][1]:  # Joined tables repeat their header.
            pos, other = pos_of(cells.get("pos", "")), pos_of(cells.get("target_pos", ""))
            by_pair[source, target].append((cells["source"], pos or other, cells["target"], other or pos))
    found = [Dictionary.of(language_of(a), language_of(b), entries) for (a, b), entries in by_pair.items()]
    return found, incomplete


def table_rows(sheet: Sheet) -> Numbered:
    """The tidied rows with their positions, less blank rows, comments and empty cells at either edge."""
    rows = []
    for position, cells in enumerate(sheet.rows):
        row = [tidy(cell_text(cells, column)) for column in range(len(cells))]
        while row and not row[-1]:
            row.pop()
        if row and not row[0].startswith("# "):
            rows.append((position, row))
    while rows and not any(row[0] for _, row in rows):
        rows = [(position, row[1:]) for position, row in rows]
    return rows


def _usual_width(rows: Numbered) -> int:
    widths = Counter(len(row) for _, row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], -width), default=0)


def _find_layout(rows: Numbered, path: Path) -> tuple[Layout, tuple[str, str], int]:
    """The columns, the languages that no column gives, and the first row of entries."""
    named, width = pair_in_name(path), _usual_width(rows)
    if not width:
        if not named:
            raise UnknownLanguages(path)
        raise DialectNormError(f"{path}: has one column. Part a word and its translation by a tab or comma.")
    start = next(number for number, (_, row) in enumerate(rows) if len(row) > 1)
    for number, (_, row) in enumerate(rows[:HEADER_ROWS]):
        layout, pair = _header(row, named, first=number == start)
        # Two columns of codes are each row's languages, and no header.
        others = [other for _, other in rows[max(0, number - 1) : number + 2] if other is not row]
        repeated = any(all(other[c : c + 1] == [row[c]] for c in layout.values()) for other in others)
        if "source" in layout and "target" in layout and not repeated:
            start = number + 1
            break
    else:
        sample = [row for _, row in rows[start : start + 200] if len(row) == width]
        layout, pair = _by_content(sample), named
        constant = len(sample) > 3 and any(len({row[layout[role]] for row in sample}) == 1 for role in SIDES)
        if constant or sum(map(bool, map(_role, sample[0]))) > 1:
            raise DialectNormError(
                f"{path}: it is unclear which columns hold the words. Head them source and target."
            )
    if not pair and not {"source_language", "target_language"} <= set(layout):
        raise UnknownLanguages(path)
    return layout, pair or ("", ""), start


def _header(
    row: Sequence[str], named: tuple[str, str] | None, first: bool
) -> tuple[Layout, tuple[str, str] | None]:
    """What the row says if it is the header. Many short words are also codes, so the file's name has a say."""
    layout: Layout = {}
    for column, cell in enumerate(row):
        role = _role(cell)
        # The second `word`, `pos` or `language` is the target's.
        again = {"source": "target", "pos": "target_pos", "source_language": "target_language"}
        layout.setdefault(again.get(role, role) if role in layout else role, column)
    layout.pop("", None)
    if "source" in layout and "target" in layout:
        return layout, named
    cells = {column: cell for column, cell in enumerate(row) if column not in layout.values()}
    codes = {
        c: code for c, cell in cells.items() if (code := as_code(cell) or (first and code_of_name(cell)))
    }
    if (
        len(set(codes.values())) == len(codes) == 2
        and (set(codes.values()) == set(named) if named else first)
        and not _is_graph_row(row)
    ):
        (source, a), (target, b) = codes.items()
        return layout | {"source": source, "target": target}, (a, b)
    return {}, None


def _role(heading: str) -> str:
    return _ROLES.get(re.sub(r"[\W_]", "", heading.lower()), "")


def _is_graph_row(row: Sequence[str]) -> bool:
    return len(row) >= 6 and bool(as_code(row[2]) and as_code(row[5]))


def _by_content(rows: list[list[str]]) -> Layout:
    """The layout of a table without a header."""
    if 2 * sum(map(_is_graph_row, rows)) > len(rows):
        return {role: column for column, role in enumerate(GRAPH)}
    columns = list(zip(*rows, strict=True))
    tags = [c for c in range(1, len(columns)) if 2 * sum(map(bool, map(known_pos, columns[c]))) > len(rows)]
    # TIAD's translation sets have the addresses of entries and senses between the two words.
    words = [c for c in range(1, len(columns)) if c not in tags and not columns[c][0].startswith("http")]
    if not words:
        return {"source": 0, "target": 1}
    return {"source": 0, "target": words[0]} | dict(zip(("pos", "target_pos"), tags, strict=False))
