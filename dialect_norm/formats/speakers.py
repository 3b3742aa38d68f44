"""What is known about a segment's speaker: from the file itself, and from the user's table of speakers."""

import unicodedata
from pathlib import Path
from typing import Any

from dialect_norm.corpus import Utterance
from dialect_norm.errors import DialectNormError
from dialect_norm.formats.document import Segment, listing
from dialect_norm.formats.names import PLACE_FIELDS, field_of
from dialect_norm.formats.numbers import to_number
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.tables.files import read_table
from dialect_norm.formats.tables.sheet import cell_text, filled_cells
from dialect_norm.progress import notice
from dialect_norm.text.words import fold

_DEGREES = {"latitude": 90, "longitude": 180}
_NO_VALUE = ("", "-", "na", "n/a", "#n/a", "nan", "null", "?")


class Speakers:
    """The table that `--speakers` names, or an empty one.

    A `file` column keeps apart the speakers that share a code, and a row with a file and no speaker is about
    everyone in that file.
    """

    def __init__(self, options: ReadOptions) -> None:
        self._path = options.speakers
        self._rows = _read_rows(options.speakers, options.encoding) if options.speakers else {}
        self._unlisted: dict[str, None] = {}

    def facts(self, path: Path, segment: Segment) -> dict[str, Any]:
        """The table's facts about whoever speaks the segment."""
        if not self._rows:
            return {}
        speaker = fold(segment.speaker or "")
        files = fold(path.name), fold(path.stem)
        # A file that names no speaker may be named after one.
        keys = [(file, who) for who in (speaker or files[1], "") for file in (*files, "")]
        found = next((self._rows[key] for key in keys if key in self._rows), None)
        if found is None:
            self._unlisted[segment.speaker or path.name] = None
        return found or {}

    def describe(self, path: Path, segment: Segment) -> Utterance:
        """The segment as an utterance that has everything but its words."""
        facts = (segment.facts or {}) | self.facts(path, segment)
        place = {name: facts.pop(name, None) for name in PLACE_FIELDS}
        for name in _DEGREES:
            place[name] = to_number(place[name]) if isinstance(place[name], str) else place[name]
        name, file = f"{path.name}:{segment.address}", str(path)
        return Utterance(
            [],
            None,
            name,
            speaker=segment.speaker,
            file=file,
            start=segment.start,
            end=segment.end,
            facts=facts or None,
            **place,
        )

    def report_unlisted(self) -> None:
        if self._unlisted:
            notice(f"{self._path}: has no row for {listing(self._unlisted)}.")


def _read_rows(path: Path, encoding: str | None) -> dict[tuple[str, str], dict[str, Any]]:
    sheet = read_table(path, encoding, ["speaker"])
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
        if key is None:
            raise DialectNormError(
                f'{path}: has no column "speaker". Its columns are: {listing(sheet.labels)}.'
            )
        names[key] = "speaker"
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for position, row in sheet.body():
        if not filled_cells(row):
            continue
        place = f"{path}, {sheet.address(position)}"
        cells = {
            name: unicodedata.normalize("NFC", cell_text(row, n).strip()) for n, name in enumerate(names)
        }
        who = fold(cells.pop("file", "")), fold(cells.pop("speaker", ""))
        facts: dict[str, Any] = {name: text for name, text in cells.items() if text.lower() not in _NO_VALUE}
        if not any(who):
            raise DialectNormError(f"{place}: names no speaker. Add one, or delete the row.")
        for name in _DEGREES.keys() & facts.keys():
            degrees = to_number(facts[name])
            if degrees is None or abs(degrees) > _DEGREES[name]:
                raise DialectNormError(
                    f'{place}: the {name} "{facts[name]}" is not in decimal degrees, such as 61.5.'
                )
            facts[name] = degrees
        earlier = rows.setdefault(who, facts)
        if any(earlier.get(name) != facts.get(name) for name in PLACE_FIELDS):
            raise DialectNormError(
                f'{place}: "{who[1] or who[0]}" has another place in an earlier row. '
                'Keep one, or add a "file" column.'
            )
    return rows
