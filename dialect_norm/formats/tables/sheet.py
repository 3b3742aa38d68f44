"""Rows of cells, and where their header is."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from dialect_norm.formats.names import field_of, is_known, known_share, role_of
from dialect_norm.formats.parsing.decoding import Encoding

Row = Sequence[Any]
MAX_COLUMNS = 1000
HEADER_ROWS = 30  # titles and notes may stand above the header


@dataclass(eq=False)
class Sheet:
    rows: list[Row]  # as ragged as the file has them
    header: int | None
    title: str = ""
    first_number: int = 1  # what the user calls the first row

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @cached_property
    def names(self) -> list[str]:
        """A name for each column, which is "" if the header gives none."""
        header = () if self.header is None else self.rows[self.header]
        return [cell_text(header, column).strip() for column in range(self.width)]

    @cached_property
    def labels(self) -> list[str]:
        """Distinct names: a column that has none of its own is `column3`."""
        first = {name: column for column, name in reversed(list(enumerate(self.names)))}
        return [name if name and first[name] == n else f"column{n + 1}" for n, name in enumerate(self.names)]

    @property
    def is_empty(self) -> bool:
        return not any(cell.strip(",;|") for row in self.rows for cell in filled_cells(row))

    def body(self) -> Iterator[tuple[int, Row]]:
        """The rows below the header with their positions, blank ones too."""
        start = 0 if self.header is None else self.header + 1
        return zip(range(start, len(self.rows)), self.rows[start:], strict=True)

    def records(self, path: Path) -> list[tuple[str, list[str]]]:
        """The filled rows below the header as tidy text, each with its address for messages."""
        return [
            (
                f"{path}, {self.address(position)}",
                [unicodedata.normalize("NFC", cell_text(row, n).strip()) for n in range(self.width)],
            )
            for position, row in self.body()
            if filled_cells(row)
        ]

    def address(self, position: int) -> str:
        return f"{self.title}, row {position + self.first_number}".removeprefix(", ")


class TableFile(ABC):
    """A file of sheets that takes new cells and keeps the others as they are."""

    binary: ClassVar[bool] = False
    sheets: list[Sheet]
    encoding = Encoding()

    @abstractmethod
    def __init__(self, path: Path, data: bytes, encoding: str | None, wanted: Sequence[str]) -> None:
        """`wanted` are column names that the user gave, which help to find the header."""

    @abstractmethod
    def add_column(self, sheet: Sheet, name: str, note: str) -> int:
        """Add an empty column and give its position. `note` goes where the format has room for one."""

    @abstractmethod
    def put(self, sheet: Sheet, row: int, column: int, value: str | list[str]) -> None: ...

    @abstractmethod
    def to_bytes(self) -> bytes: ...


def cell_text(row: Row, column: int | None) -> str:
    cell = row[column] if column is not None and column < len(row) else None
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list):
        return " ".join(str(item) for item in cell if item is not None)
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None or cell != cell or isinstance(cell, bytes | dict) else str(cell)


def filled_cells(row: Row) -> list[str]:
    return [text for column in range(len(row)) if (text := cell_text(row, column).strip())]


def find_header(rows: Iterable[Row], wanted: Sequence[str]) -> tuple[int | None, int]:
    """The row that names the most kinds of column, or None, and the number of those kinds."""
    given = {name.strip().casefold() for name in wanted if not name.isdecimal()}
    best, best_rank = None, (0, 0, 0)
    widest, after_blank = 0, True
    for position, row in zip(range(HEADER_ROWS), rows, strict=False):
        cells = filled_cells(row)
        short = [cell for cell in cells if len(cell.split()) <= 4 and len(cell) <= 200]
        kinds = {field_of(cell) or (known_share(cell) >= 0.5 and role_of(cell)) for cell in short} - {
            None,
            False,
        }
        named = given.intersection(map(str.casefold, cells))
        sure = sum(map(is_known, short))
        # A word of the data may be "text" or "norm", but then its row looks like those above it.
        stands_out = len(cells) > widest or (after_blank and len(cells) == widest and position < 6)
        rank = (len(kinds) + 2 * len(named), sure, len(cells))
        if (named or len(kinds) > 1 or (sure and stands_out)) and rank > best_rank:
            best, best_rank = position, rank
        widest, after_blank = max(widest, len(cells)), not cells
    return best, best_rank[0]
