"""The JSON of Whisper and its relatives. A new key goes into each segment's own text, so all else stays."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.names import Role, layer_name, parse_layer_name, role_of
from dialect_norm.formats.parsing.numbers import to_seconds

# OpenAI's Whisper and WhisperX, whisper.cpp, and the transformers pipeline.
SEGMENT_LISTS = ("segments", "transcription", "chunks")
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    value: Any
    start: int
    end: int


class WhisperFile(Document):
    """A slot is where a segment's object starts in the text."""

    def _read(self, data: bytes) -> list[Segment]:
        self._text = self._decode(data)
        self._forms: dict[int, str] = {}
        self._top = len(self._text) - len(self._text.lstrip())
        self._source = self.options.column or "text"
        records = self._records()
        self._keys = {key: None for record in records for key in record.value}
        self._key = self._choose()
        segments = []
        for number, (record, start, _) in enumerate(records, 1):
            text, form = record.get(self._source), record.get(self._key)
            if self._source not in record or not isinstance(text, str | None):
                raise DialectNormError(
                    f'{self.path}, segment {number}: has no text under "{self._source}". '
                    f"Its keys are: {listing(record) or 'none'}. Pick one with `column=`."
                )
            if text and text.strip():
                forms = [form.strip() if isinstance(form, str) else None] if self._key else None
                speaker = None if record.get("speaker") is None else str(record["speaker"]).strip()
                segments.append(
                    Segment(
                        f"segment {number}", [text.strip()], False, (start,), forms, speaker, *_times(record)
                    )
                )
        return segments

    def _records(self) -> list[_Member]:
        try:
            whole = json.loads(self._text)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is nested too deeply, or a number is too long")
            raise DialectNormError(
                f"{self.path}, line {getattr(error, 'lineno', 1)}: is not readable JSON ({cause}). "
                "If it has an object on each line, pass `format=jsonl`."
            ) from None
        start = self._top if isinstance(whole, list) else None
        if isinstance(whole, dict):
            members = self._members(self._top)
            start = next((members[k].start for k in SEGMENT_LISTS if isinstance(whole.get(k), list)), None)
        records = [] if start is None else list(self._values(start))
        if start is None or not all(isinstance(record.value, dict) for record in records):
            raise DialectNormError(
                f'{self.path}: is JSON with no list of "segments", as Whisper writes it. '
                "Save the speech as JSON Lines, with an object for each utterance."
            )
        return records

    def _values(self, start: int) -> Iterator[_Member]:
        """What the list or object at `start` holds, with an object's keys and values in turn."""
        position = start + 1
        while True:
            gap = _GAP.match(self._text, position)
            assert gap is not None
            if self._text[gap.end()] in "]}":
                return
            value, position = _DECODER.raw_decode(self._text, gap.end())
            yield _Member(value, gap.end(), position)

    def _members(self, start: int) -> dict[str, _Member]:
        values = self._values(start)
        return {key.value: value for key, value in zip(values, values, strict=True)}

    def _choose(self) -> str | None:
        ours = {key: made for key in self._keys if (made := parse_layer_name(key))}
        if ours and not self.options.column:
            self._source = next(iter(ours.values()))[0]
        models = {key: model for key, (source, model) in ours.items() if source == self._source}
        self.models = list(models.values())
        self.advice = (
            f"Its segments have the keys: {listing(self._keys) or 'none'}. Pick one with `standard=`."
        )
        if self.layer == "none":
            return None
        named = self.options.standard
        if named and named not in self._keys:
            raise DialectNormError(f'{self.path}: no key "{named}". {self.advice}')
        people = [key for key in self._keys if role_of(key) is Role.STANDARD and key not in ours]
        key = named or next(iter([*(people if self.layer == "any" else ()), *models]), None)
        self.model, self.taken = models.get(key or ""), f"standard from the key {key}" if key else ""
        return key

    def _add_layer(self, model: str) -> None:
        self._key = layer_name(self._source, model, self._keys)

    def _write(self, slot: int, form: str) -> None:
        self._forms[slot] = form

    def to_bytes(self) -> bytes:
        forms = dict(self._forms)
        if forms and self._text[self._top] == "{" and self._source in self._members(self._top):
            # The whole text is the segments' over again, so it follows their corrections.
            forms[self._top] = " ".join(form for s in self.segments for form in s.standard or () if form)
        pieces: list[str] = []
        position = 0
        for start, end, text in sorted(map(self._edit, forms, forms.values())):
            pieces += self._text[position:start], text
            position = end
        return self._encode([*pieces, self._text[position:]])

    def _edit(self, start: int, form: str) -> tuple[int, int, str]:
        members = self._members(start)
        if old := members.get(self._key or ""):
            return old.start, old.end, _dumps(form)
        indent = self._text[start + 1 : self._text.index('"', start)] or " "
        end = members[self._source].end
        return end, end, f",{indent}{_dumps(self._key)}: {_dumps(form)}"


def _dumps(text: str | None) -> str:
    # Half of a surrogate pair is valid JSON only as an escape.
    return json.dumps(text, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _times(record: dict[str, Any]) -> tuple[float | None, float | None]:
    pair, unit = [record.get("start"), record.get("end")], 1
    if isinstance(record.get("offsets"), dict):
        pair, unit = [record["offsets"].get("from"), record["offsets"].get("to")], 1000
    elif isinstance(record.get("timestamp"), list) and len(record["timestamp"]) == 2:
        pair = record["timestamp"]
    start, end = (to_seconds(str(value)) for value in pair)
    return start and start / unit, end and end / unit
