"""A result as rows, for a file or a terminal."""

from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from dialect_norm.core.tables import table_lines
from dialect_norm.dialectometry.counts.sites import Site
from dialect_norm.formats.tables.files import write_table

DECIMALS = 6  # in files; a terminal shows three


class Table(NamedTuple):
    """Cells are str, int, float or None."""

    names: list[str]
    rows: list[list[Any]]

    @classmethod
    def of(cls, names: Sequence[str], rows: Iterable[Iterable[Any]]) -> "Table":
        return cls(list(names), [list(map(_plain, row)) for row in rows])

    @classmethod
    def of_sites(cls, by: str, names: Sequence[str], rows: Iterable[tuple[Site, Iterable[Any]]]) -> "Table":
        """The site's name, the given cells, and then what is known of where the sites lie."""
        rows = list(rows)
        places = [(site.location, site.area, site.latitude, site.longitude) for site, _ in rows]
        extra = {
            n: name
            for n, name in enumerate(("location", "area", "latitude", "longitude"))
            if name != by and any(place[n] is not None for place in places)
        }
        return cls.of(
            [by, *names, *extra.values()],
            (
                [site.name, *cells, *(place[n] for n in extra)]
                for (site, cells), place in zip(rows, places, strict=True)
            ),
        )

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.names, row, strict=True)) for row in self.rows]

    def only(self, *names: str) -> "Table":
        columns = [self.names.index(name) for name in names]
        return Table(list(names), [[row[n] for n in columns] for row in self.rows])

    def filled(self) -> "Table":
        """Without the columns that are empty throughout."""
        used = (any(row[n] not in (None, "") for row in self.rows) for n in range(len(self.names)))
        return self.only(*compress(self.names, used)) if self.rows else self

    def write(self, path: str | Path, overwrite: bool = False) -> None:
        write_table(Path(path), self.names, self.rows, overwrite)

    def shown(self) -> tuple[list[list[str]], list[bool]]:
        """The cells as a reader sees them, and for each column whether it holds numbers."""
        numeric = [any(isinstance(row[n], int | float) for row in self.rows) for n in range(len(self.names))]
        cells = [
            ["" if cell is None else f"{cell:z.3f}" if isinstance(cell, float) else str(cell) for cell in row]
            for row in self.rows
        ]
        return cells, numeric

    def __str__(self) -> str:
        table = self.filled()
        cells, numeric = table.shown()
        return "\n".join(table_lines([table.names, *cells], {n for n, right in enumerate(numeric) if right}))


def _plain(cell: Any) -> Any:
    cell = cell.item() if hasattr(cell, "item") else cell
    if isinstance(cell, float):
        return None if cell != cell else round(cell, DECIMALS) + 0.0
    return cell
