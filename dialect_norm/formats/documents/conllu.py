"""CoNLL-U. The standard layer is a key in the MISC column, or a comment if the speech is in a comment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.formats.document import Document, Segment, Tag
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
_FORM = "FORM"
_PAIRS = re.compile(r"(?<!\S)([\w-]+):\s+(\S.*?)(?=\s+[\w-]+:\s|\s*$)")  # "# dialect: ål speakerid: ål_01"
_MISC_SOURCE = re.compile(r" from MISC (\S+)")


@dataclass(slots=True)
class _Sentence:
    first: int  # its first line that is not a comment
    comments: dict[str, tuple[str, int]]  # each value with its line
    lines: list[int] = field(default_factory=list)  # of the tokens as they were written
    forms: list[str] = field(default_factory=list)
    misc: list[str] = field(default_factory=list)
    facts: dict[str | None, str] = field(default_factory=dict)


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
        self._spoken_key: str | None = None  # the MISC key that holds the speech
        self._source, self._key = self._choose()
        segments = []
        for number, sentence in enumerate(self._sentences, 1):
            segment = self._words(sentence) if self._source is None else self._text(sentence, self._source)
            if segment:
                facts = {
                    field_of(key): value for key, value in _entries(sentence.misc[0]).items()
                } | sentence.facts
                segment.id = facts.get("utterance") or None
                segment.address, segment.speaker = f"sentence {number}", facts.get("speaker") or None
                segment.facts = {name: facts[name] for name in PLACE_FIELDS if facts.get(name)} or None
                segment.start = _seconds(sentence.misc[0], "AlignBegin")
                segment.end = _seconds(sentence.misc[-1], "AlignEnd")
                segments.append(segment)
        return segments

    def _parse(self) -> Iterator[_Sentence]:
        comments: dict[str, tuple[str, int]] = {}
        facts: dict[str | None, str] = {}
        sentence, covered = None, 0
        for number, line in enumerate([*self._lines, ""]):
            if not line.strip() or line.startswith("#"):
                if sentence and sentence.forms:
                    yield sentence
                if sentence:
                    comments, facts, sentence, covered = {}, {}, None, 0
                key, sign, value = line[1:].partition("=")
                if sign:
                    comments[key.strip()] = value.strip(), number
                pairs = [(key, value)] if sign else _PAIRS.findall(line[1:500])
                facts |= {"dialect_area" if k == "dialect" else field_of(k): v.strip() for k, v in pairs}
                continue
            cells = split_end(line)[0].split("\t")
            token_id = _TOKEN_ID.fullmatch(cells[0].strip())
            if len(cells) != 10 or not token_id:
                raise DialectNormError(
                    f"{self.path}, line {number + 1}: a CoNLL-U token has ten columns with tabs between "
                    f"them, and starts with a number. This line has {len(cells)}, "
                    f"and starts with {cells[0][:20]!r}."
                )
            sentence = sentence or _Sentence(number, comments, facts=facts)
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
        if source and source not in self._comments and source not in self._misc_keys:
            names = listing([_FORM, *self._comments, *self._misc_keys])
            raise DialectNormError(
                f'{self.path}: no comment or MISC key "{source}". Pick one of {names} with `column=`.'
            )
        source, key = self._layer(source, column, named)
        if source in self._misc_keys and source not in self._comments:
            self._spoken_key, source = source, None
        return source, key

    def _layer(
        self, source: str | None, column: str | None, named: str | None
    ) -> tuple[str | None, str | None]:
        ours = self._own_layers()
        in_misc = source is not None and source not in self._comments
        self.models = [model for origin, model in ours.values() if origin == source]
        if self.layer == "none":
            return source, None
        if named and named not in (*self._misc_keys, *self._comments, *[_FORM] * in_misc):
            raise DialectNormError(f'{self.path}: no MISC key or comment "{named}". {self.advice}')
        choices = [key for key, (origin, _) in ours.items() if column is None or origin == source]
        if self.layer == "any":
            people = [key for key in self._misc_keys if role_of(key) is Role.STANDARD and key not in ours]
            people = [] if source and not in_misc else people
            has_original = bool(source) or "text_orig" in self._comments
            text = ["text"] if has_original and "text" in self._comments else []
            text = [_FORM] if in_misc else text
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
        """The key of each layer of ours, with the comment or MISC key that it was made from, if any, and its model."""
        ours: dict[str, tuple[str | None, str]] = {}
        for key, value in self._comments.items():
            if made := parse_layer_name(key):
                ours[key] = made
            elif model := stamped_model(value):
                spoken = _MISC_SOURCE.search(value)
                ours[key.removesuffix("_by")] = spoken[1] if spoken else None, model
        return ours

    def _words(self, sentence: _Sentence) -> Segment:
        segment = Segment("", sentence.forms, True, sentence.lines)
        segment.unspaced = tuple(n for n, misc in enumerate(sentence.misc) if "SpaceAfter=No" in misc)
        if self._spoken_key:  # Punctuation has no spoken form.
            pairs = zip(sentence.forms, sentence.misc, strict=True)
            segment.dialect = [_unescape(_entries(m).get(self._spoken_key, ""), f) or f for f, m in pairs]
        if self._key == _FORM:
            segment.standard = list(sentence.forms)
        elif self._key:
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

    def tags(self, segment: Segment, tag: Tag) -> list[str]:
        return [self._tags(number, tag) for number in segment.slots] if segment.by_word else []

    def _tags(self, number: int, tag: Tag) -> str:
        cells = self._lines[number].split("\t")
        rows = [cells]
        if "-" in cells[0]:  # A multiword token has the tags of its parts.
            first, last = map(int, cells[0].split("-"))
            rows = [line.split("\t") for line in self._lines[number + 1 : number + 2 + min(last - first, 20)]]
        columns = slice(2, 3) if tag == "lemma" else slice(3, 5)
        # Finnish treebanks mark the parts of a compound's lemma with #.
        return " ".join(cell.replace("#", "") for row in rows for cell in row[columns] if cell != "_")

    def _add_layer(self, model: str) -> None:
        if self._source:
            self._key = layer_name(self._source, model, self._comments)
        else:
            self._key = fresh_name("Standard{n}", self._misc_keys)
            source = f" from MISC {self._spoken_key}" if self._spoken_key else ""
            self._new_comments[self._sentences[0].first] = {f"{self._key}_by": stamp(model) + source}

    def _write(self, slot: int | _Sentence, form: str) -> None:
        assert self._key is not None
        form = " ".join(form.split())
        if isinstance(slot, int) and self._key == _FORM:
            number, _, rest = self._lines[slot].split("\t", 2)
            self._lines[slot] = "\t".join([number, form or "_", rest])
        elif isinstance(slot, int):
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
