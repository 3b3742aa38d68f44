"""Excel workbooks. openpyxl reads them, but would drop charts and the values of formulas on saving.

So in a user's workbook new cells go into the sheet's XML tree, and every other part of the file is copied.
"""

import math
import posixpath
import re
import warnings
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import check_size
from dialect_norm.formats.parsing.xml_tree import ILLEGAL_CHARACTER, Element, local_name, parse_xml, write_xml
from dialect_norm.formats.tables.sheet import MAX_COLUMNS, Row, Sheet, TableFile, cell_text, find_header

MAX_ROWS, MAX_CHARACTERS = 1_048_576, 32_767  # Excel's own limits
MAX_CELLS = 50_000_000
_NO_CELLS = re.compile(rb"<sheetData ?/>|<sheetData></sheetData>")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class XlsxFile(TableFile):
    binary = True

    def __init__(self, path: Path, data: bytes, encoding: str | None, wanted: Sequence[str]) -> None:
        self._path, self._data = path, data
        self._cells: dict[str, dict[int, dict[int, str]]] = {}  # new values by sheet, row and column
        try:
            with ZipFile(BytesIO(data)) as archive:
                check_size(path, sum(part.file_size for part in archive.infolist()))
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
        cells = 0
        for values in sheet.iter_rows(values_only=True):
            cells += len(values)
            if cells > MAX_CELLS or len(rows) == MAX_ROWS:
                raise DialectNormError(
                    f'{self._path}: the sheet "{sheet.title}" is past the limit of {MAX_ROWS:,} rows or '
                    f"{MAX_CELLS:,} cells. Delete its empty rows and columns, or split it."
                )
            row = [unescape(cell) if isinstance(cell, str) and "_x" in cell else cell for cell in values]
            while row and row[-1] is None:
                row.pop()
            rows.append(row)
        return rows

    def add_column(self, sheet: Sheet, name: str, note: str) -> int:
        # A cell under a merged range would be hidden.
        with ZipFile(BytesIO(self._data)) as archive:
            root = parse_xml(archive.read(self._parts(archive)[sheet.title]), self._path)
        merged = (range_boundaries(cells.get("ref"))[2] or 0 for cells in root.iterfind("{*}mergeCells/*"))
        column = max([sheet.width, *(end for end in merged if end < MAX_COLUMNS)])
        if sheet.header is not None:
            self.put(sheet, sheet.header, column, name)
        return column

    def put(self, sheet: Sheet, row: int, column: int, value: str | list[str]) -> None:
        text = _storable(cell_text([value], 0), f"{self._path}, {sheet.address(row)}")
        self._cells.setdefault(sheet.title, {}).setdefault(row + 1, {})[column + 1] = text

    def to_bytes(self) -> bytes:
        output = BytesIO()
        with ZipFile(BytesIO(self._data)) as source, ZipFile(output, "w", ZIP_DEFLATED) as target:
            parts = self._parts(source)
            changes = {parts[title]: cells for title, cells in self._cells.items()}
            for part in source.infolist():
                content = source.read(part)
                if part.filename in changes:
                    content = write_xml(_with_cells(parse_xml(content, self._path), changes[part.filename]))
                target.writestr(part, content)
        return output.getvalue()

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


def _with_cells(root: Element, changes: dict[int, dict[int, str]]) -> Element:
    namespace = root.tag.removesuffix(local_name(root))
    number = 0
    for row in root.iterfind(f"{namespace}sheetData/{namespace}row"):
        number = int(float(row.get("r", number + 1)))
        for column, text in changes.get(number, {}).items():
            row.attrib.pop("spans", None)
            cell = _cell_at(row, namespace, column)
            # An inline string is text whatever it starts with.
            cell.attrib.update({"r": f"{get_column_letter(column)}{number}", "t": "inlineStr"})
            cell[:] = []
            etree.SubElement(
                etree.SubElement(cell, f"{namespace}is"), f"{namespace}t", {_SPACE: "preserve"}
            ).text = text
    dimension = root.find(f"{namespace}dimension")
    extent = (
        re.fullmatch(r"(\w+:)([A-Z]{1,3})(\d+)", dimension.get("ref", "")) if dimension is not None else None
    )
    if extent:
        last = max(column_index_from_string(extent[2]), *map(max, changes.values()))
        dimension.set("ref", f"{extent[1]}{get_column_letter(last)}{extent[3]}")
    elif dimension is not None:
        root.remove(dimension)
    return root


def _cell_at(row: Element, namespace: str, column: int) -> Element:
    """The row's cell in that column, made in its place if it is missing."""
    own, position = 0, 0
    for cell in row.iterchildren(f"{namespace}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        own = column_index_from_string(letters) if letters else own + 1
        if own == column:
            return cell
        position += own < column
    row.insert(position, cell := row.makeelement(f"{namespace}c"))
    return cell
