"""Writing a result in the form that a file's extension asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_file, check_extension, check_writable
from dialect_norm.core.progress import notice
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.reporting.charts import Chart
from dialect_norm.dialectometry.reporting.pages import Block, blocks_html, page
from dialect_norm.formats.tables.files import TABLES
from dialect_norm.maps import MAP_EXTENSIONS, PICTURES, Map, Outlines, write_map

Picture = Map | Chart | Sequence[Block]  # the last is a page
Outlined = TypeVar("Outlined")

TABLE_EXTENSIONS = tuple(f".{name}" for name in TABLES)
# What each kind of output may be called.
MAPPED, CHARTED, TABULAR, PICTURED = (
    MAP_EXTENSIONS,
    (*PICTURES, *TABLE_EXTENSIONS),
    TABLE_EXTENSIONS,
    PICTURES,
)


def write_chart(chart: Chart, path: str | Path, overwrite: bool = False) -> None:
    path = Path(path)
    check_extension(path, PICTURES, "this output")
    format = path.suffix.lower()[1:]
    if format == "html":
        data = page(chart.title, blocks_html([chart])).encode()
    else:
        data = chart.svg if format == "svg" else chart.render(format)
    with atomic_file(path, overwrite) as scratch:
        scratch.write_bytes(data)


@dataclass
class Outputs:
    """The files of one run. All are checked before the work starts, and none may be an input."""

    overwrite: bool = False
    outlines: Outlines | None = None
    inputs: Sequence[Path] = ()

    def __post_init__(self) -> None:
        self._taken: set[Path] = set()

    def check(self, extensions: Sequence[str], *paths: Path | None) -> None:
        for path in filter(None, paths):
            check_extension(path, extensions, "this output")
            if path.exists() and any(given.exists() and path.samefile(given) for given in self.inputs):
                raise DialectNormError(f"{path}: is an input, which would be lost. Choose another name.")
            if path.resolve() in self._taken:
                raise DialectNormError(f"{path}: is named for two outputs. Give each its own name.")
            self._taken.add(path.resolve())
            check_writable(path, self.overwrite)

    def write(
        self,
        *paths: Path | None,
        table: Callable[[], Table] | None = None,
        picture: Callable[[], Picture] | None = None,
    ) -> None:
        """A table's extension gets the table, and any other the picture. Only what is asked for is made."""
        for path in filter(None, paths):
            if table and (path.suffix.lower() in TABLE_EXTENSIONS or not picture):
                table().write(path, self.overwrite)
            elif picture:
                self._draw(picture(), path)
            notice(f"Wrote {path}.")

    def _draw(self, picture: Picture, path: Path) -> None:
        if isinstance(picture, Chart):
            write_chart(picture, path, self.overwrite)
        elif isinstance(picture, Map):
            write_map(with_outlines(picture, self.outlines), path, self.overwrite)
        else:
            shown = page(path.stem, blocks_html(with_outlines(block, self.outlines) for block in picture))
            with atomic_file(path, self.overwrite) as scratch:
                scratch.write_text(shown, "utf-8")


def with_outlines(block: Outlined, outlines: Outlines | None) -> Outlined:
    return replace(block, outlines=outlines) if isinstance(block, Map) else block
