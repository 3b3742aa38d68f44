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
FORMAT_VERSION = 2  # 1 has no answers by word, and no words that depend on context


class Entry(NamedTuple):
    form: str
    sheet: str  # its file name, after that of its folder if it lay elsewhere
    length: int = 1  # of the dialect text that it is for; format 1 does not say
    row: str | None = None  # for an answer by word, the suggestion of its row


# By a word's start in its segment and its setting, as in "12 0a1b2c3d".
Entries = dict[str, Entry]
# A dialect word and its suggestion, without the capitals and marks of any one occurrence.
WordKey = tuple[str, str]


def _entry(form: str, sheet: str, length: int = 1, row: str | None = None) -> Entry:
    return Entry(str(form), str(sheet), int(length), None if row is None else str(row))


def key_of(place: WordPosition) -> str:
    return f"{place.start} {place.setting}"


class Record:
    """One hidden file in the folder of the transcripts."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / RECORD
        self._files: dict[str, dict[str, Entries]] = {}
        self.depends: set[WordKey] = set()  # marked as depending on context
        if not self._path.exists():
            return
        with stored_fields(self._path, FORMAT_VERSION, "Delete it, and apply the sheets again.") as stored:
            for name, segments in stored["files"].items():
                for address, entries in segments.items():
                    self.entries(name, address).update(
                        (key, _entry(*fields)) for key, fields in entries.items()
                    )
            self.depends.update((str(word), str(form)) for word, form in stored.get("depends", ()))

    def entries(self, name: str, address: str) -> Entries:
        """A segment's answers. What is put into them is saved."""
        return self.of_file(name).setdefault(address, {})

    def of_file(self, name: str) -> dict[str, Entries]:
        """A file's answers, by the addresses of its segments."""
        return self._files.setdefault(name, {})

    def save(self) -> None:
        files = {
            name: {
                address: {key: entry[: 3 if entry.row is None else 4] for key, entry in entries.items()}
                for address, entries in segments.items()
                if entries
            }
            for name, segments in self._files.items()
        }
        if any(files.values()) or self.depends or self._path.exists():
            fields = {"format_version": FORMAT_VERSION, "files": files, "depends": sorted(self.depends)}
            write_file(self._path, json.dumps(fields) + "\n", overwrite=True)


@contextmanager
def correcting(folder: Path) -> Iterator[Record]:
    """The folder's record, saved at the end. Another run waits until then, or it would undo this one's work."""
    with FileLock(folder / f"{RECORD}.lock"):
        record = Record(folder)
        try:
            yield record
        finally:
            record.save()
