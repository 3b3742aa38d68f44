"""The answers that a folder's files have had. A layer has no place to say that a person has checked a word."""

import json
from pathlib import Path
from typing import NamedTuple

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_file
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
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format_version"] <= FORMAT_VERSION:
                for name, segments in stored["files"].items():
                    for address, entries in segments.items():
                        self.entries(name, address).update(
                            (key, Entry(str(form), str(sheet))) for key, (form, sheet) in entries.items()
                        )
                return
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise DialectNormError(
                f"{self._path}: is damaged. Delete it, and apply the sheets again."
            ) from error
        raise DialectNormError(f"{self._path}: was written by a newer release. Upgrade dialect-norm.")

    def entries(self, name: str, address: str) -> Entries:
        """A segment's answers. What is put into them is saved."""
        return self._files.setdefault(name, {}).setdefault(address, {})

    def save(self) -> None:
        files = {name: {a: e for a, e in segments.items() if e} for name, segments in self._files.items()}
        data = json.dumps({"format_version": FORMAT_VERSION, "files": files}) + "\n"
        with atomic_file(self._path, overwrite=True) as scratch:
            scratch.write_text(data, "utf-8")
