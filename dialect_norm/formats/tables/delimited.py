"""CSV and TSV. A new cell is appended to the row's own text, so the other cells keep their quoting."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import MAX_BYTES, decode, split_end, split_lines
from dialect_norm.formats.tables.header import find_header
from dialect_norm.formats.tables.sheet import Row, Sheet, TableFile, cell_text, filled_cells, is_comment

BOM = b"\xef\xbb\xbf"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
# Spreadsheets run a cell that starts with such a sign, as latched speech does. An apostrophe stops that.
_FORMULA = re.compile(r"'*\s*[=+\-@](?!\s*$|\d+(?:[.,]\d+)?$)")


class DelimitedFile(TableFile):
    usual_separator = ","

    def __init__(
        self,
        path: Path,
        data: bytes,
        encoding: str | None,
        wanted: Sequence[str],
        separator: str | None = None,
    ) -> None:
        csv.field_size_limit(MAX_BYTES)
        text, self.encoding = decode(data, path, encoding)
        lines = split_lines(text)
        announced = _SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
        self._preamble = lines.pop(0) if announced else ""
        self._separator = (
            announced[1] if announced else separator or self._guess_separator(lines[:200], wanted)
        )
        self._quoting = self._separator != "\t" or ('"' in text and _has_quoting(lines))
        self._texts: list[str] = []  # of each row, with its line end
        rows: list[Row] = []
        start, seen = 0, dict[str, str]()
        reader = _reader(lines, self._separator, self._quoting)
        try:
            for row in reader:
                self._texts.append("".join(lines[start : reader.line_num]))
                rows.append([seen.get(cell) or seen.setdefault(cell, _unguarded(cell)) for cell in row])
                start = reader.line_num
        except csv.Error:
            raise DialectNormError(
                f"{path}, line {start + 1 + bool(announced)}: a cell opens a quote that does not close at "
                "the cell's end. Put such a cell in quotes, and double the quotes inside it."
            ) from None
        self.sheets = [Sheet(rows, find_header(rows, wanted)[0])]
        if separator is None:  # Whoever knows the separator knows the layout too.
            self._check_widths(path)

    def _guess_separator(self, lines: list[str], wanted: Sequence[str]) -> str:
        """The separator that gives the best header and the most even rows."""

        def rank(separator: str) -> tuple[int, float, int]:
            quoting = separator != "\t" or _has_quoting(lines)
            rows: list[Row] = []
            with suppress(csv.Error):  # The sample may end inside a cell.
                rows.extend(_reader(lines, separator, quoting))
            header, names = find_header(rows, wanted)
            widths = Counter(len(row) for row in rows[header or 0 :] if _is_data(row))
            width = max(widths, key=widths.__getitem__, default=0) if header is None else len(rows[header])
            even = widths[width] / max(1, widths.total())
            if width == 1:
                # One column, whose own commas do not line up. Excel leaves them bare where it uses ";".
                is_whole = even == 1 and not all("\t" in row[0] for row in rows if _is_data(row))
                return names, 0.7 * is_whole, {";": 1, self.usual_separator: 2}.get(separator, 0)
            return names + (names > 0), even, 0

        return max("\t;,|", key=rank)

    def _check_widths(self, path: Path) -> None:
        """A row that is wider than the header has a separator in its text, and would be read cut short."""
        sheet = self.sheets[0]
        width = sheet.width if sheet.header is None else len(sheet.rows[sheet.header])
        for position, row in sheet.body() if width < sheet.width else ():
            if filled_cells(row[width:]) and _is_data(row):
                raise DialectNormError(
                    f"{path}, {sheet.address(position)}: has {len(row)} cells, and the header has {width}. "
                    f"Put text that holds {self._separator!r} in quotes."
                )

    def add_column(self, sheet: Sheet, name: str, note: str) -> int:
        if self.encoding.is_legacy:  # Excel takes UTF-8 without the mark for the legacy encoding.
            self.encoding = type(self.encoding)("utf-8", BOM)
        if (
            sheet.width == 1
            and self.usual_separator == ","
            and self._separator not in ",;"
            and not self._preamble
        ):
            self._use_commas()
        for position, row in enumerate(sheet.rows):
            if position == sheet.header or len(row) == sheet.width > 1:
                self.put(sheet, position, sheet.width, name if position == sheet.header else "")
        return sheet.width

    def _use_commas(self) -> None:
        """One column with bare commas and semicolons is read whole, and must stay CSV as it gets a second."""
        for position, (content, end) in enumerate(map(split_end, self._texts)):
            if not (self._quoting and content.startswith('"')):
                self._texts[position] = _quoted(content, ",") + end
        self._separator, self._quoting = ",", True

    def put(self, sheet: Sheet, row: int, column: int, value: str | list[str]) -> None:
        cells = sheet.rows[row]
        content, end = split_end(self._texts[row])
        cell = _written(cell_text([value], 0), self._separator, self._quoting)
        if column >= len(cells):
            content += self._separator * (column - len(cells) + 1) + cell
        else:
            own = self._cell_texts(content)
            own[column] = cell
            content = self._separator.join(own)
        self._texts[row] = content + end
        sheet.rows[row] = [*cells[:column], *[""] * (column - len(cells)), value, *cells[column + 1 :]]

    def _cell_texts(self, content: str) -> list[str]:
        """A row's cells as the file spells them."""
        if not self._quoting or '"' not in content:
            return content.split(self._separator)
        sign, spaces = re.escape(self._separator), "" if self._separator == "\t" else " *"
        return re.findall(rf'({spaces}"(?:[^"]|"")*+"|[^{sign}]*){sign}', content + self._separator)

    def to_bytes(self) -> bytes:
        return self.encoding.bom + self.encoding.encode("".join([self._preamble, *self._texts]))


class TabbedFile(DelimitedFile):
    usual_separator = "\t"


def delimited_bytes(rows: Iterable[Row], separator: str) -> bytes:
    """A new table. CSV with letters beyond ASCII has a byte-order mark, without which Excel misreads them."""

    def written(cell: Any) -> str:
        return _written(cell_text([cell], 0), separator, True)

    again = lru_cache(1 << 16, typed=True)(written)  # most cells of a long table repeat an earlier one
    cells = ([again(c) if isinstance(c, (str, float)) else written(c) for c in row] for row in rows)
    data = "".join(separator.join(row) + "\n" for row in cells).encode()
    return BOM * (separator == "," and not data.isascii()) + data


def _reader(lines: Iterable[str], separator: str, quoting: bool) -> Any:
    mode: Any = csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE
    return csv.reader(
        lines, delimiter=separator, quoting=mode, skipinitialspace=separator != "\t", strict=True
    )


def _is_data(row: Row) -> bool:
    return bool(filled_cells(row)) and not is_comment(row)


def _has_quoting(lines: list[str]) -> bool:
    """Spreadsheets quote the cells of a TSV file. Corpus tools do not, and there a quote is a token."""

    def odd_rows(rows: Iterator[list[str]]) -> int:
        widths = Counter(map(len, filter(None, rows)))
        return widths.total() - max(widths.values(), default=0)

    try:
        quoted = list(_reader(lines, "\t", True))
    except csv.Error:
        return False
    plain = odd_rows(_reader(lines, "\t", False))
    # Even rows that quoting would join are rows that happen to start with a quote.
    return odd_rows(iter(quoted)) <= plain and (plain > 0 or len(quoted) == len(lines))


def _written(text: str, separator: str, quoting: bool) -> str:
    if _FORMULA.match(text):
        text = "'" + text
    if not quoting:
        return re.sub(r"[\t\r\n]", " ", text)
    return _quoted(text, separator)


def _quoted(text: str, separator: str) -> str:
    needs_quotes = text.startswith('"') or ('"' in text and separator != "\t")
    if needs_quotes or separator in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
