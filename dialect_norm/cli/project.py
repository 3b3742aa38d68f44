"""Filling the options that were left out from the `dialect-norm.toml` beside the transcripts."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import note_inputs
from dialect_norm.core.progress import notice

if TYPE_CHECKING:
    from dialect_norm.formats import ReadOptions
    from dialect_norm.formats.project_file import ProjectFile

# Transformers follows names in a model's files to the Hub, so a seq2seq model is not among these.
SELF_CONTAINED = ("tagger", "csmt", "lookup")
STANDARD_INPUT = Path("-")
_FOR_A_MODEL = ("dialect", "word_list", "characters")


def with_project(given: dict[str, Any], text: str | None = None) -> dict[str, Any]:
    """A command's options, where it reads transcripts, with the file's values for those that it was not given.

    `text` names the parameter of a command that reads plain text instead: a file, a folder, or the text itself.
    """
    if text:
        source: Path | None = Path(given[text]) if os.path.exists(given[text] or "") else STANDARD_INPUT  # noqa: PTH110
    else:
        source = _transcripts(given) if "tiers" in given else None
    if not source:
        return given
    from dialect_norm.formats.project_file import TABLES, ProjectFile
    from dialect_norm.models.folder import BUNDLED

    project = ProjectFile.beside(Path() if source == STANDARD_INPUT else source)
    if project is None:
        return given
    note_inputs(*project.files)
    values = {key: value for key, value in project.values.items() if key in given and not given[key]}
    if text and values.get("model") not in BUNDLED:
        values.pop("model", None)  # Only a bundled model's name also stands for rules that generate dialect.
    if given.get("predictions"):  # They are scored in place of a model.
        values.pop("model", None)
    if given.get("model") not in (None, project.values.get("model")) and "model" in project.values:
        values.pop("dialect", None)  # It is a label of the file's own model.
    if not (given.get("model") or "model" in values):
        values = {key: value for key, value in values.items() if key not in _FOR_A_MODEL}
    values = {key: value for key, value in values.items() if _serves(key, value, source)}
    for key in TABLES:
        if key in values and not values[key].is_file():
            raise DialectNormError(f'{project.path}: "{key}" names {values[key]}, which is no file.')
    if "model" in values:
        values["model"] = _local_model(project)
    if values:
        notice(f"Using {project.path} for: {', '.join(values)}.")
    return given | values


def own_reading(source: Path | None, options: "ReadOptions") -> "ReadOptions":
    """For a command's second input, or standard input: `options`, filled from the file beside that input."""
    given = {key: getattr(options, key) for key in ("tiers", "column", "encoding", "keep")}
    values = with_project(given | {"source": source})
    values["keep"] = tuple(values["keep"])
    return replace(options, **{key: values[key] for key in given})


def _transcripts(given: dict[str, Any]) -> Path | None:
    """The file or folder that is read. A dataset has its own facts, and so has a summary that `locate` reads."""
    from dialect_norm.formats.dataset import is_dataset

    if "source" in given and str(given["source"] or "-") == "-":
        return STANDARD_INPUT
    name = given.get("source") or given.get("corpus")
    if "input" in given and str(name).lower().endswith(".json"):
        return None
    return Path(name) if name and os.path.exists(name) and not is_dataset(Path(name)) else None  # noqa: PTH110


def _serves(key: str, value: Any, source: Path) -> bool:
    """A tier is no fault beside a table, as it is where the user has just typed it."""
    if key not in ("tiers", "column"):
        return True
    from dialect_norm.formats import ReadOptions
    from dialect_norm.formats.extensions import EXTENSIONS
    from dialect_norm.formats.opening import check_choices, formats_of

    found = source.rglob("*") if source.is_dir() else ()
    files = filter(Path.is_file, [source, *(path for path in found if path.suffix.lower() in EXTENSIONS)])
    try:
        check_choices(source, ["text", *formats_of(files, ReadOptions())], ReadOptions(**{key: value}))
    except DialectNormError:
        return False
    return True


def _local_model(project: "ProjectFile") -> str:
    """The file may have come with someone else's transcripts, so it cannot ask for a download."""
    from dialect_norm.formats.project_file import local_path
    from dialect_norm.models.folder import BUNDLED, ModelInfo

    name: str = project.values["model"]
    if name in BUNDLED:
        return name
    folder = local_path(project.path, "model", name).absolute()
    if not os.path.isdir(folder):  # noqa: PTH112
        raise DialectNormError(
            f'{project.path}: the model "{name[:80]}" is not one of {", ".join(BUNDLED)}, nor a folder beside it. '
            "This file starts no download: name a Hub id with --model."
        )
    if ModelInfo.load(folder).method not in SELF_CONTAINED:
        raise DialectNormError(
            f"{project.path}: a model of that method may download its parts, so name it with --model {folder}."
        )
    return str(folder)
