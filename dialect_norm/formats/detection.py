"""Telling a file's format: by its extension, and for text and `.xml` by its first lines."""

import re
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.formats.document import Layer
from dialect_norm.formats.documents.elan_text import layout_of
from dialect_norm.formats.extensions import EXTENSIONS, FORMATS, check_supported
from dialect_norm.formats.names import is_known
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.decoding import Encoding
from dialect_norm.formats.signatures import is_xml, json_format, packed_format, refusal, signed_format
from dialect_norm.formats.tables.columns import are_alike, holds_words
from dialect_norm.text.markup import Markup
from dialect_norm.text.words import locate_words, speaker_code

HEAD_BYTES = 1 << 14
_JSON_BYTES = 1 << 20  # Its first line tells its kind, and may be long.
_GUESSED = ("text", "norm", "tei")
# Times between separators, which prose does not have.
_TIMED_CELLS = re.compile(r"(?:^|([;,|]))\"?\d[\d.:,]*\"?([;,|])\"?\d[\d.:,]*\"?\2(?=\S)")


def named_format(name: str) -> str:
    format = name.lower() if name.lower() in FORMATS else EXTENSIONS.get("." + name.lower().lstrip("."))
    if format is None:
        raise DialectNormError(f'unknown format "{name}". The formats are: {", ".join(FORMATS)}.')
    return format


def format_of(path: Path, head: bytes, options: ReadOptions, layer: Layer) -> str:
    """The format of a file that begins with `head`, unless the user names one."""
    if options.format:
        return named_format(options.format)
    check_supported(path)
    format = EXTENSIONS.get(path.suffix.lower(), "text")
    if path.suffix.lower() == ".json":
        return json_format(_head_text(head, _JSON_BYTES)) or format
    text = _head_text(head)
    if format in ("csv", "tsv"):
        return "elan-text" if _is_elan_text(text, options) else format
    if format not in _GUESSED:
        return format
    if found := packed_format(head[:HEAD_BYTES]) or signed_format(text):
        return found
    if refused := refusal(head, text):
        raise DialectNormError(f"{path}: is {refused[0]}, which is not read. {refused[1]}.")
    if format == "tei" or is_xml(text):
        return "tei"
    if json_format(text):
        return json_format(_head_text(head, _JSON_BYTES)) or "jsonl"
    if format == "norm" and layer == "none":
        return format
    if _is_elan_text(text, options):
        return "elan-text"
    return _by_columns([line for line in text.split("\n") if line.strip()], format, options)


def _by_columns(lines: list[str], format: str, options: ReadOptions) -> str:
    if not lines:
        return format
    if _is_header(lines[0], options.column):
        return "tsv" if "\t" in lines[0] else "csv"
    # A tab that only indents a line, or ends it, makes no column.
    cells = [line.split("\t") for line in lines if "\t" in (line if format == "norm" else line.strip())]
    if 2 * len(cells) <= len(lines):
        return "csv" if format == "text" and _are_rows(lines) else format
    if options.column:
        return "tsv"
    are_tokens = sum(len(row[0].split()) for row in cells) < 1.7 * len(cells)
    # Plain text may have a speaker's code or a time before the tab.
    firsts = ["" if speaker_code(row[0] + "\t") else row[0] for row in cells]
    if are_tokens and (format == "norm" or (holds_words(firsts) and are_alike(cells))):
        return "norm"
    markup = Markup.of(lines)
    # In plain text, all that stands before a line's last tab is a speaker, a time or a number.
    opened = sum(not _has_word_before_tab("\t".join(row), markup) for row in cells)
    return "text" if 2 * opened > len(cells) or len(lines) == len(cells[0]) - 1 == 1 else "tsv"


def _has_word_before_tab(line: str, markup: Markup) -> bool:
    return any(start < line.rstrip().rfind("\t") for start, _, _ in locate_words(line, markup=markup)[:1])


def _are_rows(lines: list[str]) -> bool:
    """Whether the lines have times in cells, or all the same number of semicolons with no space after them."""
    counts = {len(re.findall(r"(?<=\w);(?=\w)", line)) > 1 and line.count(";") for line in lines[:-1]}
    are_even = len(lines) > 2 and len(counts) == 1 and all(counts)
    return are_even or 2 * sum(bool(_TIMED_CELLS.search(line[:200])) for line in lines) > len(lines)


def _is_elan_text(text: str, options: ReadOptions) -> bool:
    """A table that the user names a column of is a table, and so is one with a header of other names."""
    if options.column or (options.standard or "").isdecimal() or "\t" not in text:
        return False
    lines = text.split("\n")
    rows = [[cell.strip('"') for cell in line.split("\t")] for line in lines[: -1 if lines[2:] else None]]
    layout = layout_of(rows)
    return layout is not None and (layout.header is not None or layout.names > 0)


def is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return "\0" in _head_text(file.read(HEAD_BYTES))


def _is_header(line: str, column: str | None) -> bool:
    """Excel saves tables as "Unicode text", and standard input has no extension."""
    cells = [cell.strip(' "') for cell in re.split("[\t;,]", line)]
    return fold(column or "\n") in map(fold, cells) or sum(map(is_known, set(cells))) > max(1, len(cells) / 3)


def _head_text(head: bytes, size: int = HEAD_BYTES) -> str:
    """Only to tell the format by, so bad bytes do not matter."""
    encoding = Encoding.of(head[:4], None)
    text = head[len(encoding.bom) : size].decode(encoding.codec, "replace")
    return re.sub(r"\r\n?", "\n", text)
