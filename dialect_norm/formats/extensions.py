"""The formats that file names stand for."""

from pathlib import Path

from dialect_norm.core.errors import DialectNormError

EXTENSIONS = {
    ".txt": "text",
    ".text": "text",
    ".norm": "norm",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".eaf": "eaf",
    ".textgrid": "textgrid",
    ".exb": "exb",
    ".xml": "tei",
    ".tei": "tei",
    ".conllu": "conllu",
    ".conll": "conllu",
    ".vrt": "vrt",
    ".vert": "vrt",
    ".cha": "chat",
    ".flk": "flk",
    ".fln": "flk",
    ".vtt": "vtt",
    ".srt": "srt",
    ".docx": "docx",
}
# These have no extension of their own, and are found among the files of another format.
GUESTS = {"whisper": "jsonl", "elan-text": "tsv"}
FORMATS = (*dict.fromkeys(EXTENSIONS.values()), *GUESTS)
# These have their standard layer in a second file.
TWO_FILES = ("text", "vtt", "srt", "docx")

TRANSCRIBE = "A recording has to be transcribed first, as in ELAN or with Whisper"
TYPE_OUT = "A picture of text has to be typed out first, or read by OCR"
# Read as plain text, these would have their markup normalized, or fail with talk of encodings.
_ADVICE = {
    ".xls .xlsb .ods .numbers": "Save it as .xlsx",
    ".doc .docm .odt .pages .rtf .pdf .epub .ppt .pptx .html .htm .xhtml": "Save it as .docx or as plain text",
    ".ass .ssa .sbv .ttml .dfxp": "Save it as .vtt or .srt",
    ".trs .exs .flextext": "Import it into ELAN or EXMARaLDA, and save it there",
    ".wav .mp3 .flac .ogg .opus .m4a .aac .aif .aiff .wma .mp4 .mov .mpg .mpeg .mkv .webm .avi": TRANSCRIBE,
    ".png .jpg .jpeg .gif .tif .tiff .heic": TYPE_OUT,
    ".gz .bz2 .xz .zst .zip .7z .tar": "Unpack it first",
}
UNSUPPORTED = {suffix: advice for suffixes, advice in _ADVICE.items() for suffix in suffixes.split()}


def check_supported(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in UNSUPPORTED:
        raise DialectNormError(f"{path}: {suffix} files are not supported. {UNSUPPORTED[suffix]}.")
