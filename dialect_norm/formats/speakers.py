"""What is known about a segment's speaker: from the file itself, and from the user's table of speakers."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.formats.document import Segment
from dialect_norm.formats.names import PLACE_FIELDS, field_of
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.coordinates import coordinate_columns, read_points, to_degrees
from dialect_norm.formats.parsing.numbers import NO_VALUE
from dialect_norm.formats.tables.files import open_sheets, pick_sheets
from dialect_norm.formats.tables.sheet import Sheet, is_comment

_AXES = ("latitude", "longitude")


class Speakers:
    """The table of speakers that the options name, or an empty one.

    A `file` column keeps apart the speakers that share a code, and a row with a file and no speaker is about
    everyone in that file. A table with neither column lists places.
    """

    def __init__(self, options: ReadOptions | None = None) -> None:
        self._path = options.speakers if options else None
        self._rows: dict[tuple[str, str], dict[str, Any]] = {}
        self._of_places = False
        if options and self._path:
            self._rows, self._of_places = _read_table(self._path, options.encoding)
        self._unlisted: dict[str, None] = {}

    def facts(self, path: Path, segment: Segment) -> dict[str, Any]:
        """The table's facts about whoever speaks the segment."""
        if not self._rows:
            return {}
        speaker = fold(segment.speaker or "")
        files = fold(path.name), fold(path.stem)
        # A file that names no speaker may be named after one.
        # A recording in several parts has one row: "7" serves 7_1.xml and 7_2.xml.
        wholes = [files[1][: cut.start()] for cut in re.finditer(r"(?<=.)[-_. ]", files[1])][::-1]
        keys = [(file, who) for who in (speaker or files[1], "") for file in (*files, *wholes, "")]
        location = (segment.facts or {}).get("location") if self._of_places else None
        if self._of_places:
            keys = [("", fold(str(location)))] if location else [("", speaker), ("", files[1])]
        found = next((self._rows[key] for key in keys if key in self._rows), None)
        if found is None:
            self._unlisted[str(location or segment.speaker or path.name)] = None
        return found or {}

    def describe(self, path: Path, segment: Segment) -> Utterance:
        """The segment as an utterance that has everything but its words."""
        facts = (segment.facts or {}) | self.facts(path, segment)
        place = {name: facts.pop(name, None) for name in PLACE_FIELDS}
        for name in _AXES:
            place[name] = to_degrees(place[name], name) if isinstance(place[name], str) else place[name]
        name, file = f"{path.name}:{segment.id or segment.address}", str(path)
        return Utterance(
            [],
            None,
            name,
            speaker=segment.speaker,
            file=file,
            start=segment.start,
            end=segment.end,
            facts=facts or None,
            asked=segment.asked,
            **place,
        )

    def laid_over(self, corpus: Corpus) -> Corpus:
        """The corpus with the table's facts in place of its own."""
        if not self._rows:
            return corpus
        described = []
        for u in corpus:
            own = {name: getattr(u, name) for name in PLACE_FIELDS}
            segment = Segment("", [], True, (), speaker=u.speaker, facts=(u.facts or {}) | own)
            told = self.describe(Path(corpus.origin.name), segment) if u.speaker else u
            described.append(replace(u, facts=told.facts, **{name: getattr(told, name) for name in own}))
        self.report_unlisted()
        return corpus.with_utterances(described)

    def report_unlisted(self) -> None:
        if self._unlisted:
            notice(f"{self._path}: has no row for {listing(self._unlisted)}.")


def _read_table(path: Path, encoding: str | None) -> tuple[dict[tuple[str, str], dict[str, Any]], bool]:
    """The rows of every sheet of speakers, or if there is none, of places; and whether they are places."""
    sheets = open_sheets(path, encoding, ["speaker"])
    lists_people = {}
    for sheet in sheets:
        with suppress(DialectNormError):
            lists_people[sheet] = not {"speaker", "file"}.isdisjoint(_column_names(path, sheet))
    of_places = not any(lists_people.values())
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    spellings: dict[tuple[str, str], str] = {}  # "Kitee" and "kitee" are one place, and "F" and "f" one sex
    for sheet in pick_sheets(path, sheets, lambda sheet: lists_people.get(sheet) is (not of_places)):
        _add_rows(path, sheet, of_places, rows, spellings)
    return rows, of_places


def _column_names(path: Path, sheet: Sheet) -> list[str]:
    if sheet.header is None:
        raise DialectNormError(
            f"{path}: needs a header, such as: speaker, location, dialect_area, latitude, longitude."
        )
    names = []
    for label in sheet.labels:
        field = field_of(label) or ("dialect_area" if fold(label) == "dialect" else None)
        names.append(field if field in ("speaker", "file", *PLACE_FIELDS) and field not in names else label)
    if "speaker" not in names and "file" not in names:
        key = next((n for n, name in enumerate(names) if fold(name) in ("id", "code", "name", "tier")), None)
        if key is not None:
            names[key] = "speaker"
        elif "location" not in names:
            raise DialectNormError(
                f'{path}: has no column "speaker". Its columns are: {listing(sheet.labels)}.'
            )
    return names


def _add_rows(
    path: Path,
    sheet: Sheet,
    of_places: bool,
    rows: dict[tuple[str, str], dict[str, Any]],
    spellings: dict[tuple[str, str], str],
) -> None:
    names = _column_names(path, sheet)
    body = [(place, row) for place, row in sheet.records(path) if not is_comment(row)]
    columns = coordinate_columns(names)
    if not columns and any(name in names for name in _AXES):
        raise DialectNormError(
            f"{path}: needs both a latitude and a longitude. Its columns are: {listing(sheet.labels)}."
        )
    points = read_points(body, columns) if columns else [None] * len(body)
    for (place, row), point in zip(body, points, strict=True):
        cells = {name: row[n] for n, name in enumerate(names) if n not in (columns or ())}
        who = fold(cells.pop("file", "")), fold(cells["location"] if of_places else cells.pop("speaker", ""))
        if not any(who):
            raise DialectNormError(
                f"{place}: names no {'place' if of_places else 'speaker'}. Add one, or delete the row."
            )
        facts: dict[str, Any] = {
            name: spellings.setdefault((name, fold(text)), text)
            for name, text in cells.items()
            if text.lower() not in NO_VALUE
        }
        facts.update(zip(_AXES, point or (), strict=False))
        earlier = rows.setdefault(who, facts)
        if any(earlier.get(name, facts[name]) != facts[name] for name in PLACE_FIELDS if name in facts):
            raise DialectNormError(
                f'{place}: "{who[1] or who[0]}" has another place in an earlier row. '
                'Keep one, or add a "file" column.'
            )
        earlier.update(facts | earlier)
