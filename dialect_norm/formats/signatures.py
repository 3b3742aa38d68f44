"""How each kind of file starts. Those that cannot be read are refused by name, and never taken for prose."""

import json
import re
from contextlib import suppress

from dialect_norm.formats.documents.whisper import SEGMENT_LISTS
from dialect_norm.formats.extensions import TRANSCRIBE, TYPE_OUT
from dialect_norm.formats.names import SPEECH, role_of

_XML = r"(?s)\s*(?=<).*?"
_LINE = r"(?ms).*?^"  # Any line, since notes may stand above it.
_CLOCK = r"(?:\d+:)?\d+:\d\d"
# In the order in which they are tried.
_READ = {
    "textgrid": r'\s*File type = "ooTextFile',
    "eaf": _XML + r"<ANNOTATION_DOCUMENT\b",
    "exb": _XML + r"<basic-transcription\b",
    "flk": _XML + r"<folker-transcription\b",
    "vrt": _XML + r"<(?:!-- #vrt|(?:s|u|sentence)\b[^<>]*>\n[^<\s][^\n]*\t)",
    "conllu": r"\s*(?!# global.columns)(?:#[^\n]*\n)*\d[-\d]*(?:\t[^\t\n]+){9}(?:\n|$)",
    "vtt": r"\s*WEBVTT(?!\S)",
    "srt": _LINE + rf" *{_CLOCK}[,.]\d+ *--> *{_CLOCK}[,.]\d+(?: +\w+:\S+)* *$",
    "chat": r"\s*(?:@(?:UTF8|Begin)[ \t]*\n|@(?:Languages|Participants|PID|Font|Window):\t|\*[^\s:*]+:\t)"
    r"|\s*\*[^\s:*]+: [^\n]*\n(?:[*\t][^\n]*\n)*%\w+:",
}
_ROOT = r"(?s)\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+<(?:!DOCTYPE\s+)?"
_TO_ELAN = "Import it into ELAN or EXMARaLDA, and save it there"
_TO_WORD = "Save it as .docx or as plain text"
_TO_SUBTITLES = "Save it as .vtt or .srt"
_REFUSED = [
    ("a Toolbox file", r"\s*\\(?:_sh v\d|(?:id|ref|tx|lx) )", _TO_ELAN),
    ("a Toolbox file", _LINE + r"\\\w+(?: [^\n]*)?\n(?:[^\\\n][^\n]*\n|\n){0,5}+\\\w+ ", _TO_ELAN),
    ("RTF", r"\s*\{\\rtf", _TO_WORD),
    ("a PDF file", r"%PDF-\d", _TO_WORD),
    ("HTML", _ROOT + r"(?i:html|head|meta|table|h[1-6]|ul)[\s>]", _TO_WORD),
    ("LaTeX", r"(?:\s*%[^\n]*\n)*+\s*\\(?:documentclass|begin\{)", _TO_WORD),
    ("a Transcriber file", _ROOT + r"Trans[\s>]", _TO_ELAN),
    ("a FLEx text", _XML + r"<interlinear-text\b", _TO_ELAN),
    ("a segmented EXMARaLDA file", _ROOT + r"segmented-transcription\b", "Use its .exb file"),
    ("a TTML subtitle file", _ROOT + r"tt[\s>]", _TO_SUBTITLES),
    ("an ASS subtitle file", r"\s*\[Script Info\]", _TO_SUBTITLES),
    ("an SBV subtitle file", rf"\s*{_CLOCK}\.\d+,{_CLOCK}\.\d+ *\n", _TO_SUBTITLES),
    ("a MicroDVD subtitle file", r"\s*\{\d+\}\{\d+\}", _TO_SUBTITLES),
    ("CoNLL-U Plus", r"\s*# global\.columns", "Save it with the ten columns of CoNLL-U"),
    ("a Markdown table", _LINE + r" *+\|? *+:?-{3,}+:? *+\| *+:?-{3,}", "Save it as .csv"),
    ("a CTM, STM or RTTM file", r"(?:;;[^\n]*\n)*+(?:[^\s:]+ ){2,3}\d+\.\d+ \d+\.\d+ \S", "Save it as .csv"),
]  # fmt: skip
_PACKED = {
    b"\xd0\xcf\x11\xe0": (
        "an old or locked Word or Excel file",
        "Save it as .docx or .xlsx, without a password",
    ),
    b"PK\x03\x04": ("a ZIP archive", "Unpack it first, or save it as .docx or .xlsx"),
    b"\x1f\x8b": ("a gzip archive", "Unpack it first"),
    rb"RIFF....(?:WAVE|AVI )|FORM....AIF|ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|\0...ftyp|\x1aE\xdf\xa3": (
        "a recording",
        TRANSCRIBE,
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": ("a picture", TYPE_OUT),
}
# A declaration, a doctype, or a tag that opens the file. Transcripts have <laughs> and <slow speech> too.
_IS_XML = re.compile(
    r"\s*(?:<\?xml\b|<!DOCTYPE\b|<!--|<(?:TEI|teiCorpus)\b|<[\w:.-]+\s+[\w:.-]+\s*=\s*[\"']"
    r"|<(?!(?:[bisu]|em|unk|strong|span)>)[\w:.-]+>\s*<[\w:.-]+[^<>]*>[\s\S]*?</[\w:.-]+>"
    r"|<(p|div|text|doc|document|body|transcript)>[\s\S]*</\1>)"
)
_IS_JSON = re.compile(r'\s*(?:\[\s*)*\{\s*"[^"\n]*"\s*:|\s*\[\s*(?:\[\s*)*"[^"\n]*"\s*[,\]]')


def signed_format(text: str) -> str | None:
    """The format that a file's first lines give away."""
    return next((format for format, signature in _READ.items() if re.match(signature, text)), None)


def packed_format(head: bytes) -> str | None:
    if head.startswith(b"PK\x03\x04"):
        return "docx" if b"word/" in head else "xlsx" if b"xl/" in head else None
    return "parquet" if head.startswith(b"PAR1\x15") else None


def refusal(head: bytes, text: str) -> tuple[str, str] | None:
    """What a file is that cannot be read, and the way out."""
    packed = (kind for magic, kind in _PACKED.items() if re.match(magic, head, re.DOTALL))
    signed = ((name, advice) for name, signature, advice in _REFUSED if re.match(signature, text))
    return next(packed, None) or next(signed, None)


def is_xml(text: str) -> bool:
    return bool(_IS_XML.match(text))


def json_format(text: str) -> str | None:
    """JSON Lines, or one JSON value, which Whisper's reader reads or refuses."""
    if not _IS_JSON.match(text):
        return None
    first, _, rest = text.strip().partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and rest:
        return "jsonl"
    with suppress(ValueError, RecursionError):
        record = json.loads(first)
        if isinstance(record, dict) and not any(_are_records(record.get(key)) for key in SEGMENT_LISTS):
            # A lone object is a row, unless all that can be speech lies deeper in it.
            nested = [key for key, value in record.items() if isinstance(value, dict) or _are_records(value)]
            if not nested or any(role_of(key) in SPEECH for key in record.keys() - nested):
                return "jsonl"
    return "whisper"


def _are_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
