"""Writing a result in the form that a file's extension asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from dialect_norm.core.files import check_extension, write_file
from dialect_norm.core.progress import notice
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.reporting.pages import Block, blocks_html, page
from dialect_norm.dialectometry.reporting.vega import Chart
from dialect_norm.formats.tables.files import TABLES
from dialect_norm.maps import MAP_EXTENSIONS, PICTURES, Map, Outlines, write_map

Picture = Map | Chart | Sequence[Block]  # the last is a page
Outlined = TypeVar("Outlined")

# What each kind of output may be called.
TABULAR = tuple(f".{name}" for name in TABLES)
MAPPED, PICTURED, CHARTED = MAP_EXTENSIONS, PICTURES, (*PICTURES, *TABULAR)


def write_chart(chart: Chart, path: str | Path, overwrite: bool = False) -> None:
    path = Path(path)
    check_extension(path, PICTURES, "this output")
    format = path.suffix.lower()[1:]
    if format == "html":
        data = page(chart.title, blocks_html([chart, *filter(None, [chart.map])])).encode()
    else:
        data = chart.render(format)
    write_file(path, data, overwrite)


@dataclass
class Outputs:
    """How one run writes its files."""

    overwrite: bool = False
    outlines: Outlines | None = None

    def check(self, extensions: Sequence[str], *paths: Path | None) -> None:
        for path in filter(None, paths):
            check_extension(path, extensions, "this output")

    def write(
        self,
        *paths: Path | None,
        table: Callable[[], Table] | None = None,
        picture: Callable[[], Picture] | None = None,
    ) -> None:
        """A table's extension gets the table, and any other the picture. Only what is asked for is made."""
        for path in filter(None, paths):
            if table and (path.suffix.lower() in TABULAR or not picture):
                table().write(path, self.overwrite)
            elif picture:
                self._draw(picture(), path)
            notice(f"Wrote {path}.")

    def _draw(self, picture: Picture, path: Path) -> None:
        if isinstance(picture, Chart):
            write_chart(replace(picture, map=with_outlines(picture.map, self.outlines)), path, self.overwrite)
        elif isinstance(picture, Map):
            write_map(with_outlines(picture, self.outlines), path, self.overwrite)
        else:
            shown = page(path.stem, blocks_html(with_outlines(block, self.outlines) for block in picture))
            write_file(path, shown, self.overwrite)


def with_outlines(block: Outlined, outlines: Outlines | None) -> Outlined:
    return replace(block, outlines=outlines) if isinstance(block, Map) else block
