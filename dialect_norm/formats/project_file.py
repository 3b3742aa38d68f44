"""`dialect-norm.toml`, which says once how the transcripts beside it are read."""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats.parsing.decoding import read_text
from dialect_norm.text.markup import Markup

NAME = "dialect-norm.toml"
TABLES = ("speakers", "word_list", "characters")
LISTS = ("tiers", "keep")
KEYS = ("model", "dialect", *TABLES, *LISTS, "column", "encoding")
# The options' and Python's spellings are easily taken for these.
_OTHER_NAMES = {"tier": "tiers", "character_table": "characters"}


@dataclass(frozen=True)
class ProjectFile:
    """`values` are by the names in `KEYS`. Those of tables are paths from the working folder."""

    path: Path
    values: dict[str, Any]

    @classmethod
    def beside(cls, source: Path) -> "ProjectFile | None":
        """The nearest one: in the folder, or in the file's folder, or above."""
        start = Path(os.path.abspath(source))  # noqa: PTH100  A link's own place counts, and not its target's.
        for folder in (start, *start.parents):
            if os.path.isfile(path := folder / NAME):  # noqa: PTH113  Path.is_file raises in a closed folder.
                return cls.read(path if source.is_absolute() else Path(os.path.relpath(path)))
        return None

    @classmethod
    def read(cls, path: Path) -> "ProjectFile":
        try:
            written = tomllib.loads(read_text(path, None)[0])
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise DialectNormError(
                f"{path}: is not valid TOML: {error}. Put text in quotes, and in single ones if it has a backslash."
            ) from error
        values: dict[str, Any] = {}
        for name, value in written.items():
            key = name.lower().replace("-", "_")
            key = _OTHER_NAMES.get(key, key)
            if key not in KEYS:
                raise DialectNormError(f'{path}: no key "{name[:60]}". The keys are: {", ".join(KEYS)}.')
            if key in values:
                raise DialectNormError(f'{path}: has "{key}" twice. Keep one.')
            values[key] = _checked(path, key, value)
        return cls(path, values)

    @property
    def files(self) -> Iterator[Path]:
        """Itself and its tables, which are no transcripts."""
        yield self.path
        yield from (self.values[key] for key in TABLES if key in self.values)


def local_path(project: Path, key: str, name: str) -> Path:
    """Windows opens a path that starts with two slashes over the network."""
    name = name.replace("\\", "/")
    if name.startswith(("//", "/??/")):
        raise DialectNormError(f'{project}: "{key}" is on another computer. Give it as an option instead.')
    return project.parent / name


def _checked(path: Path, key: str, value: Any) -> Any:
    texts = value if key in LISTS and isinstance(value, list) else [value]
    texts = [str(text) if key == "column" and type(text) is int else text for text in texts]
    if not all(isinstance(text, str) and text and "\0" not in text for text in texts):
        wanted = 'a list of texts, as in ["a", "b"]' if key in LISTS else "one text in quotes"
        raise DialectNormError(f'{path}: "{key}" must be {wanted}.')
    if key == "keep":
        try:
            Markup(texts)
        except DialectNormError as error:
            raise DialectNormError(f"{path}: {error}") from error
    return local_path(path, key, texts[0]) if key in TABLES else texts if key in LISTS else texts[0]
