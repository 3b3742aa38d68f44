"""Excel workbooks. openpyxl reads them, but would drop charts and the values of formulas on saving.

So in a user's workbook new cells are spliced into the sheet's XML, and every other part of the file is copied.
A tree of that XML would take thirty times its size.
"""

import math
import posixpath
import re
import warnings
from collections.abc import Iterator, Sequence
from copy import copy
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import check_size
from dialect_norm.formats.parsing.xml_tree import ILLEGAL_CHARACTER, Element, parse_xml, write_xml
from dialect_norm.formats.tables.header import find_header
from dialect_norm.formats.tables.sheet import MAX_COLUMNS, Row, Sheet, TableFile, cell_text

MAX_ROWS, MAX_CHARACTERS = 1_048_576, 32_767  # Excel's own limits
MAX_CELLS = 20_000_000  # of all sheets, with the empty cells within a row
MAX_TREE_BYTES = 10_000_000  # of a row, or of a part that openpyxl reads whole
_NO_CELLS = re.compile(rb"<sheetData ?/>|<sheetData></sheetData>")
_ROW = re.compile(rb"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row\s*>)", re.DOTALL)
_CELL = re.compile(rb"<((?:\w+:)?)c\b([^>]*?)(?:/>|>.*?</\1c\s*>)", re.DOTALL)
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s[^>]*?\bref=["']([$\w:]+)""")
_DIMENSION = re.compile(rb"<(?:\w+:)?dimension\b[^>]*/>")
_WHOLE_PARTS = ("styles.xml", "workbook.xml", ".rels", "[Content_Types].xml", "core.xml", "custom.xml")


class XlsxFile(TableFile):
    binary = True

    def __init__(self, path: Path, data: bytes, encoding: str | None, wanted: Sequence[str]) -> None:
        self._path, self._data = path, data
        self._cells: dict[str, dict[int, dict[int, str]]] = {}  # new values by sheet, column and row
        self._cells_read = 0
        try:
            with ZipFile(BytesIO(data)) as archive:
                _check_parts(path, archive)
            with warnings.catch_warnings(action="ignore"):  # They are about what openpyxl could not save.
                book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
                tables = {sheet.title: self._rows(sheet) for sheet in book.worksheets}
        except DialectNormError:
            raise
        except Exception as error:  # openpyxl lets through whatever a damaged part raises.
            raise DialectNormError(
                f"{path}: is not a readable Excel workbook ({type(error).__name__}). "
                "Save it as .xlsx, without a password."
            ) from error
        self.sheets = [Sheet(rows, find_header(rows, wanted)[0], title) for title, rows in tables.items()]

    def _rows(self, sheet: Element) -> list[Row]:
        sheet.reset_dimensions()  # Some programs write wrong ones.
        rows: list[Row] = []
        for values in sheet.iter_rows(values_only=True):
            self._cells_read += len(values)
            if self._cells_read > MAX_CELLS or len(rows) == MAX_ROWS:
                raise DialectNormError(
                    f'{self._path}: the sheet "{sheet.title}" is past the limit of {MAX_ROWS:,} rows or '
                    f"{MAX_CELLS:,} cells. Delete its empty rows and columns, or split it."
                )
            row = [unescape(cell) if isinstance(cell, str) and "_x" in cell else cell for cell in values]
            while row and row[-1] is None:
                row.pop()
            rows.append(tuple(row))
        return rows

    def add_column(self, sheet: Sheet, name: str, note: str) -> int:
        # A cell under a merged range would be hidden.
        with ZipFile(BytesIO(self._data)) as archive:
            content = self._sheet_xml(archive, self._parts(archive)[sheet.title])
        merged = (range_boundaries(cells.decode())[2] or 0 for cells in _MERGED.findall(content))
        column = max([sheet.width, *(end for end in merged if end < MAX_COLUMNS)])
        if sheet.header is not None:
            self.put(sheet, sheet.header, column, name)
        return column

    def put(self, sheet: Sheet, row: int, column: int, value: str | list[str]) -> None:
        text = _storable(cell_text([value], 0), f"{self._path}, {sheet.address(row)}")
        self._cells.setdefault(sheet.title, {}).setdefault(column + 1, {})[row + 1] = text

    def to_bytes(self) -> bytes:
        output = BytesIO()
        with ZipFile(BytesIO(self._data)) as source, ZipFile(output, "w", ZIP_DEFLATED) as target:
            parts = self._parts(source)
            changes = {parts[title]: cells for title, cells in self._cells.items()}
            for part in source.infolist():
                if part.filename not in changes:
                    target.writestr(part, source.read(part))
                    continue
                content = self._sheet_xml(source, part.filename)
                with target.open(copy(part), "w") as file:
                    file.writelines(_with_cells(content, changes[part.filename]))
        return output.getvalue()

    def _sheet_xml(self, archive: ZipFile, part: str) -> bytes:
        content = archive.read(part)
        is_wide = b"\0" in content[:4]  # UTF-16
        return write_xml(parse_xml(content, self._path)) if is_wide else content

    def _parts(self, archive: ZipFile) -> dict[str, str]:
        """Where each sheet lies in the archive, by title."""

        def links(part: str) -> list[tuple[Element, str]]:
            folder, name = posixpath.split(part)
            nodes = parse_xml(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")), self._path)
            places = (posixpath.join("/", folder, node.get("Target", "")) for node in nodes)
            return [(node, posixpath.normpath(place)[1:]) for node, place in zip(nodes, places, strict=True)]

        book = next(part for node, part in links("") if node.get("Type", "").endswith("/officeDocument"))
        by_id = {node.get("Id"): part for node, part in links(book)}
        sheets = parse_xml(archive.read(book), self._path).iter("{*}sheet")
        return {sheet.get("name"): by_id[sheet.xpath("string(@*[local-name()='id'])")] for sheet in sheets}


def xlsx_bytes(rows: Sequence[Row], path: Path) -> bytes:
    """A new workbook, in which text is never a formula.

    openpyxl makes it without its cells. With them it takes five times as long: 0.9 CPU seconds against 0.16
    for 10,000 rows of seven columns, which would be most of a large search.
    """
    if len(rows) > MAX_ROWS:
        raise DialectNormError(f"{path}: Excel takes at most {MAX_ROWS:,} rows. Write a .csv instead.")
    book, empty, output = Workbook(write_only=True), BytesIO(), BytesIO()
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(max(1, len(rows[0])))}{len(rows)}"
    for column in range(len(rows[0])):
        longest = max(len(cell_text(row, column)) for row in rows[:200])
        sheet.column_dimensions[get_column_letter(column + 1)].width = min(longest + 4, 45)
    typed, to_the_right = WriteOnlyCell(sheet), WriteOnlyCell(sheet)
    typed.number_format = "@"  # What is typed in an empty cell stays text, and becomes no date or formula.
    # Of a left context that is too long for its column, the end is what must show.
    to_the_right.alignment = Alignment("right")
    styles = {rows[0].index("left"): to_the_right.style_id} if "left" in rows[0] else {}
    cells = "".join(_row_xml(path, n, row, styles, typed.style_id) for n, row in enumerate(rows, 1))
    sheet_data = f"<sheetData>{cells}</sheetData>".encode()
    book.save(empty)
    with ZipFile(empty) as parts, ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for name in parts.namelist():
            archive.writestr(name, _NO_CELLS.sub(lambda _: sheet_data, parts.read(name)))
    return output.getvalue()


def _row_xml(path: Path, number: int, row: Row, styles: dict[int, int], empty_style: int) -> str:
    cells, place = [], f"{path}, row {number}"
    for column, value in enumerate(row):
        start = f'<c r="{get_column_letter(column + 1)}{number}"'
        if isinstance(value, int | float):
            if math.isfinite(value):
                cells.append(f'{start} t="{"b" if isinstance(value, bool) else "n"}"><v>{value:.16g}</v></c>')
        elif text := cell_text(row, column):
            stored = escape(_storable(text, place)).replace("\r", "&#13;")
            inline = f'<is><t xml:space="preserve">{stored}</t></is>'
            cells.append(f'{start} s="{styles.get(column, 0)}" t="inlineStr">{inline}</c>')
        elif isinstance(value, str):
            cells.append(f'{start} s="{empty_style}"/>')
    return f'<row r="{number}">{"".join(cells)}</row>'


def _storable(text: str, place: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise DialectNormError(
            f"{place}: Excel takes {MAX_CHARACTERS:,} characters a cell. Write a .csv instead."
        )
    return ILLEGAL_CHARACTER.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _check_parts(path: Path, archive: ZipFile) -> None:
    check_size(path, sum(part.file_size for part in archive.infolist()))
    for part in archive.infolist():
        if part.file_size <= MAX_TREE_BYTES:
            continue
        is_too_big = part.filename.endswith(_WHOLE_PARTS)
        if "worksheets/" in part.filename:
            with archive.open(part) as file:
                blocks = iter(lambda: file.read(MAX_TREE_BYTES), b"")
                is_too_big = any(len(block) == MAX_TREE_BYTES and b"row" not in block for block in blocks)
        if is_too_big:
            raise DialectNormError(
                f"{path}: has over {MAX_TREE_BYTES / 1e6:.0f} MB of formatting or of one row, in "
                f"{part.filename}. Paste its values into a new workbook, or save it as CSV UTF-8."
            )


def _with_cells(content: bytes, changes: dict[int, dict[int, str]]) -> Iterator[bytes]:
    """A sheet's XML in pieces, with these texts by column and row."""
    number = copied = 0
    if dimension := _DIMENSION.search(content):
        yield content[: dimension.start()] + _widened(dimension[0], max(changes))
        copied = dimension.end()
    for row in _ROW.finditer(content, copied):
        prefix, attributes, cells = row.groups(b"")
        number = int(float(_attribute(attributes, b"r") or number + 1))
        if new := [(column, texts[number]) for column, texts in changes.items() if number in texts]:
            for column, text in new:
                cells = _with_cell(cells, prefix.decode(), number, column, text)
            attributes = re.sub(rb"""\sspans=["'][^"']*["']""", b"", attributes)
            yield content[copied : row.start()] + b"<%brow%b>%b</%brow>" % (prefix, attributes, cells, prefix)
            copied = row.end()
    yield content[copied:]


def _widened(dimension: bytes, column: int) -> bytes:
    extent = re.search(rb":([A-Z]{1,3})\d+[\"']", dimension)
    if not extent:
        return b""
    letters = get_column_letter(max(column, column_index_from_string(extent[1].decode())))
    return dimension[: extent.start(1)] + letters.encode() + dimension[extent.end(1) :]


def _with_cell(cells: bytes, prefix: str, row: int, column: int, text: str) -> bytes:
    """A row's cells with the text in that column. A cell that it replaces keeps its style."""
    own, start, end, style = 0, 0, 0, ""
    for cell in _CELL.finditer(cells):
        letters = _attribute(cell[2], b"r").rstrip("0123456789")
        own = column_index_from_string(letters) if letters else own + 1
        if own == column:
            start, end, style = cell.start(), cell.end(), _attribute(cell[2], b"s")
        if own >= column:
            break
        start = end = cell.end()
    stored, style = escape(text).replace("\r", "&#13;"), style and f' s="{style}"'
    # An inline string is text whatever it starts with.
    new = (
        f'<{prefix}c r="{get_column_letter(column)}{row}"{style} t="inlineStr"><{prefix}is>'
        f'<{prefix}t xml:space="preserve">{stored}</{prefix}t></{prefix}is></{prefix}c>'
    )
    return cells[:start] + new.encode("ascii", "xmlcharrefreplace") + cells[end:]


def _attribute(attributes: bytes, name: bytes) -> str:
    found = re.search(rb"""\s%b\s*=\s*["']([^"']*)""" % name, attributes)
    return found[1].decode() if found else ""
