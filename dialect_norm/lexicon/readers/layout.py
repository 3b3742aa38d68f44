"""What each column of a dictionary's table holds, and which languages it has."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.names import is_known
from dialect_norm.formats.tables.columns import choose_pair, column_sample, is_id_name, unclear_pair
from dialect_norm.formats.tables.header import HEADER_ROWS, check_rows_above
from dialect_norm.formats.tables.sheet import Sheet, filled_cells
from dialect_norm.lexicon.languages import as_code, code_of_name, is_major, pair_in, pair_in_name
from dialect_norm.lexicon.pos import known_pos

Pair = tuple[str, str]

SIDES = ("source", "target")
GRAPH = ("source", "pos", "source_language", "target", "target_pos", "target_language")
_HEADINGS = {
    "source": "source sourceword word word1 headword lemma term entry lexeme from src writtenrepa "
    "sourcewrittenrepresentation",
    "target": "target targetword translation translations equivalent equivalents word2 to tgt trg writtenrepb "
    "targetwrittenrepresentation",
    "pos": "pos pos1 partofspeech sourcepos wordclass",
    "target_pos": "targetpos pos2",
    "source_language": "sourcelanguage sourcelang language1 lang1 language lang",
    "target_language": "targetlanguage targetlang language2 lang2",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_AGAIN = {"source": "target", "pos": "target_pos", "source_language": "target_language"}


class UnknownLanguages(DialectNormError):
    """Neither the file's name nor its content says which languages it holds."""

    def __init__(self, path: Path, place: str = "") -> None:
        super().__init__(
            f"{place or path}: does not say which languages it holds. Put their two codes in its name, as in "
            f"spa-fra{path.suffix}, or in a table's first row."
        )


@dataclass
class Layout:
    columns: dict[str, int]  # by role, as in GRAPH
    languages: Pair | None  # where no columns give them row by row


def find_layouts(path: Path, sheet: Sheet) -> tuple[Sheet, list[Layout]]:
    """The sheet with its real header, and a layout for each two of its languages. Its cells are tidy text."""
    titled = pair_in(sheet.title) if re.search(r"[-_ ]", sheet.title) else None
    named = titled or pair_in_name(path)
    if not usual_width(sheet):
        if not named:
            raise UnknownLanguages(path, sheet.place(path))
        raise DialectNormError(
            f"{sheet.place(path)}: has one column. Part a word and its translation by a tab or comma."
        )
    sheet = replace(sheet, header=_find_header(sheet, named))
    check_rows_above(path, sheet)
    rows = [row for _, row in sheet.body() if row]
    if sheet.header is None and 2 * sum(map(_is_graph_row, rows[:200])) > len(rows[:200]):
        return sheet, [Layout({role: column for column, role in enumerate(GRAPH)}, None)]
    samples = [column_sample(rows[:5000], column) for column in range(sheet.width)]
    columns = _named_columns(sheet.names)
    languages = {n: code for n, code in _languages(sheet.names, named).items() if _has_words(samples[n])}
    # "ID" and "No" are also Indonesian and Norwegian.
    languages = _distinct({n: c for n, c in languages.items() if not is_id_name(sheet.names[n])}) or languages
    if _distinct(languages) and not set(SIDES) <= set(columns):
        pairs = combinations(languages.items(), 2)
        return sheet, [
            Layout(columns | {"source": a, "target": b}, (x, y)) for (a, x), (b, y) in pairs if x != y
        ]
    free = [n for n in range(1, sheet.width) if n not in columns.values()]
    tags = [n for n in free if 2 * sum(map(bool, map(known_pos, samples[n]))) > len(samples[n])]
    if "pos" not in columns and sheet.width > 2:
        columns = dict(zip(("pos", "target_pos"), tags, strict=False)) | columns
    sides = [columns.get(side) for side in SIDES]
    for column, code in languages.items() if named else ():
        if named and code in named and None in sides:
            # In "word,Spanish", the word is of the other language, whichever way the file's name runs.
            other = next((side for side in sides if side is not None), None)
            sides = [column, other] if code == named[0] else [other, column]
    chosen = choose_pair(path, sheet, sides, SIDES, columns.values())
    if max(chosen) >= sheet.width or (rows and not all(_has_words(samples[n]) for n in chosen)):
        raise unclear_pair(path, sheet, SIDES)
    if sheet.header is None and sheet.width > 2 and _has_codes(samples):
        raise unclear_pair(path, sheet, SIDES)
    if not named and not {"source_language", "target_language"} <= set(columns):
        raise UnknownLanguages(path, sheet.place(path))
    return sheet, [Layout(columns | dict(zip(SIDES, chosen, strict=True)), named)]


def usual_width(sheet: Sheet) -> int:
    widths = Counter(len(row) for row in sheet.rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], -width), default=0)


def _find_header(sheet: Sheet, named: Pair | None) -> int | None:
    """Any word may be an entry, so only a title may stand above the header, and no row like it."""
    if not sheet.first_number:  # Its format names the columns.
        return sheet.header
    full = [n for n, row in enumerate(sheet.rows[:HEADER_ROWS]) if len(filled_cells(row)) > 1]
    for count, position in enumerate(full[:6]):
        row = sheet.rows[position]
        is_widest = all(len(sheet.rows[n]) < len(row) for n in full[:count])
        if is_widest or not sheet.rows[position - 1]:
            below = [sheet.rows[n] for n in full[count + 1 :]]
            if _is_header(row, below, named, is_widest):
                return position
    return None


def _is_header(row: Sequence[str], below: Sequence[Sequence[str]], named: Pair | None, is_top: bool) -> bool:
    if _is_graph_row(row):
        return False
    roles = [role for role in map(_role, row) if role]
    # Columns of codes are each row's languages.
    own = [cell if not below or [cell] != list(below[0][n : n + 1]) else "" for n, cell in enumerate(row)]
    languages = set(_languages(own, named).values())
    spelled_out = {code for cell in own if len(cell) > 3 and (code := code_of_name(cell))}
    if len(set(roles)) > 1 or (len(roles) > 1 and len(row) > 2):
        return True
    if len(spelled_out) > 1 and any(map(is_major, spelled_out)):
        return True
    if named and set(named) <= languages:
        return True
    if not is_top:
        return False
    over_ids = any(
        is_id_name(cell) and below and not _has_words(column_sample(below, n)) for n, cell in enumerate(row)
    )
    cells = filled_cells(row)
    are_names = (
        all(map(is_known, cells))
        and min(map(len, cells)) > 3
        and cells[0][:4].lower() != cells[1][:4].lower()
    )
    is_mixed = bool(roles and named and spelled_out & set(named))
    return over_ids or are_names or is_mixed or (len(languages) > 1 and not named)


def _named_columns(names: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, role in enumerate(map(_role, names)):
        # The second `word`, `pos` or `language` is the target's.
        columns.setdefault(_AGAIN.get(role, role) if role in columns else role, column)
    columns.pop("", None)
    return columns


def _languages(names: Sequence[str], named: Pair | None) -> dict[int, str]:
    """The columns that are named after a language. A small one counts only if no two others do."""
    found = {
        n: code
        for n, name in enumerate(names)
        if name and not _role(name) and (code := as_code(name) or code_of_name(name))
    }
    return (
        _distinct({n: code for n, code in found.items() if is_major(code) or code in (named or ())}) or found
    )


def _distinct(languages: dict[int, str]) -> dict[int, str]:
    return languages if len(set(languages.values())) > 1 else {}


def _role(heading: str) -> str:
    return _ROLES.get(re.sub(r"[\W_]", "", heading.lower()), "")


def _has_words(sample: Sequence[str]) -> bool:
    """As against numbers and codes such as `e12`."""
    return 2 * sum(" " in cell or not any(map(str.isdigit, cell)) for cell in sample) > len(sample)


def _has_codes(samples: Sequence[Sequence[str]]) -> bool:
    """Whether a column is one language's code throughout, which leaves open whose words it speaks of."""
    constants = (sample[0] for sample in samples if len(sample) > 3 and len(set(sample)) == 1)
    return any(len(cell) < 4 and as_code(cell) and not known_pos(cell) for cell in constants)


def _is_graph_row(row: Sequence[str]) -> bool:
    return len(row) >= 6 and bool(as_code(row[2]) and as_code(row[5])) and not any(map(_role, row[1::3]))
