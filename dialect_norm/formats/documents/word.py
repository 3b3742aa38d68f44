"""Word documents. Only the text of the runs changes, and every other part of the file is copied."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.documents.rewritten import RewrittenDocument, Run, Stretch
from dialect_norm.formats.documents.word_tables import speech_columns
from dialect_norm.formats.parsing.decoding import check_size
from dialect_norm.formats.parsing.numbers import to_seconds
from dialect_norm.formats.parsing.xml_tree import Element, legal, local_name, parse_xml, write_xml
from dialect_norm.formats.tables.columns import column_choices
from dialect_norm.formats.tables.sheet import Sheet, cell_text

MAX_TEXT_BYTES = 50_000_000  # of the XML, whose tree takes over ten times as much memory
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_SIGNS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "sym": " "}
_NOT_BODY_TEXT = {"pPr", "rPr", "del", "moveFrom", "drawing", "pict", "object", "AlternateContent", "rt"}
_ASIDES = {
    "txbxContent": "text boxes",
    "footnoteReference": "footnotes",
    "endnoteReference": "endnotes",
    "commentReference": "comments",
}
_HEADING = re.compile(r"(?i)heading \d|title|subtitle|caption|toc .*")


class WordFile(RewrittenDocument):
    binary = True

    def _stretches(self, data: bytes, path: Path) -> list[Stretch]:
        self._data = data
        try:
            with ZipFile(BytesIO(data)) as archive:
                targets = {
                    r.get("Type", "").rpartition("/")[2]: r for r in _part(archive, "_rels/.rels", path)
                }
                self._name = targets["officeDocument"].get("Target", "").lstrip("/")
                self._root = _part(archive, self._name, path)
                has_styles = "word/styles.xml" in archive.namelist()
                styles = _part(archive, "word/styles.xml", path).findall("{*}style") if has_styles else []
            (body,) = self._root.findall("{*}body")
        except (BadZipFile, KeyError, ValueError, RuntimeError, EOFError, OSError, zlib.error) as error:
            if isinstance(error, DialectNormError):
                raise
            raise DialectNormError(
                f"{path}: is not a readable Word document. Save it as .docx, without a password."
            ) from None
        self._headings = {
            _value(style, "styleId") for style in styles if _HEADING.fullmatch(_value(style.find("{*}name")))
        }
        self._notes = [name for tag, name in _ASIDES.items() if body.find(f".//{{*}}{tag}") is not None]
        self._unclear: list[DialectNormError] = []
        stretches = list(self._body(body, path))
        if len(self._unclear) == self._table_count > 0 and (self.options.column or not stretches):
            raise self._unclear[0]
        self.taken = f"left as they are: {', '.join(dict.fromkeys(self._notes))}" if self._notes else ""
        return stretches

    def _body(self, body: Element, path: Path) -> Iterator[Stretch]:
        paragraphs = self._table_count = 0
        for block in _children(body, "p", "tbl"):
            if local_name(block) == "tbl":
                self._table_count += 1
                yield from self._table(block, f"table {self._table_count}", path)
                continue
            paragraphs += 1
            if _value(block.find("{*}pPr/{*}pStyle")) in self._headings:
                self._notes.append("headings")
                continue
            yield from _lines([block], f"paragraph {paragraphs}")

    def _table(self, table: Element, name: str, path: Path) -> Iterator[Stretch]:
        rows = [
            [cell for own in _children(row, "tc") for cell in _spanned(own)] for row in _children(table, "tr")
        ]
        lines = [
            [list(_lines(paragraphs, f"{name}, row {r}, cell {c}")) for c, paragraphs in enumerate(row, 1)]
            for r, row in enumerate(rows, 1)
        ]
        texts = [[" ".join(line.text for line in cell) for cell in row] for row in lines]
        if table.find(".//{*}tbl") is not None:
            self._notes.append("tables inside tables")
        try:
            first, speech, fields = speech_columns(Path(f"{path}, {name}"), texts, self.options)
        except DialectNormError as error:
            self._unclear.append(error)
            self.choices |= column_choices(Sheet(list(texts), None))
            self._notes.append(f"{name}, whose column of speech `column=` can name")
            return
        speaker = None
        for row, cells in zip(lines[first:], texts[first:], strict=True):
            # A turn that takes several rows names its speaker in the first.
            speaker = cell_text(cells, fields.get("speaker")).strip().rstrip(":") or speaker
            times = [to_seconds(cell_text(cells, fields.get(end)).strip("[]() ")) for end in ("start", "end")]
            for stretch in row[speech] if speech < len(row) else ():
                stretch.speaker, (stretch.start, stretch.end) = speaker, times
                yield stretch

    def _set_text(self, node: Element, text: str) -> None:
        node.text = legal(text)
        if text != text.strip():
            node.set(_SPACE, "preserve")

    def to_bytes(self) -> bytes:
        output = BytesIO()
        try:
            with ZipFile(BytesIO(self._data)) as old, ZipFile(output, "w") as new:
                for part in old.infolist():
                    new.writestr(
                        part, write_xml(self._root) if part.filename == self._name else old.read(part)
                    )
        except (BadZipFile, RuntimeError, EOFError, zlib.error):
            raise DialectNormError(f"{self.layer_path}: has a damaged part. Save it again in Word.") from None
        return output.getvalue()


def _part(archive: ZipFile, name: str, path: Path) -> Element:
    check_size(path, sum(part.file_size for part in archive.infolist()))
    if (size := archive.getinfo(name).file_size) > MAX_TEXT_BYTES:
        raise DialectNormError(
            f"{path}: its text takes {size / 1e6:,.0f} MB unpacked, and the limit is "
            f"{MAX_TEXT_BYTES / 1e6:.0f} MB. Split it into a folder of smaller files."
        )
    return parse_xml(archive.read(name), path)


def _value(node: Element | None, name: str = "val") -> str:
    """Strict and ordinary documents have different namespaces."""
    return "" if node is None else node.get(node.tag.removesuffix(local_name(node)) + name, "")


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """Content controls may wrap any paragraph, row or cell."""
    for child in parent:
        if local_name(child) in names:
            yield child
        elif local_name(child) in ("sdt", "sdtContent", "customXml"):
            yield from _children(child, *names)


def _spanned(cell: Element) -> list[list[Element]]:
    """The cell's paragraphs, and none for each further column that it is merged over."""
    span = _value(cell.find("{*}tcPr/{*}gridSpan"))
    return [list(_children(cell, "p")), *[[]] * (int(span) - 1 if re.fullmatch(r"\d\d?", span) else 0)]


def _lines(paragraphs: list[Element], address: str) -> Iterator[Stretch]:
    lines: list[list[Run]] = []
    for paragraph in paragraphs:
        lines.append([])
        for node in _text_nodes(paragraph):
            name = local_name(node)
            if name in ("br", "cr"):
                lines.append([])
            else:
                lines[-1].append(Run(node.text or "", node) if name == "t" else Run(_SIGNS[name]))
    spoken = [runs for runs in lines if any(run.node is not None and run.text.strip() for run in runs)]
    for count, runs in enumerate(spoken, 1):
        yield Stretch(address if count == 1 else f"{address}, line {count}", runs)


def _text_nodes(parent: Element) -> Iterator[Element]:
    for child in parent:
        name = local_name(child)
        if name in ("t", "br", "cr") or name in _SIGNS:
            yield child
        elif name not in _NOT_BODY_TEXT:
            yield from _text_nodes(child)
