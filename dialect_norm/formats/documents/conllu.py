"""CoNLL-U. The standard layer is a key in the MISC column, or a comment if the speech is in a comment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.names import (
    PLACE_FIELDS,
    Role,
    field_of,
    fresh_name,
    layer_name,
    parse_layer_name,
    role_of,
    stamp,
    stamped_model,
)
from dialect_norm.formats.parsing.decoding import line_end, split_end, split_lines

_TOKEN_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")
_SPARSE_KEY = "CorrectForm"  # Universal Dependencies gives it only where it differs from the form.


@dataclass(slots=True)
class _Sentence:
    first: int  # its first line that is not a comment
    comments: dict[str, tuple[str, int]]  # each value with its line
    lines: list[int] = field(default_factory=list)  # of the tokens as they were written
    forms: list[str] = field(default_factory=list)
    misc: list[str] = field(default_factory=list)


class ConlluFile(Document):
    def _read(self, data: bytes) -> list[Segment]:
        text = self._decode(data)
        self._lines, self._line_end = split_lines(text), line_end(text)
        self._new_comments: dict[int, dict[str, str]] = {}  # by the line that they come before
        self._sentences = list(self._parse())
        if not self._sentences:
            raise DialectNormError(f"{self.path}: has no tokens.")
        self._comments = {key: value for s in self._sentences for key, (value, _) in s.comments.items()}
        distinct = {misc: None for sentence in self._sentences for misc in sentence.misc}
        self._misc_keys = {key: None for misc in distinct for key in _entries(misc)}
        self._source, self._key = self._choose()
        segments = []
        for number, sentence in enumerate(self._sentences, 1):
            segment = self._words(sentence) if self._source is None else self._text(sentence, self._source)
            if segment:
                facts = {field_of(key): value for key, (value, _) in sentence.comments.items()}
                segment.address, segment.speaker = f"sentence {number}", facts.get("speaker") or None
                segment.facts = {name: facts[name] for name in PLACE_FIELDS if facts.get(name)} or None
                segment.start = _seconds(sentence.misc[0], "AlignBegin")
                segment.end = _seconds(sentence.misc[-1], "AlignEnd")
                segments.append(segment)
        return segments

    def _parse(self) -> Iterator[_Sentence]:
        comments: dict[str, tuple[str, int]] = {}
        sentence, covered = None, 0
        for number, line in enumerate([*self._lines, ""]):
            if not line.strip() or line.startswith("#"):
                if sentence and sentence.forms:
                    yield sentence
                if sentence:
                    comments, sentence, covered = {}, None, 0
                key, sign, value = line[1:].partition("=")
                if sign:
                    comments[key.strip()] = value.strip(), number
                continue
            cells = split_end(line)[0].split("\t")
            token_id = _TOKEN_ID.fullmatch(cells[0].strip())
            if len(cells) != 10 or not token_id:
                raise DialectNormError(
                    f"{self.path}, line {number + 1}: a CoNLL-U token has ten columns with tabs between "
                    f"them, and starts with a number. This line has {len(cells)}, "
                    f"and starts with {cells[0][:20]!r}."
                )
            sentence = sentence or _Sentence(number, comments)
            # A range is what was written. Its parts, and empty nodes, are analysis.
            if token_id[2] or (not token_id[3] and not 0 < int(token_id[1]) <= covered):
                covered = int(token_id[2] or 0)
                sentence.lines.append(number)
                sentence.forms.append(cells[1])
                sentence.misc.append(cells[9].strip())

    def _choose(self) -> tuple[str | None, str | None]:
        """The comment that holds the speech, or None for the tokens, and the key of the standard layer."""
        column, named = self.options.column, self.options.standard
        source = None if column is None or column.casefold() in ("form", "2") else column
        keys = listing([*self._misc_keys, *self._comments]) or "none"
        self.advice = f"Its MISC keys and comments are: {keys}. Pick one with `standard=`."
        if source and source not in self._comments:
            names = listing(["FORM", *self._comments])
            raise DialectNormError(f'{self.path}: no comment "{source}". Pick one of {names} with `column=`.')
        ours = self._own_layers()
        self.models = [model for origin, model in ours.values() if origin == source]
        if self.layer == "none":
            return source, None
        if named and named not in self._misc_keys and named not in self._comments:
            raise DialectNormError(f'{self.path}: no MISC key or comment "{named}". {self.advice}')
        choices = [key for key, (origin, _) in ours.items() if column is None or origin == source]
        if self.layer == "any":
            people = [key for key in self._misc_keys if role_of(key) is Role.STANDARD and key not in ours]
            people = [] if source else people
            has_original = bool(source) or "text_orig" in self._comments
            text = ["text"] if has_original and "text" in self._comments else []
            # A treebank's few corrected typos are no rival to a whole layer.
            choices = sorted([*people, *choices, *text], key=lambda key: key == _SPARSE_KEY)
        key = named or next((choice for choice in choices if choice != source), None)
        if key in ours:
            source, self.model = ours[key]
        elif key in self._comments and not source:
            source = "text_orig" if key == "text" else "text"
        self.taken = f"speech from {source or 'FORM'}; standard from {key}" if key else ""
        return source, key

    def _own_layers(self) -> dict[str, tuple[str | None, str]]:
        """The key of each layer of ours, with the comment that it was made from, if any, and its model."""
        ours: dict[str, tuple[str | None, str]] = {}
        for key, value in self._comments.items():
            if made := parse_layer_name(key):
                ours[key] = made
            elif model := stamped_model(value):
                ours[key.removesuffix("_by")] = None, model
        return ours

    def _words(self, sentence: _Sentence) -> Segment:
        segment = Segment("", sentence.forms, True, sentence.lines)
        segment.unspaced = tuple(n for n, misc in enumerate(sentence.misc) if "SpaceAfter=No" in misc)
        if self._key:
            found = [_entries(misc).get(self._key) for misc in sentence.misc]
            segment.standard = [
                (form if self._key == _SPARSE_KEY else None) if value is None else _unescape(value, form)
                for form, value in zip(sentence.forms, found, strict=True)
            ]
        return segment

    def _text(self, sentence: _Sentence, source: str) -> Segment | None:
        if source not in sentence.comments:
            return None
        segment = Segment("", [sentence.comments[source][0]], False, (sentence,))
        if self._key:
            segment.standard = [sentence.comments.get(self._key, (None,))[0]]
        return segment

    def _add_layer(self, model: str) -> None:
        if self._source:
            self._key = layer_name(self._source, model, self._comments)
        else:
            self._key = fresh_name("Standard{n}", self._misc_keys)
            self._new_comments[self._sentences[0].first] = {f"{self._key}_by": stamp(model)}

    def _write(self, slot: int | _Sentence, form: str) -> None:
        assert self._key is not None
        form = " ".join(form.split())
        if isinstance(slot, int):
            content, end = split_end(self._lines[slot])
            head, _, misc = content.rpartition("\t")
            kept = [
                e for e in misc.strip().split("|") if e not in ("_", "") and not e.startswith(f"{self._key}=")
            ]
            value = form.replace("\\", "\\\\").replace("|", "\\p") or "_"
            self._lines[slot] = f"{head}\t{'|'.join([*kept, f'{self._key}={value}'])}{end}"
        elif self._key in slot.comments:
            self._lines[slot.comments[self._key][1]] = self._comment(self._key, form)
        else:
            self._new_comments.setdefault(slot.first, {})[self._key] = form

    def _comment(self, key: str, value: str) -> str:
        return f"# {key} = {value}{self._line_end}"

    def to_bytes(self) -> bytes:
        lines = list(self._lines)
        for number, comments in self._new_comments.items():
            lines[number] = "".join(map(self._comment, comments, comments.values())) + lines[number]
        return self._encode(lines)


def _entries(misc: str) -> dict[str, str]:
    return dict(entry.split("=", 1) for entry in misc.split("|") if "=" in entry)


def _unescape(value: str, form: str) -> str:
    """An underscore is CoNLL-U's empty value, which a merged word has."""
    return "" if value == "_" != form else re.sub(r"\\([\\p])", lambda m: "|" if m[1] == "p" else "\\", value)


def _seconds(misc: str, key: str) -> float | None:
    value = _entries(misc).get(key, "")
    return float(value) / 1000 if re.fullmatch(r"\d+(\.\d+)?", value) else None
