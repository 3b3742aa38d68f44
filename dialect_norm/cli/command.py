"""What every command gets without asking: shared options, the guard on its files, messages and an exit status."""

import inspect
import logging
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial, wraps
from inspect import Parameter
from pathlib import Path
from typing import Any

from typer import Exit, Option, Typer

from dialect_norm.cli.project import with_project
from dialect_norm.core.bad_files import bad_files
from dialect_norm.core.errors import DialectNormError, reworded
from dialect_norm.core.files import check_writable, note_inputs, protecting_inputs
from dialect_norm.core.progress import LOGGER, notice

# Marks for `Annotated`. A parameter with neither of the first two is an input, if it names a file. `-o` needs no mark.
WRITTEN = "written"
IN_PLACE = "an input that the output may replace, where it keeps all of it"
PLAIN_TEXT = "the input of a command that reads no transcripts, beside which a project file is looked for"
_FLAGS = {
    "tiers": "tier",
    "character_table": "characters",
    "settings": "set",
    "least": "min_count",
    "is_regex": "regex",
    "normalizer": "model",
}


@dataclass(frozen=True)
class Group:
    """Marks a parameter that stands for several options: those of `build`, whose result it is given.

    Options of one name are one, and a command's own goes before a group's.
    """

    build: Callable[..., Any]
    without: Collection[str] = ()


def output_option(metavar: str, help: str, name: str = "--output") -> Any:
    return Option(name, "-o", metavar=metavar, help=help)


def add_command(app: Typer, function: Callable[..., None]) -> None:
    options = _options(Group(function))
    # Where `--standard` means something else, the command has declared `--layer` for itself.
    own_layer = "layer" in inspect.signature(function).parameters
    word = partial(with_flags, flags=_FLAGS | ({"standard": "layer"} if own_layer else {}))
    text = next((name for name, option in options.items() if PLAIN_TEXT in _marks(option)), None)

    @wraps(function)
    def run(**given: Any) -> None:
        from dialect_norm.formats.parsing.code_pages import expecting

        languages = expecting(partial(_model_languages, given))
        with _messages(word), protecting_inputs(), languages, bad_files() as left_out:
            given = with_project(given, text)
            _guard(options, given)
            _call(Group(function), given)
            if left_out:
                notice(f"Files left out, as named above: {len(left_out):,}.")
                raise Exit(1)

    run.__signature__ = inspect.Signature(list(options.values()))  # type: ignore[attr-defined]
    run.__annotations__ = {name: option.annotation for name, option in options.items()}
    app.command()(run)


def with_flags(message: str, flags: dict[str, str] = _FLAGS) -> str:
    """A message of the library, with `overwrite=True` as --overwrite."""

    def flag(name: str, value: str) -> str:
        return f"--{flags.get(name, name).replace('_', '-')} {value.removeprefix('True')}".strip()

    return reworded(message, flag)


def _model_languages(given: dict[str, Any]) -> Iterator[str | None]:
    """The language of the command's model, which tells the code page of a Windows file."""
    from dialect_norm.models.folder import ModelInfo, model_path

    for name in (given.get("model"), given.get("base")):
        with suppress(DialectNormError):  # The command names the fault, if this is to be such a model.
            yield ModelInfo.load(model_path(name)).language if isinstance(name, str) else None


def _marks(parameter: Parameter) -> tuple[Any, ...]:
    return getattr(parameter.annotation, "__metadata__", ())


def _parameters(group: Group) -> Iterator[tuple[Parameter, Group | None]]:
    for parameter in inspect.signature(group.build).parameters.values():
        if parameter.name not in group.without:
            yield parameter, next((mark for mark in _marks(parameter) if isinstance(mark, Group)), None)


def _options(group: Group) -> dict[str, Parameter]:
    own = {p.name: p.replace(kind=p.KEYWORD_ONLY) for p, inner in _parameters(group) if not inner}
    for _, inner in _parameters(group):
        own |= {name: option for name, option in _options(inner).items() if name not in own} if inner else {}
    return own


def _call(group: Group, given: dict[str, Any]) -> Any:
    return group.build(
        **{p.name: _call(inner, given) if inner else given[p.name] for p, inner in _parameters(group)}
    )


def _guard(options: dict[str, Parameter], given: dict[str, Any]) -> None:
    """Refuse an output before the work starts. The writer checks again, and by then knows the files of folders too."""
    outputs: list[Path] = []
    replaceable: list[Path] = []
    for name, value in given.items():
        values = [
            v for v in (value if isinstance(value, list | tuple) else [value]) if isinstance(v, str | Path)
        ]
        marks = _marks(options[name])
        if WRITTEN in marks or any("-o" in (getattr(mark, "param_decls", None) or ()) for mark in marks):
            outputs += [Path(value) for value in values if value != "-"]
            continue
        note_inputs(*values)
        if IN_PLACE in marks:
            replaceable += map(Path, filter(os.path.isfile, values))
    for n, path in enumerate(outputs):
        if any(path.resolve() == other.resolve() for other in outputs[:n]):
            raise DialectNormError(f"{path}: is named for two outputs. Give each its own name.")
        if path.is_file() and not any(map(path.samefile, replaceable)):
            check_writable(path, given.get("overwrite", False))


@contextmanager
def _messages(word: Callable[[str], str]) -> Iterator[None]:
    """Notices go to standard error, and both they and an error get the command line's words."""

    class Formatter(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return word(super().format(record))

    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Formatter())
    LOGGER.addHandler(handler)
    LOGGER.propagate = False  # Some libraries give the root logger a handler, which would repeat every line.
    try:
        yield
    except DialectNormError as error:
        error.args = (word(str(error)),)
        raise
    finally:
        LOGGER.removeHandler(handler)
        LOGGER.propagate = True
