"""A normalized document in another form, which the output's extension asks for."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from dialect_norm.alignment.words import join_forms
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.result import Result, Token
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.documents.table import TableDocument
from dialect_norm.formats.extensions import EXTENSIONS, UNSUPPORTED
from dialect_norm.formats.names import layer_name
from dialect_norm.formats.tables.files import TABLES, table_bytes
from dialect_norm.formats.tables.sheet import filled_cells

_SHARED_EXTENSIONS = {".xml": ("eaf", "exb", "flk", "tei"), ".json": ("whisper",)}


def converted_format(format: str, source: Path, output: Path | None) -> str | None:
    """The other format that the output's extension asks for, or None for the input's own."""
    suffix = output.suffix.lower() if output else ""
    wanted = suffix if suffix in UNSUPPORTED else EXTENSIONS.get(suffix, format)
    if wanted == format or suffix == source.suffix.lower() or format in _SHARED_EXTENSIONS.get(suffix, ()):
        return None
    if wanted not in (*TABLES, "text", "norm"):
        cause = (
            f"only a {suffix} file gives a {suffix} file"
            if suffix in EXTENSIONS
            else f"{suffix} files cannot be written"
        )
        raise DialectNormError(
            f"{output}: {cause}. End the name in the input's extension, "
            f"or in one of .txt, .norm, {', '.join(f'.{name}' for name in TABLES)}."
        )
    return wanted


def convert(document: Document, results: Iterable[Result], model: str, format: str, output: Path) -> bytes:
    """The document's speech with a result for each segment, as standard text, token pairs or a table."""
    if format == "text":
        return "".join(map(_text_line, document.segments, results)).encode()
    if format == "norm":
        return "\t\n".join(
            "".join(map(_pair_line, result.tokens)) for result in results if result.tokens
        ).encode()
    build = _own_columns if isinstance(document, TableDocument) else _utterance_columns
    records = build(document, results, model)
    names = list(dict.fromkeys(name for record in records for name in record)) or ["dialect"]
    return table_bytes(output, names, [[record.get(name) for name in names] for record in records])


def _text_line(segment: Segment, result: Result) -> str:
    if not segment.unspaced:
        return " ".join(result.text.split()) + "\n"
    pieces: list[str] = []
    for position, form in enumerate(segment.forms(result)):
        # A merged word has no form, and the space after it is that of the word that it went into.
        if pieces and (position - 1 in segment.unspaced or not form):
            pieces[-1] += form
        else:
            pieces.append(form)
    return join_forms(pieces) + "\n"


def _pair_line(token: Token) -> str:
    return "\t".join(" ".join(side.split()) for side in (token.dialect, token.standard)) + "\n"


def _utterance_columns(document: Document, results: Iterable[Result], model: str) -> list[dict[str, Any]]:
    """A row for each word where the file has words, and otherwise for each utterance."""
    standard = layer_name("dialect", model, ())
    records = []
    for segment, result in zip(document.segments, results, strict=True):
        facts = {
            "utterance_id": segment.id or segment.address,
            "speaker": segment.speaker,
            "start": segment.start,
            "end": segment.end,
        }
        pairs = zip(segment.dialect, segment.forms(result), strict=True)
        records += [facts | {"dialect": dialect, standard: form} for dialect, form in pairs]
    return records


def _own_columns(document: Any, results: Iterable[Result], model: str) -> list[dict[str, Any]]:
    """A table keeps all its columns, from the header down."""
    forms: dict[Sequence[Any], Any] = {}
    for segment, result in zip(document.segments, results, strict=True):
        for slot, form in zip(segment.slots, segment.forms(result), strict=True):
            if slot[2:]:
                forms.setdefault(slot[:2], []).append(form)
            else:
                forms[slot] = form
    records = []
    for sheet, columns in document.columns.items():
        standard = layer_name(sheet.labels[columns.dialect], model, sheet.names)
        for position, row in sheet.body():
            if filled_cells(row):
                cells = dict.fromkeys(sheet.labels) | dict(zip(sheet.labels, row, strict=False))
                records.append(cells | {standard: forms.get((sheet, position))})
    return records
