"""Parquet. The other columns keep their types, and the table its metadata."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import check_size
from dialect_norm.formats.tables.sheet import Row, Sheet, TableFile, cell_text


class ParquetFile(TableFile):
    binary = True

    def __init__(self, path: Path, data: bytes, encoding: str | None, wanted: Sequence[str]) -> None:
        try:
            file = pq.ParquetFile(pa.BufferReader(data))
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            # Runs of one value take no room in the file, but a byte or more each once they are read.
            check_size(path, sum(max(g.total_byte_size, g.num_rows * g.num_columns) for g in groups))
            self._table = file.read()
            columns = [column.to_pylist() for column in self._table.columns]
        except DialectNormError:
            raise
        except (pa.ArrowException, OSError, ValueError) as error:
            raise DialectNormError(f"{path}: is not a readable Parquet file. Write it again.") from error
        self._added: dict[int, tuple[str, str]] = {}
        self._changed: dict[int, list[Any]] = {}
        self.sheets = [Sheet([self._table.column_names, *zip(*columns, strict=True)], 0, first_number=0)]

    def add_column(self, sheet: Sheet, name: str, note: str) -> int:
        column = self._table.num_columns + len(self._added)
        self._added[column], self._changed[column] = (name, note), [None] * len(self._table)
        return column

    def put(self, sheet: Sheet, row: int, column: int, value: str | list[str]) -> None:
        if column not in self._changed:
            self._changed[column] = self._table.column(column).to_pylist()
        self._changed[column][row - 1] = value

    def to_bytes(self) -> bytes:
        table = self._table
        for column, values in sorted(self._changed.items()):
            if column in self._added:
                name, note = self._added[column]
                kind = pa.list_(pa.string()) if any(isinstance(v, list) for v in values) else pa.string()
                table = table.append_column(
                    pa.field(name, kind, metadata={"made_by": note}), pa.array(values, kind)
                )
            else:
                table = table.set_column(
                    column, table.field(column), pa.array(values, table.field(column).type)
                )
        return _bytes(table)


def parquet_bytes(names: Sequence[str], rows: Sequence[Row]) -> bytes:
    arrays = []
    for column in range(len(names)):
        try:
            arrays.append(pa.array([row[column] for row in rows]))
        except (pa.ArrowException, OverflowError):  # A spreadsheet's column may mix numbers and text.
            arrays.append(pa.array([cell_text(row, column) for row in rows]))
    return _bytes(pa.table(arrays, names=names))


def _bytes(table: Any) -> bytes:
    output = pa.BufferOutputStream()
    pq.write_table(table, output, compression="zstd")
    return bytes(output.getvalue())
