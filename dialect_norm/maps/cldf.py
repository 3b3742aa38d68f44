"""Finding the tables of a CLDF dataset."""

import json
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import read_text
from dialect_norm.formats.tables.files import read_table

_USUAL = {
    "FormTable": "forms.csv",
    "ValueTable": "values.csv",
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "CodeTable": "codes.csv",
}


def is_dataset(path: Path) -> bool:
    return path.is_dir() or path.name.endswith("metadata.json")


def find_tables(path: Path) -> dict[str, Path]:
    """By component: the tables of a dataset's folder or metadata file, or those beside one of its tables."""
    folder = path if path.is_dir() else path.parent
    folder = folder / "cldf" if path.is_dir() and (folder / "cldf").is_dir() else folder
    tables = {component: folder / name for component, name in _USUAL.items()}
    described = [path] if path.name.endswith("metadata.json") else sorted(folder.glob("*-metadata.json"))
    for metadata in described[:1]:
        try:
            for table in json.loads(read_text(metadata)[0])["tables"]:
                # Only files beside the metadata are read, wherever it points.
                tables[table.get("dc:conformsTo", "").rpartition("#")[2]] = folder / Path(table["url"]).name
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise DialectNormError(f"{metadata}: is not CLDF metadata, which lists its tables.") from None
    return {component: table for component, table in tables.items() if table.is_file()}


def answers_table(path: Path) -> Path:
    tables = find_tables(path)
    if not (found := tables.get("FormTable") or tables.get("ValueTable")):
        raise DialectNormError(
            f"{path}: has no CLDF table of forms or values. Name the atlas's table itself."
        )
    return found


def names_by_id(table: Path | None, encoding: str | None) -> dict[str, str]:
    """The names of a table of parameters or codes."""
    if table is None:
        return {}
    sheet = read_table(table, encoding, ["ID", "Name"])
    rows = [dict(zip(sheet.names, cells, strict=True)) for _, cells in sheet.records(table)]
    return {row["ID"]: row["Name"] for row in rows if row.get("ID") and row.get("Name")}
