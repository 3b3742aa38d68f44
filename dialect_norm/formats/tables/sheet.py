"""Rows of cells, and the files that hold them."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from dialect_norm.formats.parsing.decoding import Encoding

Row = Sequence[Any]
MAX_COLUMNS = 1000
_FENCE = re.compile(r"(?:`{3,}|~{3,}) ?[a-zA-Z]*\s*")  # around a table that was copied from Markdown
_UNIT = re.compile(
    r"(?i)[(\[]?(?:[-–—%#]|° ?[NESW]?|(?:dec(?:imal|\.) )?deg(?:rees?|\.)?(?: [NESW])?|dd|wgs ?84|m?s|sec(?:onds)?"
    r"|k?m|n|count|years?|yyyy|(?:hh?:)?mm:ss(?:\.\w+)?)[)\]]?"
)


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
        """The rows below the header with their positions, blank ones too.

        Tables that were pasted together repeat their header, which then counts as a blank row.
        So do a row of units and a Markdown fence.
        """
        start = 0 if self.header is None else self.header + 1
        header = self.rows[start - 1] if start and self.first_number and self.width > 1 else None
        for n, row in enumerate(self.rows[start:], start):
            yield n, () if row == header or n == self.units or is_fence(row) else row

    @cached_property
    def units(self) -> int | None:
        """The row below the header, if it has nothing but units, and those over columns of numbers."""
        if self.header is None or not self.first_number or not self.rows[self.header + 2 :]:
            return None
        row, *below = self.rows[self.header + 1 : self.header + 12]
        filled = {n: text for n in range(len(row)) if (text := cell_text(row, n).strip())}

        def is_unit(column: int) -> bool:
            cells = [text for other in below if (text := cell_text(other, column).strip())]
            are_numbers = 2 * sum(bool(re.match(r"[-+−]?\d", cell)) for cell in cells) > len(cells)
            return are_numbers and bool(_UNIT.fullmatch(filled[column]))

        units = list(filter(is_unit, filled))
        rest = [text for column, text in filled.items() if column not in units]
        return self.header + 1 if units and all(text in ("-", "–", "—") for text in rest) else None

    def place(self, path: Path) -> str:
        return f'{path}, sheet "{self.title}"' if self.title else str(path)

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


def is_comment(row: Row) -> bool:
    return cell_text(row, 0).startswith("# ") or is_fence(row)


def is_fence(row: Row) -> bool:
    return bool(row and isinstance(row[0], str) and _FENCE.fullmatch(row[0]) and not filled_cells(row[1:]))
