"""A user's word list and character table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold, tidy
from dialect_norm.core.progress import notice
from dialect_norm.formats.names import SPEECH, Role, role_of
from dialect_norm.formats.review_sheet.answers import answered_words
from dialect_norm.formats.review_sheet.sheet import is_review_sheet
from dialect_norm.formats.tables.columns import are_alike, choose_pair, is_id_name
from dialect_norm.formats.tables.files import open_sheets, pick_sheets
from dialect_norm.formats.tables.header import HEADER_ROWS
from dialect_norm.formats.tables.sheet import Sheet, cell_text, filled_cells, is_comment

_SIDES = (
    {
        "from",
        "old",
        "find",
        "search",
        "before",
        "yours",
        "character",
        "characters",
        "letter",
        "symbol",
        "von",
    },
    {"to", "new", "replace", "replacement", "after", "model", "output", "nach"},
)


def read_word_list(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Dialect forms with their standard forms: two columns in that order, unless a header says which."""
    sheets = open_sheets(path, encoding)
    if any(map(is_review_sheet, sheets)):
        return answered_words(path, pick_sheets(path, sheets, is_review_sheet))
    return _read_pairs(path, sheets, "dialect form", "standard form", ("dialect", "standard"))


def read_character_table(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Characters with what the model is to read for each. An empty second cell drops the character."""
    sheets = open_sheets(path, encoding)
    return _read_pairs(path, sheets, "character", "replacement", ("from", "to"), allow_empty=True)


def _read_pairs(
    path: Path,
    sheets: Sequence[Sheet],
    key: str,
    value: str,
    headings: tuple[str, str],
    allow_empty: bool = False,
) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for sheet in pick_sheets(path, list(map(_with_header, sheets)), _holds_pairs):
        first, second = choose_pair(path, sheet, _named_sides(sheet.names), headings)
        if first >= sheet.width or (second >= sheet.width and not allow_empty):
            if sheet.header is not None and sheet.width > 1 and not sheet.records(path):
                continue
            raise DialectNormError(
                f"{sheet.place(path)}: has one column. Put a tab or a comma between a {key} and its {value}."
            )
        start = 0 if allow_empty else _below_title(path, sheet)
        for position, row in sheet.body():
            if position < start or not filled_cells(row) or is_comment(row):
                continue
            source, target = tidy(cell_text(row, first)), tidy(cell_text(row, second))
            place = f"{path}, {sheet.address(position)}"
            if not source or (not target and (not allow_empty or len(source.split()) > 1)):
                raise DialectNormError(
                    f"{place}: needs a {key} and its {value}, with a tab or a comma between them."
                )
            if pairs.setdefault(source, target) != target:
                raise DialectNormError(
                    f'{place}: "{source}" already has the {value} "{pairs[source]}". Keep one of the two.'
                )
    return pairs


def _with_header(sheet: Sheet) -> Sheet:
    """`from` and `to` are words too, so they are a header only together, and above all pairs."""
    for position, row in enumerate(sheet.rows[:HEADER_ROWS] if sheet.header is None else ()):
        cells = list(map(fold, filled_cells(row)))
        if len(cells) > 1 and not is_comment(row):
            is_header = None not in _named_sides(cells) or (len(cells) > 2 and is_id_name(cells[0]))
            return replace(sheet, header=position) if is_header else sheet
    return sheet


def _below_title(path: Path, sheet: Sheet) -> int:
    """The first row of a list without a header, past any lone cells that a blank row sets off."""
    widths = [len(filled_cells(row)) * (not is_comment(row)) for row in sheet.rows[:6]]
    first = next((position for position, width in enumerate(widths) if width > 1), 0)
    if sheet.header is not None or not any(widths[:first]) or widths[first - 1]:
        return 0
    notice(f"{path}, {sheet.address(first)}: is the first pair. The rows above it are taken for a title.")
    return first


def _named_sides(names: Sequence[str]) -> list[int | None]:
    roles = [None if is_id_name(name) else role_of(name) for name in names]
    sides = []
    for words, own_roles in zip(_SIDES, (SPEECH, [Role.STANDARD]), strict=True):
        columns = [roles.index(role) for role in own_roles if role in roles]
        columns += [n for n, name in enumerate(names) if fold(name) in words]
        sides.append(columns[0] if columns else None)
    return sides


def _holds_pairs(sheet: Sheet) -> bool:
    """As against a sheet of notes, whose cells are long and unlike each other."""
    rows = [cells for _, row in sheet.body() if (cells := filled_cells(row)) and not is_comment(row)]
    pairs = [cells[-2:] if cells[0].isdecimal() else cells for cells in rows if len(cells) > 1]
    if 2 * len(pairs) <= len(rows):
        return None not in _named_sides(sheet.names)
    are_letters = all(len(pair[0]) <= 3 for pair in pairs)
    return any(side is not None for side in _named_sides(sheet.names)) or are_letters or are_alike(pairs)
