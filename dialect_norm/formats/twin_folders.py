"""Which folder has the second files of a folder of plain text, subtitles or Word documents."""

import json
import os
from pathlib import Path
from typing import Literal

from dialect_norm.core.files import write_file
from dialect_norm.core.progress import notice
from dialect_norm.core.versions import stored_fields

RECORD = ".dialect-norm-folders.json"
FORMAT_VERSION = 1

Side = Literal["dialect", "standard"]


def record_twins(dialect: Path, standard: Path, model: str) -> None:
    """Leave a hidden file in each folder that names the other."""
    try:
        _record(standard, "dialect", dialect, model=model)
        _record(dialect, "standard", standard)
    except (OSError, ValueError):  # a read-only folder, or on Windows another drive
        notice(f"{dialect}: cannot record where its standard text is. Name {standard} with `standard=`.")


def twin_folder(folder: Path, side: Side) -> Path | None:
    """The folder that has that side of this one's files.

    Each must name the other, so a file that came with someone else's transcripts cannot direct corrections elsewhere.
    """
    other = _named(folder, side)
    back = other and _named(other, "dialect" if side == "standard" else "standard")
    return other if back == folder.resolve() != other else None


def model_of(file: Path) -> str | None:
    """The model that wrote a second file, where its folder records one."""
    return next(filter(None, (_field(folder, "model") for folder in file.resolve().parents)), None)


def _record(folder: Path, side: Side, other: Path, **more: str) -> None:
    way = Path(os.path.relpath(other.resolve(), folder.resolve())).as_posix()
    fields = {"format_version": FORMAT_VERSION, side: way, **more}
    write_file(folder / RECORD, json.dumps(fields) + "\n", overwrite=True)


def _field(folder: Path, key: str) -> str:
    if not os.path.isfile(folder / RECORD):  # noqa: PTH113  Path.is_file raises in a closed folder.
        return ""
    with stored_fields(folder / RECORD, FORMAT_VERSION, "Delete it.") as stored:
        return str(stored.get(key, ""))


def _named(folder: Path, side: Side) -> Path | None:
    way = _field(folder, side)
    # Windows opens a path that starts with two slashes over the network.
    is_local = way and "\0" not in way and not way.startswith(("/", "\\"))
    return Path(os.path.realpath(folder / way)) if is_local else None
