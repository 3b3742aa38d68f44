"""Opening and writing a table of any format. Each format's library is imported when it is needed."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.files import write_file
from dialect_norm.core.progress import notice
from dialect_norm.formats.extensions import EXTENSIONS, check_supported
from dialect_norm.formats.parsing.decoding import read_bytes
from dialect_norm.formats.tables.delimited import delimited_bytes
from dialect_norm.formats.tables.header import check_rows_above
from dialect_norm.formats.tables.json_lines import json_lines_bytes
from dialect_norm.formats.tables.sheet import Row, Sheet, TableFile

TABLES = {
    "csv": ("delimited", "DelimitedFile"),
    "tsv": ("delimited", "TabbedFile"),
    "xlsx": ("xlsx", "XlsxFile"),
    "jsonl": ("json_lines", "JsonLinesFile"),
    "parquet": ("parquet", "ParquetFile"),
}


def open_table(
    path: Path, data: bytes, format: str, encoding: str | None, wanted: Sequence[str]
) -> TableFile:
    module, name = TABLES[format]
    table: TableFile = getattr(import_module(f"{__package__}.{module}"), name)(path, data, encoding, wanted)
    return table


def open_sheets(path: Path, encoding: str | None = None, wanted: Sequence[str] = ()) -> list[Sheet]:
    """The sheets that have any cells. `wanted` are names that a header may have."""
    if path.suffix.lower() in (".kml", ".kmz"):
        from dialect_norm.formats.tables.kml import read_places

        return [read_places(path, encoding)]
    check_supported(path)
    format = EXTENSIONS.get(path.suffix.lower(), "")
    table = open_table(path, read_bytes(path), format if format in TABLES else "tsv", encoding, wanted)
    filled = [sheet for sheet in table.sheets if not sheet.is_empty]
    if not filled:
        raise DialectNormError(f"{path}: is empty.")
    return filled


def pick_sheets(path: Path, sheets: Sequence[Sheet], fits: Callable[[Sheet], object]) -> list[Sheet]:
    """Every sheet that fits, and a notice of the others. If none does, the likeliest, for its fault to be named."""
    taken = list(filter(fits, sheets)) if sheets[1:] else []
    taken = taken or [next((sheet for sheet in sheets if sheet.header is not None), sheets[0])]
    for sheet in taken:
        check_rows_above(path, sheet)
    if left := [sheet.title for sheet in sheets if sheet not in taken]:
        notice(f"{path}: left out the sheets that hold no such table: {listing(left)}.")
    return taken


def read_table(path: Path, encoding: str | None = None, wanted: Sequence[str] = ()) -> Sheet:
    """For a file that is one table: the first sheet that has a header, or else any cells."""
    return pick_sheets(path, open_sheets(path, encoding, wanted), lambda _: False)[0]


def table_format(path: Path) -> str:
    """The format that a new table's name asks for."""
    format = EXTENSIONS.get(path.suffix.lower(), "")
    if format not in TABLES:
        raise DialectNormError(
            f"{path}: a table's name ends in one of {', '.join(f'.{name}' for name in TABLES)}."
        )
    return format


def table_bytes(path: Path, names: Sequence[str], rows: Sequence[Row]) -> bytes:
    """A new table in the format of the path's extension. No cell of it runs as a formula."""
    format = table_format(path)
    if format == "xlsx":
        from dialect_norm.formats.tables.xlsx import xlsx_bytes

        return xlsx_bytes([names, *rows], path)
    if format == "parquet":
        from dialect_norm.formats.tables.parquet import parquet_bytes

        return parquet_bytes(names, rows)
    if format == "jsonl":
        return json_lines_bytes(names, rows)
    return delimited_bytes([names, *rows], "," if format == "csv" else "\t")


def write_table(path: Path, names: Sequence[str], rows: Sequence[Row], overwrite: bool = False) -> None:
    write_file(path, table_bytes(path, names, rows), overwrite)
