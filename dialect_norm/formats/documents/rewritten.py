"""Formats with no place for a second layer. Their standard layer is a copy with the speech rewritten."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, zip_longest
from pathlib import Path
from typing import Any

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.documents.plain import standard_file
from dialect_norm.formats.parsing.decoding import read_bytes
from dialect_norm.formats.twin_folders import model_of
from dialect_norm.text.marks import counterparts


@dataclass(slots=True)
class Run:
    """Text with no markup inside it. With no `node` it is a break or a tab, which is never rewritten."""

    text: str
    node: Any = None


@dataclass(slots=True)
class Stretch:
    """One speaker's text, as the markup cuts it into runs."""

    address: str
    runs: list[Run]
    speaker: str | None = None
    start: float | None = None
    end: float | None = None

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


class RewrittenDocument(Document):
    keeps_source = False

    @abstractmethod
    def _stretches(self, data: bytes, path: Path) -> list[Stretch]:
        """Read a file. The last one that was read is the one that is edited and written."""

    @abstractmethod
    def _set_text(self, node: Any, text: str) -> None: ...

    def _read(self, data: bytes) -> list[Segment]:
        self.advice = "Name its standard version with `standard=`."
        segments = [
            Segment(s.address, [s.text], False, (s,), None, s.speaker, s.start, s.end)
            for s in self._stretches(data, self.path)
        ]
        other = None if self.layer == "none" else standard_file(self.path, self.options.standard)
        if other and (self.options.standard or other.suffix == self.path.suffix):
            self._read_standard(other, segments)
        return segments

    def _read_standard(self, other: Path, segments: list[Segment]) -> None:
        for segment, stretch in zip_longest(segments, self._stretches(read_bytes(other), other)):
            if not (segment and stretch) or segment.address != stretch.address:
                raise DialectNormError(
                    f"{self.path}, {(segment or stretch).address}: does not line up with {other}. "
                    "Give both files the same cues or paragraphs."
                )
            segment.slots, segment.standard = (stretch,), [stretch.text]
        self.layer_path, self.taken = other, f"standard text from {other}"
        self.model = None if self.options.standard else model_of(other)

    def _add_layer(self, model: str) -> None:
        pass

    def _write(self, slot: Stretch, form: str) -> None:
        texts = cut_like(re.sub(r"[\r\n]+", " ", form), [run.text for run in slot.runs])
        written = [position for position, run in enumerate(slot.runs) if run.node is not None]
        last = written[0]
        for position, run in enumerate(slot.runs):
            if run.node is not None:
                last = position
            elif (
                letters := texts[position].replace(run.text, "", 1).strip()
            ):  # They have taken the place of a break.
                texts[last] = texts[last] + letters if last < position else letters + texts[last]
        for position in written:
            run = slot.runs[position]
            if run.text != texts[position]:
                run.text = texts[position]
                self._set_text(run.node, run.text)


def cut_like(form: str, pieces: Sequence[str]) -> list[str]:
    """`form` in as many pieces, so that each word stays under the markup that it had."""
    if len(pieces) == 1:
        return [form]
    text = "".join(pieces)
    old, new = re.split(r"(\s+)", text), re.split(r"(\s+)", form)
    if len(old) == len(new):
        places = []
        for before, after, start in zip(old, new, accumulate(map(len, new), initial=0), strict=False):
            inside = range(len(before)) if before == after else [0, *counterparts(before, after)[1:]]
            places += [start + place for place in inside[: len(before)]]
        places.append(len(form))
    else:
        places = counterparts(text, form)
        # Letters that are added at the start of a word go with that word.
        for space in re.finditer(r"\s(?=\S)", text):
            if form[places[space.start()] :][:1].isspace():
                places[space.end()] = min(places[space.end()], places[space.start()] + 1)
    cuts = [places[cut] for cut in accumulate(map(len, pieces[:-1]))]
    return [form[start:end] for start, end in pairwise([0, *cuts, len(form)])]
