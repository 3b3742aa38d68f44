"""Knowing what earlier runs have left among the transcripts, so that it is never read as speech."""

import re
from contextlib import suppress
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.extensions import EXTENSIONS
from dialect_norm.formats.parsing.decoding import check_size
from dialect_norm.formats.tables.files import open_table
from dialect_norm.formats.tables.sheet import cell_text

# The file by which a model, a dataset, a report, a dictionary or a folder of phrase tables is known.
MARKERS = re.compile(r"dialect_norm\w*\.json|phrase-tables\.tsv")
_SHEET = re.compile(r"\A(?=.*\bdialect\b)(?=.*\bsuggestion\b).*\bcorrection\b")
# How each result starts, with a table's cells parted by commas.
_STARTS = (
    r"left,dialect,right,standard,",  # search
    r".*variant,(count|score),",  # search, variants, maps, dialect dictionaries
    r'standard,(?!.*dialect).*\n[^,]*(?>,(?:[^,()\n]+ \(\d+\)"?)?)+\r?$',  # a wide dialect dictionary
    r"source,target,pos,confidence,evidence,",
    r'<e c="[01]\.\d+[;"]',  # an induced .dix file
    r"id,speaker,dialect,standard,links\b|.*,p_standard_given_dialect,|# [^=/\n]*\.\w+:\S",  # align
    r".*(,cluster,stability|cluster,feature,|,topic,topic_1|topic,rank,|method,items,|left_out,words,|fact,values,)",
    r".*,((dimension|vector)_1|without_label|without_nearest|atlas_variant),|.*,score,words",
    r",(?P<site>[^,\n]*),.*\n(?P=site),0(\.0)?,",  # distances
    r"format,format_version,",  # a summary
)
_RESULT = re.compile("|".join(_STARTS), re.MULTILINE)


def is_result(path: Path, sheets: bool = True) -> bool:
    """Whether a command wrote this file as its result. With `sheets`, a review sheet counts as one."""
    with suppress(DialectNormError, OSError):  # A bad file is named when it is opened.
        if path.stem.endswith(".left-out"):  # what `prepare` could not pair
            return True
        start = _start(path)
        return bool(_RESULT.match(start) or (sheets and _SHEET.match(start)))
    return False


def _start(path: Path) -> str:
    """The first two lines or rows."""
    format = EXTENSIONS.get(path.suffix.lower())
    if format in ("xlsx", "parquet"):
        check_size(path, path.stat().st_size)
        sheets = open_table(path, path.read_bytes(), format, None, ()).sheets
        rows = [row for sheet in sheets[:1] for row in sheet.rows[:2]]
        return "\n".join(",".join(cell_text(row, n) for n in range(len(row))) for row in rows)
    with path.open("rb") as file:
        if path.suffix.lower() == ".dix":  # Its first entry stands for it.
            return "".join(re.findall("<e[ >].*", file.read(1 << 14).decode(errors="replace"))[:1])
        start = b"".join(file.readline(1 << 14) for _ in range(2)).decode("utf-8-sig", "replace")
    if format == "jsonl":
        return ",".join(re.findall(r'"([^"]*)"\s*:', start.partition("\n")[0]))
    return re.sub("[\t;]", ",", start)
