"""The answers that a folder's files have had. A layer has no place to say that a person has checked a word."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from dialect_norm.core.files import write_file
from dialect_norm.core.versions import stored_fields
from dialect_norm.formats.review_sheet.position import WordPosition

RECORD = ".dialect-norm-answers.json"
FORMAT_VERSION = 1


class Entry(NamedTuple):
    form: str
    sheet: str  # its file name


# By a word's start in its segment and its setting, as in "12 0a1b2c3d".
Entries = dict[str, Entry]


def key_of(place: WordPosition) -> str:
    return f"{place.start} {place.setting}"


class Record:
    """One hidden file in the folder of the transcripts."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / RECORD
        self._files: dict[str, dict[str, Entries]] = {}
        if not self._path.exists():
            return
        with stored_fields(self._path, FORMAT_VERSION, "Delete it, and apply the sheets again.") as stored:
            for name, segments in stored["files"].items():
                for address, entries in segments.items():
                    self.entries(name, address).update(
                        (key, Entry(str(form), str(sheet))) for key, (form, sheet) in entries.items()
                    )

    def entries(self, name: str, address: str) -> Entries:
        """A segment's answers. What is put into them is saved."""
        return self._files.setdefault(name, {}).setdefault(address, {})

    def save(self) -> None:
        files = {name: {a: e for a, e in segments.items() if e} for name, segments in self._files.items()}
        if any(files.values()):
            data = json.dumps({"format_version": FORMAT_VERSION, "files": files}) + "\n"
            write_file(self._path, data, overwrite=True)


@contextmanager
def correcting(folder: Path) -> Iterator[Record]:
    """The folder's record, saved at the end. Another run waits until then, or it would undo this one's work."""
    with FileLock(folder / f"{RECORD}.lock"):
        record = Record(folder)
        try:
            yield record
        finally:
            record.save()
