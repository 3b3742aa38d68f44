"""ELAN's tab-delimited export, with a row or a column for each tier. The standard layer is a new column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.document import SAMPLE, Segment
from dialect_norm.formats.documents.tier import Annotation, Tier
from dialect_norm.formats.documents.tiered import TieredDocument
from dialect_norm.formats.names import Role, layer_name, parse_layer_name, role_of
from dialect_norm.formats.parsing.numbers import to_seconds
from dialect_norm.formats.tables.delimited import TabbedFile
from dialect_norm.formats.tables.sheet import Row, cell_text, filled_cells

UNRECORDED = "unknown"  # the model of a column with no header to name it
_TIME = re.compile(
    r"(?P<clock>\d{1,3}(?::\d\d){1,2}(?:[.,]\d+)?)|(?P<seconds>\d{1,9}[.,]\d+(?:[eE][-+]?\d\d?)?)|(?P<ms>\d{1,10})"
)
_FRAMES = re.compile(r"\d\d(?::\d\d){3}")
_HEADER_NAME = re.compile(r"(?i)(?:begin|end) time - |tier(?: name)?$")
_MILLISECONDS = re.compile(r"(?i).* - msec")
_FILE = re.compile(r"(?i).*\.eaf")


@dataclass
class Layout:
    names: int  # the first columns, which name the tier and the participant
    start: int | None
    end: int | None
    text: int  # the first column of text
    unit: int  # of the times, in parts of a second
    header: int | None


def layout_of(rows: Sequence[Row]) -> Layout | None:
    """None if the rows are no such export."""
    numbered = [(n, [cell.strip() for cell in row]) for n, row in enumerate(rows[:SAMPLE]) if _is_data(row)]
    header = next((n for n, row in numbered[:5] if any(map(_HEADER_NAME.match, row))), None)
    body = [row for n, row in numbered if header is None or n > header]
    if not body:
        return None
    kinds = [_usual_kind([cell_text(row, column) for row in body]) for column in range(min(len(body[0]), 30))]
    start = next((column for column, kind in enumerate(kinds[:5]) if kind), None)
    if start is None:
        # A list of words may have "text" in it, but no tier comes back there.
        repeats = len({row[0] for row in body}) < len(body)
        is_export = header is None and repeats and all(map(_names_a_tier, body))
        return Layout(2, None, None, 2, 1, None) if is_export else None
    if header is None and not any(map(_kind, body[0])):  # It is the header of some other table.
        return None
    text = start + len(list(takewhile(lambda kind: kind is not None, kinds[start:])))
    times = [column for column in range(start, text) if kinds[column]]
    if kinds[:start].count(None) > 2 or not any(row[times[-1] + 1 :] for row in body):
        return None
    # Each time may come in several notations, and the end in the same order as the start.
    end = next((column for column in times[1:] if kinds[column] == kinds[start]), None)
    if end is None and header is None and not (start == 2 and all(map(_names_a_tier, body))):
        if len(times) < 2:
            return None
        end = times[1]
    is_whole = kinds[start] == kinds[end or start] == "ms"
    if header is not None:
        in_ms = is_whole or _MILLISECONDS.fullmatch(cell_text(rows[header], start).strip())
        return Layout(start, start, end, times[-1] + 1, 1000 if in_ms else 1, header)
    are_ids = len(body) > 10 and len({row[0] for row in body}) == len(body)
    # Two columns of small whole numbers count sentences and words.
    are_counts = is_whole and all(len(cell_text(row, end or start)) < 4 for row in body)
    return (
        None
        if are_ids or are_counts
        else Layout(start, start, end, times[-1] + 1, 1000 if is_whole else 1, None)
    )


class ElanTextFile(TieredDocument):
    """An annotation's node is its row and column, and a new layer's node is its column."""

    def _read(self, data: bytes) -> list[Segment]:
        segments = super()._read(data)
        for segment in segments if self._layout.end is None else ():
            segment.end = None
        return segments

    def _read_tiers(self, data: bytes) -> list[Tier]:
        self._file = TabbedFile(self.path, data, self.options.encoding, (), "\t")
        self._sheet, self.encoding = self._file.sheets[0], self._file.encoding
        layout = layout_of(self._sheet.rows)
        if layout is None:
            raise DialectNormError(
                f"{self.path}: is not ELAN's tab-delimited text, with a tier, times and text in each row. "
                "Pass `format=tsv` and `column=`."
            )
        self._layout, self._sheet.header, self.timed = layout, layout.header, layout.start is not None
        self._columns: dict[Tier, int] = {}  # of each tier's text
        self._new_columns: dict[int, int] = {}
        # Below the first row of data, a stray line is a fault, and no title.
        below = dropwhile(lambda entry: not _is_data(entry[1]), self._sheet.body())
        rows = [
            (position, row) for position, row in below if filled_cells(row) and not row[0].startswith("#")
        ]
        columns = [
            column
            for column in range(layout.text, self._sheet.width)
            if not _FILE.fullmatch(cell_text(rows[0][1], column))
            and (layout.header is not None or any(cell_text(row, column).strip() for _, row in rows))
        ]
        groups: dict[tuple[str, str], list[int]] = {}
        for position, row in rows:
            names = [*filled_cells(row[: layout.names]), "", ""]
            groups.setdefault((names[0], names[1]), []).append(position)
        shared = len({name for name, _ in groups}) < len(groups)
        return [
            tier
            for (name, participant), positions in groups.items()
            for tier in self._tiers_of(
                f"{name}@{participant}" if shared else name, participant, positions, columns
            )
        ]

    def _tiers_of(self, name: str, participant: str, positions: list[int], columns: list[int]) -> list[Tier]:
        tiers: dict[str, Tier] = {}
        times = [self._times(position) for position in positions]
        for column in columns:
            label, first = self._sheet.labels[column], next(iter(tiers.values()), None)
            source, model = parse_layer_name(label) or ("", None)
            parent = tiers.get(source)
            if first and self._layout.header is None:  # ELAN itself writes one column of text.
                parent, model = first, UNRECORDED
            own = (name or "text") if first is None and (name or self._layout.header is None) else label
            own = f"{label}@{name}" if first and name else own
            cells = (cell_text(self._sheet.rows[position], column) for position in positions)
            annotations = [
                Annotation(
                    f"row {position + 1}",
                    text,
                    start,
                    end,
                    (position, column),
                    f"row {position + 1}" if parent else None,
                )
                for position, text, (start, end) in zip(positions, cells, times, strict=True)
            ]
            tier = Tier(
                own, annotations, role_of(own), (), participant or None, parent, model if parent else None
            )
            if tier.role is not Role.WORD:  # A listener's one-word answers are utterances of their own.
                tier.by_word = False
            tiers[label], self._columns[tier] = tier, column
        return [tier for tier in tiers.values() if tier.filled or not tier.model]

    def _times(self, position: int) -> tuple[float, float]:
        layout, row = self._layout, self._sheet.rows[position]
        if layout.start is None:
            return position, position + 1
        start, end = (
            _time(cell_text(row, column), layout.unit)
            for column in (layout.start, layout.end or layout.start)
        )
        if start is None or end is None:
            raise DialectNormError(
                f"{self.path}, row {position + 1}: has no begin and end time, as the other rows do."
            )
        return start / layout.unit, end / layout.unit

    def _add_tier(self, source: Tier, model: str) -> Tier:
        sheet, column = self._sheet, self._columns[source]
        name = layer_name(sheet.labels[column], model, sheet.names)
        if column not in self._new_columns:
            new = self._new_columns[column] = sheet.width + len(self._new_columns)
            for position, row in enumerate(sheet.rows):
                if _is_data(row):
                    self._file.put(sheet, position, new, name if position == sheet.header else "")
        return Tier(name, [], None, parent=source, model=model, node=self._new_columns[column])

    def _add_annotation(self, layer: Tier, source: Annotation) -> Annotation:
        column = self._columns.get(layer, layer.node)
        return Annotation(source.id, "", source.start, source.end, (source.node[0], column))

    def _set_text(self, annotation: Annotation, text: str) -> None:
        annotation.text = text
        position, column = annotation.node
        self._file.put(self._sheet, position, column, text)

    def to_bytes(self) -> bytes:
        self._file.encoding = self.encoding
        return self._file.to_bytes()


def _is_data(row: Row) -> bool:
    """A title may stand above the rows, and ELAN may list the media files there, on lines that start with #."""
    return len(filled_cells(row)) > 1 and not row[0].lstrip('"').startswith("#")


def _names_a_tier(row: list[str]) -> bool:
    """Without two times, only a tier's name before a participant tells an export from another table."""
    return (
        len(row) > 2
        and ("@" in row[0][1:] or role_of(row[0]) is not None or row[0] == row[1] != row[0].lower())
        and " " not in row[0]
        and not _kind(row[1])
    )


def _time(cell: str, unit: int) -> float | None:
    if _FRAMES.fullmatch(cell := cell.strip()):  # PAL has 25 frames a second. NTSC comes within 0.2 s.
        return (to_seconds(cell[:-3]) or 0) + int(cell[-2:]) / 25
    # A spreadsheet may have grouped the digits of milliseconds.
    return to_seconds(re.sub(r"[.,\s](?=\d{3}\b)", "", cell) if unit > 1 else cell)


def _usual_kind(cells: list[str]) -> str | None:
    """The notation of a column's times, "" if it is empty, and None for text. A bad cell is named later."""
    kinds = Counter(filter(None, map(_kind, cells)))
    if not any(cells):
        return ""
    return kinds.most_common(1)[0][0] if 2 * kinds.total() > len(cells) else None


def _kind(cell: str) -> str | None:
    found = _TIME.fullmatch(cell)
    return found.lastgroup if found else "frames" if _FRAMES.fullmatch(cell) else None
