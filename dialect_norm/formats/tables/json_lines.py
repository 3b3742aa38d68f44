"""JSON Lines. A new key is appended to the line's own text, so numbers keep their digits."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import decode, split_end, split_lines
from dialect_norm.formats.tables.sheet import MAX_COLUMNS, Row, Sheet, TableFile


class JsonLinesFile(TableFile):
    def __init__(self, path: Path, data: bytes, encoding: str | None, wanted: Sequence[str]) -> None:
        text, self.encoding = decode(data, path, encoding)
        self._lines = split_lines(text)
        columns: dict[str, int] = {}
        rows: list[Row] = []
        for number, line in enumerate(self._lines, 1):
            record = _record(line, f"{path}, line {number}") if line.strip() else {}
            for key in record:
                columns.setdefault(key, len(columns))
            if len(columns) > MAX_COLUMNS:
                raise DialectNormError(
                    f"{path}, line {number}: the objects have over {MAX_COLUMNS} different keys."
                )
            rows.append([record.get(key) for key in columns] if record else ())
        self._keys = list(columns)
        self.sheets = [Sheet([tuple(columns), *rows], 0, first_number=0)]

    def add_column(self, sheet: Sheet, name: str, note: str) -> int:
        self._keys.append(name)
        return len(self._keys) - 1

    def put(self, sheet: Sheet, row: int, column: int, value: str | list[str]) -> None:
        content, end = split_end(self._lines[row - 1])
        key = self._keys[column]
        if key in (record := json.loads(content)):
            content = _dumps(record | {key: value})
        else:
            head, _, tail = content.rpartition("}")
            content = f"{head}, {_dumps({key: value})[1:]}{tail}"
        self._lines[row - 1] = content + end

    def to_bytes(self) -> bytes:
        return self.encoding.bom + self.encoding.encode("".join(self._lines))


def json_lines_bytes(names: Sequence[str], rows: Iterable[Row]) -> bytes:
    return "".join(_dumps(dict(zip(names, row, strict=False))) + "\n" for row in rows).encode()


def _record(line: str, place: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
        cause = "it is not an object"
    except (ValueError, RecursionError) as error:
        record, cause = None, getattr(error, "msg", "it is nested too deeply, or a number is too long")
    if not isinstance(record, dict):
        raise DialectNormError(f"{place}: is not JSON Lines ({cause}). Write one whole object on each line.")
    return record


def _dumps(value: object) -> str:
    # Half of a surrogate pair is valid JSON only as an escape.
    return json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()
