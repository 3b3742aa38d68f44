"""A user's word list and character table."""

from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.formats.names import SPEECH, Role, role_of
from dialect_norm.formats.review_sheet.answers import answered_words
from dialect_norm.formats.review_sheet.sheet import is_review_sheet
from dialect_norm.formats.tables.files import read_table
from dialect_norm.formats.tables.sheet import Sheet, cell_text, filled_cells

_FIRST, _SECOND = (
    ("from", "character", "characters", "letter", "symbol", "yours"),
    ("to", "replacement", "model"),
)


def read_word_list(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Dialect forms with their standard forms: the first two columns, unless a header says which."""
    sheet = read_table(path, encoding)
    if is_review_sheet(sheet):
        return answered_words(path, sheet)
    return _read_pairs(path, sheet, "dialect form", "standard form", allow_empty=False)


def read_character_table(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Characters with what the model is to read for each. An empty second cell drops the character."""
    return _read_pairs(path, read_table(path, encoding), "character", "replacement", allow_empty=True)


def _read_pairs(path: Path, sheet: Sheet, key: str, value: str, allow_empty: bool) -> dict[str, str]:
    first, second = _columns(sheet)
    if first == second or (second >= sheet.width and not allow_empty):
        raise DialectNormError(
            f"{path}: has one column. Put a tab or a comma between a {key} and its {value}."
        )
    rows = [(position, row) for position, row in sheet.body() if filled_cells(row)]
    top = [fold(cell) for cell in filled_cells(rows[0][1])] if rows and sheet.header is None else []
    has_header = len(top) > 1 and top[0] in _FIRST and top[1] in _SECOND
    pairs: dict[str, str] = {}
    for position, row in rows[has_header:]:
        source, target = cell_text(row, first).strip(), cell_text(row, second).strip()
        place = f"{path}, {sheet.address(position)}"
        if source.startswith("# "):
            continue
        if not source or (not target and (not allow_empty or len(source.split()) > 1)):
            raise DialectNormError(
                f"{place}: needs a {key} and its {value}, with a tab or a comma between them."
            )
        if pairs.setdefault(source, target) != target:
            raise DialectNormError(
                f'{place}: "{source}" already has the {value} "{pairs[source]}". Keep one of the two.'
            )
    return pairs


def _columns(sheet: Sheet) -> tuple[int, int]:
    roles = list(map(role_of, sheet.names))
    filled = [n for n in range(sheet.width) if any(cell_text(row, n).strip() for row in sheet.rows)]
    second = roles.index(Role.STANDARD) if Role.STANDARD in roles else None
    others = [n for n in filled if n != second] or [0]
    first = next((roles.index(role) for role in SPEECH if role in roles), others[0])
    return first, next((n for n in others if n != first), first + 1) if second is None else second
