"""Plain text, an utterance a line. Its standard layer is a second file with the same lines."""

import os
import re
from itertools import chain
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.parsing.decoding import read_text, split_end, split_lines
from dialect_norm.formats.twin_folders import model_of, twin_folder

_STANDARD_SUFFIXES = (".norm", ".standard", ".std", ".tgt", ".trg", ".target")
_COUNTERPARTS = {"dialect": "standard", "source": "target", "src": "tgt", "raw": "norm"}


def standard_file(path: Path, named: str | None = None) -> Path | None:
    """The file that is line-aligned with `path`: the one named, or one beside it that its name gives away."""
    if named:
        return Path(named)
    renamed = re.sub("|".join(_COUNTERPARTS), lambda word: _COUNTERPARTS[word[0]], path.name)
    names = [
        renamed,
        f"{path.stem}.standard{path.suffix}",
        *(path.stem + suffix for suffix in _STANDARD_SUFFIXES),
    ]
    for name in (*names, f"Standard{path.suffix}", f"standard{path.suffix}"):
        candidate = path.parent / name
        if name.casefold() != path.name.casefold() and candidate.is_file() and not _has_pairs(candidate):
            return candidate
    # `normalize` gives a folder with the same layout.
    whole = path.absolute()
    by_name = ((folder, Path(f"{folder}.standard")) for folder in whole.parents[:-1])
    recorded = ((folder, twin_folder(folder, "standard")) for folder in whole.parents)
    for folder, twin in chain(by_name, recorded):
        # Path.is_file raises for a name that is too long.
        if twin and os.path.isfile(candidate := twin / whole.relative_to(folder)):  # noqa: PTH113
            return candidate if path.is_absolute() else Path(os.path.relpath(candidate))
    return None


def _has_pairs(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix == ".norm" and b"\t" in file.read(4096)


class PlainText(Document):
    keeps_source = False

    def _read(self, data: bytes) -> list[Segment]:
        text = self._decode(data)
        self._lines = split_lines(text)
        self.advice = "Name the file of line-aligned standard text with `standard=`."
        segments = [
            Segment(f"line {number + 1}", [split_end(line)[0]], False, (number,))
            for number, line in enumerate(self._lines)
            if line.strip()
        ]
        other = None if self.layer == "none" else standard_file(self.path, self.options.standard)
        if other:
            self._read_standard(other, segments)
        return segments

    def _read_standard(self, other: Path, segments: list[Segment]) -> None:
        text, self.encoding = read_text(other, self.options.encoding)
        lines = split_lines(text)
        # Blank lines at the end stand for missing answers, or for nothing.
        filled = [len(split_lines("".join(side).rstrip())) for side in (self._lines, lines)]
        if max(filled) > min(len(self._lines), len(lines)):
            raise DialectNormError(
                f"{self.path}: has {filled[0]:,} lines and {other} has {filled[1]:,}, so they are not "
                "line-aligned. Give each dialect line one standard line."
            )
        self._lines, self.layer_path, self.taken = lines, other, f"standard text from {other}"
        self.model = None if self.options.standard else model_of(other)
        # Many files that answer one standard text are a questionnaire, with a file for each informant.
        informant = self.path.stem if other.stem.casefold() == "standard" else None
        informant = None if informant in _COUNTERPARTS else informant
        for segment in segments:
            line = split_end(lines[segment.slots[0]])[0]
            segment.standard = [line if line.strip() else None]
            segment.speaker = informant

    def _add_layer(self, model: str) -> None:
        pass

    def _write(self, slot: int, form: str) -> None:
        self._lines[slot] = re.sub(r"[\r\n]+", " ", form) + split_end(self._lines[slot])[1]

    def to_bytes(self) -> bytes:
        return self._encode(self._lines)
