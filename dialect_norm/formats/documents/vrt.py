"""VRT: a token a line, in columns, between lines of tags. The standard layer is a new last column."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.sax.saxutils import escape, unescape

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.document import SAMPLE, Document, Segment, Tag, runs
from dialect_norm.formats.names import PLACE_FIELDS, field_of, layer_name, tag_of
from dialect_norm.formats.parsing.decoding import line_end, split_end, split_lines
from dialect_norm.formats.parsing.numbers import to_seconds
from dialect_norm.formats.tables.columns import choose_columns, column_choices, describe_columns, holds_words
from dialect_norm.formats.tables.sheet import Row, Sheet, cell_text

_TAG = re.compile(r"""<!--.*?-->|<\?.*?\?>|<(/?)([A-Za-z_][\w.:-]*+)((?:"[^"]*+"|'[^']*+'|[^<>\t])*+)>""")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_NAMES = re.compile(r"\s*<!-- #vrt positional-attributes:(.*)-->")
_ENTITIES = {"&quot;": '"', "&apos;": "'"}
# Other tags, such as those of names, stand inside an utterance.
_BOUNDARIES = {"s", "sentence", "seg", "u", "utterance", "turn", "sp", "p", "paragraph", "text", "doc"}
_EMPTY = "_"


class VrtFile(Document):
    def _read(self, data: bytes) -> list[Segment]:
        text = self._decode(data)
        self._lines, self._line_end = split_lines(text), line_end(text)
        self._declaration: int | None = None  # the line that names the columns
        self._declared: list[str] = []
        self._new_names = ""
        tokens = list(self._tokens())
        if not tokens:
            raise DialectNormError(f"{self.path}: has no tokens.")
        rows = [row for _, row, _ in tokens]
        self._sheet = sheet = Sheet([self._names(rows), *rows], 0)
        self.choices = column_choices(sheet)
        self._columns = columns = choose_columns(self.path, sheet, self.options, self.layer)
        self.model, self.models = columns.model, columns.models
        self.taken = f"speech from the column {columns.dialect + 1}"
        self.taken += "" if columns.standard is None else f", standard from {columns.standard + 1}"
        self.advice = f"Its columns are: {describe_columns(sheet)}. Pick one with `standard=`."
        segments: list[Segment] = []
        for _, group in groupby(tokens, lambda token: id(token[2])):
            numbers, cells, (facts, *_) = zip(*group, strict=True)
            words = [_unescaped(cell_text(row, columns.dialect)) for row in cells]
            forms = None if columns.standard is None else list(map(self._form, cells, words))
            start, end = to_seconds(facts.get("start", "")), to_seconds(facts.get("end", ""))
            place = {name: facts[name] for name in PLACE_FIELDS if name in facts} or None
            for part in runs(words) if len(words) > SAMPLE else (slice(None),):
                # Line numbers would change when the columns get their names.
                address = f"utterance {len(segments) + 1}"
                segments.append(
                    Segment(
                        address,
                        words[part],
                        True,
                        numbers[part],
                        forms and forms[part],
                        facts.get("speaker"),
                        start,
                        end,
                        place,
                    )
                )
        return segments

    def _tokens(self) -> Iterator[tuple[int, Row, dict[str, str]]]:
        """Each token's line, cells and facts. The tokens of one utterance share one dict of facts."""
        open_tags: dict[str, dict[str, str]] = {}
        facts: dict[str, str] = {}
        rows: dict[str, Row] = {}
        for number, line in enumerate(self._lines):
            content = line.strip()
            if content and not (
                content[0] == "<" and content[-1] == ">" and not _TAG.sub("", content).strip(" ")
            ):
                yield number, rows.get(line) or rows.setdefault(line, split_end(line)[0].split("\t")), facts
                continue
            if self._declaration is None and (names := _NAMES.match(line)):
                self._declaration, self._declared = number, names[1].split()
            tags = [tag for tag in _TAG.findall(content) if tag[1] in _BOUNDARIES]
            for closing, name, attributes in tags:
                open_tags.pop(name, None)
                if not closing and not attributes.endswith("/"):
                    found = ((field_of(key), a or b) for key, a, b in _ATTRIBUTE.findall(attributes))
                    open_tags[name] = {key: _unescaped(value) for key, value in found if key and value}
            if tags or not content:
                facts = {key: value for attributes in open_tags.values() for key, value in attributes.items()}

    def _names(self, rows: list[Row]) -> list[str]:
        """The declared names. Without any, the word is the first column that has words."""
        if self._declared:
            names = [name.rstrip("/") for name in self._declared]
            return ["" if name == f"column{n}" else name for n, name in enumerate(names, 1)]
        for column in range(len(rows[0])):
            if holds_words([cell_text(row, column) for row in rows[:SAMPLE]]):
                return [""] * column + ["word"]
        return ["word"]

    def _form(self, row: Row, word: str) -> str | None:
        form = _unescaped(cell_text(row, self._columns.standard))
        if form and (form != _EMPTY or word == _EMPTY):
            return form
        return "" if self.model else None

    def tags(self, segment: Segment, tag: Tag) -> list[str]:
        columns = [column for column, name in enumerate(self._sheet.names) if tag_of(name) == tag]
        rows = (self._lines[number].split("\t") for number in segment.slots if columns)
        return [" ".join(_unescaped(cell_text(row, column)) for column in columns) for row in rows]

    def _add_layer(self, model: str) -> None:
        sheet, columns = self._sheet, self._columns
        columns.standard = sheet.width
        name = layer_name(sheet.labels[columns.dialect], model, sheet.names)
        self._new_names = " ".join([*self._declared, *sheet.labels[len(self._declared) :], name])

    def _write(self, slot: int, form: str) -> None:
        column = self._columns.standard or 0
        content, end = split_end(self._lines[slot])
        cells = content.split("\t")
        cells += [""] * (column + 1 - len(cells))
        cells[column] = escape(" ".join(form.split())) or _EMPTY
        self._lines[slot] = "\t".join(cells) + end

    def to_bytes(self) -> bytes:
        lines = list(self._lines)
        if self._new_names:
            declaration = f"<!-- #vrt positional-attributes: {self._new_names} -->{self._line_end}"
            if self._declaration is not None:
                lines[self._declaration] = declaration
            else:
                lines.insert(int(lines[0].startswith("<?xml")), declaration)
        return self._encode(lines)


def _unescaped(text: str) -> str:
    return unescape(text.strip(), _ENTITIES) if "&" in text else text.strip()
