"""Where a table's header is. Many names are also words, so a row is a header only if it cannot be data."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.formats.names import Role, field_of, is_known, known_share, role_of
from dialect_norm.formats.tables.columns import VERSIONS, similarity
from dialect_norm.formats.tables.sheet import Row, Sheet, filled_cells, is_comment

HEADER_ROWS = 30  # titles and notes may stand above the header
# Names that are everyday words of some language. They count only beside a name that is not.
_EVERYDAY = re.compile(
    r"en|eng|ge|gn|nt|lit|cf|hn|ps|seg|tone|part|tok|ord|reg|lang|long|lat|lon|tag|ort|end|sted|kraj|utt"
)


def find_header(rows: Iterable[Row], wanted: Sequence[str]) -> tuple[int | None, int]:
    """The row that names the most kinds of column, or None, and the number of those kinds."""
    given = {name.strip().casefold() for name in wanted if not name.isdecimal()}
    best, best_rank = None, (0, 0, 0)
    above: list[list[str]] = []
    after_blank = True
    for position, row in enumerate(islice(rows, HEADER_ROWS)):
        cells = filled_cells(row)
        short = [cell for cell in cells if len(cell.split()) <= 4 and len(cell) <= 200]
        if len(cells) == 1 and re.search(r"[,;|\t]", cells[0]):  # a row that another separator would part
            short = []
        named = given.intersection(map(str.casefold, cells))
        rank = (len(_kinds(short)) + 2 * len(named), sum(map(is_known, short)), len(cells))
        is_set_off = after_blank and position < 6
        if rank > best_rank and (named or _is_header(cells, short, above, is_set_off)):
            best, best_rank = position, rank
        if cells and not is_comment(row):
            above.append(cells)
        after_blank = not cells
    return best, best_rank[0]


def check_rows_above(path: Path, sheet: Sheet) -> None:
    """A title is passed over. Fuller rows above the header are named, or refused if they are surely data.

    A row of units below it is named too.
    """
    if sheet.units is not None:
        notice(
            f"{path}, {sheet.address(sheet.units)}: is taken for the units of the columns, and is not read."
        )
    if not sheet.header:
        return
    rows = enumerate(sheet.rows[: sheet.header])
    full = {n: cells for n, row in rows if len(cells := filled_cells(row)) > 1 and not is_comment(row)}
    place = f"{path}, {sheet.address(sheet.header)}"
    if _are_data(list(full.values()), len(filled_cells(sheet.rows[sheet.header]))):
        raise DialectNormError(
            f"{place}: looks like the header, but the rows above it look like data. "
            "Put a header in the first row, and delete this one if it is none of the data."
        )
    if full:
        notice(f"{place}: is the header, so the rows above it are not read ({len(full)}).")


def _kinds(cells: Iterable[str]) -> set[object]:
    kinds = {field_of(cell) or (known_share(cell) >= 0.5 and role_of(cell)) for cell in cells}
    return {kind for kind in kinds if kind}


def _is_header(cells: list[str], short: list[str], above: list[list[str]], is_set_off: bool) -> bool:
    telling = [cell for cell in short if _kinds([cell]) and not _EVERYDAY.fullmatch(fold(cell))]
    if not telling:
        return len(cells) > 2 and (len(_kinds(short)) > 2 or {"latitude", "longitude"} <= _kinds(short))
    has_kinds, sure = len(_kinds(short)) > 1, sum(map(is_known, short))
    is_one_word = all(len(cell.split()) == 1 for cell in cells)
    if has_kinds and sure > 1 and (is_one_word or not _has_versions(cells, of_names=True)):
        return True
    if is_comment(cells):
        return False
    if (len(cells) < 4 and _has_versions(cells, of_names=True) and sure < len(cells)) or _are_data(
        above, len(cells)
    ):
        return False
    if _kinds(short) == {Role.OTHER} and _is_noted_pair(cells):
        return False
    if len(cells) > 1 and len(set(map(fold, cells))) == 1:  # as in "normal,normal"
        return False
    widest = max(map(len, above), default=0)
    stands_out = len(cells) > widest or (is_set_off and len(cells) == widest)
    return stands_out and (has_kinds or any(map(is_known, telling)))


def _is_noted_pair(cells: list[str]) -> bool:
    """As in `oon,olen,note`, but not `tier1,tier2,note`."""
    pair = cells[:2]
    return not _kinds(pair) and not any(map(str.isdigit, "".join(pair))) and _has_versions(pair)


def _has_versions(cells: Sequence[str], of_names: bool = False) -> bool:
    """Whether two neighbouring cells are spellings of one word or text, as in `wort,Worte`."""
    pairs = (pair for pair in pairwise(cells) if "_" not in "".join(pair) and (not of_names or _kinds(pair)))
    return any(similarity([pair]) >= VERSIONS for pair in pairs)


def _are_data(rows: list[list[str]], width: int) -> bool:
    """Whether rows above a header of this width pair a text with its standard form."""
    words = [[cell for cell in cells if any(map(str.isalpha, cell))] for cells in rows]
    pairs = [cells for cells in words if len(cells) > 1 and len(cells) >= width - 2]
    return 2 * sum(map(_has_versions, pairs)) >= len(pairs) > 0
