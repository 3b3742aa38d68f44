"""The formats that file names stand for."""

from pathlib import Path

from dialect_norm.errors import DialectNormError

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
}
FORMATS = tuple(dict.fromkeys(EXTENSIONS.values()))

# Read as plain text, these would have their markup normalized, or fail with talk of encodings.
_UNSUPPORTED = {
    ".xls .ods .numbers": "Save it as .xlsx",
    ".doc .docx .odt .rtf .pdf .html .htm": "Save it as plain text",
    ".trs .flk .fln .exs .cha .flextext": "Import it into ELAN or EXMARaLDA, and save it there",
    ".gz .bz2 .xz .zip": "Unpack it first",
}


def check_supported(path: Path) -> None:
    suffix = path.suffix.lower()
    for suffixes, advice in _UNSUPPORTED.items():
        if suffix in suffixes.split():
            raise DialectNormError(f"{path}: {suffix} files are not supported. {advice}.")
