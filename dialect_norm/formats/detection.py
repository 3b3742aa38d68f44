"""Telling a file's format: by its extension, and for text and `.xml` by its first lines."""

import re
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.formats.document import Layer
from dialect_norm.formats.documents.plain import standard_file
from dialect_norm.formats.extensions import EXTENSIONS, FORMATS, check_supported
from dialect_norm.formats.names import is_known
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.decoding import Encoding
from dialect_norm.formats.tables.columns import are_alike, holds_words
from dialect_norm.text.markup import Markup
from dialect_norm.text.words import speaker_code

HEAD_BYTES = 1 << 14
_SIGNATURES = {
    "textgrid": r'\s*File type = "ooTextFile',
    "eaf": r"(?s)\s*(?=<).*?<ANNOTATION_DOCUMENT\b",
    "exb": r"(?s)\s*(?=<).*?<basic-transcription\b",
    "vrt": r"(?s)\s*(?=<).*?<(?:!-- #vrt|(?:s|u|sentence)\b[^<>]*>\n[^<\s][^\n]*\t)",
    "tei": r"(?s)\s*(?=<)(?:<\?xml\b|.*?<TEI\b)",
    "conllu": r"(?:#[^\n]*\n)*\d[-\d]*(?:\t[^\t\n]+){9}\n",
    "jsonl": r'\{\s*"[^"\n]*"\s*:.*\}[ \t]*(?:\n|$)',
}


def named_format(name: str) -> str:
    format = EXTENSIONS.get("." + name.lower().lstrip("."))
    if format is None:
        raise DialectNormError(f'unknown format "{name}". The formats are: {", ".join(FORMATS)}.')
    return format


def format_of(path: Path, head: bytes, options: ReadOptions, layer: Layer) -> str:
    """The format of a file that begins with `head`, unless the user names one."""
    if options.format:
        return named_format(options.format)
    check_supported(path)
    format = EXTENSIONS.get(path.suffix.lower(), "text")
    if format not in ("text", "norm", "tei"):
        return format
    text = _head_text(head)
    for other, signature in _SIGNATURES.items():
        if re.match(signature, text):
            return other
    lines = [line for line in text.split("\n") if line.strip()]
    if format == "tei" or not lines or (format == "norm" and layer == "none"):
        return format
    if _is_header(lines[0], options.column):
        return "tsv" if "\t" in lines[0] else "csv"
    cells = [line.split("\t") for line in lines if "\t" in line]
    if 2 * len(cells) <= len(lines):
        return format
    if options.column:
        return "tsv"
    are_tokens = sum(len(row[0].split()) for row in cells) < 1.7 * len(cells)
    # Plain text may have a speaker's code or a time before the tab.
    firsts = ["" if speaker_code(row[0] + "\t") else row[0] for row in cells]
    if are_tokens and (format == "norm" or (holds_words(firsts) and are_alike(cells))):
        return "norm"
    markup = Markup.of(lines)
    spoken = sum(bool(markup.turn(line).speaker) for line in lines if line.rstrip().count("\t") == 1)
    if 2 * spoken > len(cells) and not are_alike(cells):
        return "text"
    return "text" if layer == "none" or standard_file(path, options.standard) else "tsv"


def is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return "\0" in _head_text(file.read(HEAD_BYTES))


def _is_header(line: str, column: str | None) -> bool:
    """Excel saves tables as "Unicode text", and standard input has no extension."""
    cells = [cell.strip(' "') for cell in re.split("[\t;,]", line)]
    return fold(column or "\n") in map(fold, cells) or sum(map(is_known, set(cells))) > max(1, len(cells) / 3)


def _head_text(head: bytes) -> str:
    """Only to tell the format by, so bad bytes do not matter."""
    encoding = Encoding.of(head[:4], None)
    text = head[len(encoding.bom) : HEAD_BYTES].decode(encoding.codec, "replace")
    return re.sub(r"\r\n?", "\n", text)
