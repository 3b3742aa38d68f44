"""An atlas's table of answers or of sites, in our own layouts, CLDF's or Gabmap's."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.geography import Place
from dialect_norm.formats.names import field_of
from dialect_norm.formats.parsing.coordinates import axis_of, coordinate_columns, read_points
from dialect_norm.formats.parsing.numbers import to_number
from dialect_norm.formats.tables.files import open_sheets, pick_sheets
from dialect_norm.formats.tables.sheet import Row, Sheet, cell_text, filled_cells, is_comment

_COLUMNS = {
    "variant": "variant variante variants answer form value",
    "count": "count counts n frequency freq total",
    "share": "probability share proportion percent weight",
    "location": "name speaker",
    "item": "item concept parameter parameter_id question variable feature",
}
_KINDS = {name: kind for kind, names in _COLUMNS.items() for name in names.split()}
_UNFOLDED = ("place", "item", "variant")  # the columns that Gabmap's table is read into
_ENDINGS = {"name": "location", **dict.fromkeys(["code", "id", "nr", "no", "number"], "code")}
_HEADER = ["variant", "variante", "site", "place", "location", "name", "code", "id", "sds_code", "x", "y"]
_HEADER += ["language_id", "parameter_id", "language id", "parameter id"]


@dataclass
class AtlasTable:
    path: Path
    labels: list[str]
    rows: list[tuple[str, list[str]]]  # each with its address
    title: str = ""  # of its sheet

    @classmethod
    def of(cls, path: Path, sheet: Sheet) -> "AtlasTable":
        if sheet.header is None:
            raise DialectNormError(f"{path}: needs a header, such as: place, latitude, longitude, variant.")
        rows = [(address, cells) for address, cells in sheet.records(path) if not is_comment(cells)]
        if not rows:
            raise DialectNormError(f"{path}: has no rows below its header.")
        return cls(path, sheet.labels, rows, sheet.title)

    def kind(self, column: int) -> str | None:
        return _kind(self.labels[column])

    def named(self, label: str) -> int | None:
        return next(
            (n for n, own in enumerate(self.labels) if _key(own) == label and any(self.cells(n))), None
        )

    @property
    def variant(self) -> int | None:
        """In CLDF, a `Form` is one of the forms that its `Value` lists."""
        form = self.named("form") if self.named("language_id") is not None else None
        return self.column("variant") if form is None else form

    def number_columns(self, used: set[int]) -> list[int]:
        """Those that count a variant each."""
        return [
            n
            for n, label in enumerate(self.labels)
            if n not in used
            # A variant may be spelled "n" or "e", as the columns of counts and coordinates are.
            and (self.kind(n) is None or (len(label) <= 2 and self.kind(n) != "code"))
            and any(to_number(cell.removesuffix("%")) is not None for cell in self.cells(n))
        ]

    def rows_by_item(self) -> dict[str, list[int]]:
        """The rows of each map. A merged cell names its item in the first of its rows only."""
        column = self.named("parameter_id")
        column = self.column("item") if column is None else column
        rows, item = defaultdict(list), ""
        for position, (_, cells) in enumerate(self.rows):
            item = "" if column is None else cells[column] or item
            rows[item].append(position)
        return rows

    def column(self, *kinds: str) -> int | None:
        """The first column of the first of these kinds that has one with any cell filled."""
        columns = range(len(self.labels))
        found = (n for kind in kinds for n in columns if self.kind(n) == kind and any(self.cells(n)))
        return next(found, None)

    def cells(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.rows]

    @property
    def axes(self) -> tuple[int, int] | None:
        return coordinate_columns([label * any(self.cells(n)) for n, label in enumerate(self.labels)])

    def places(self) -> list[Place]:
        if self.axes is None:
            columns = "" if tuple(self.labels) == _UNFOLDED else f"Its columns are: {listing(self.labels)}. "
            raise DialectNormError(
                f"{self.path}: has no latitude and longitude. {columns}"
                "Add them, or name a table or KML file of the sites with `sites=`."
            )
        name, code = self.column("location", "code"), self.column("code")
        if (language := self.named("language_id")) is not None:  # There `ID` numbers the answers.
            name, code = language if name == code else name, language
        is_long = self.column("variant") is not None
        places: list[Place] = []
        distinct, latest = dict[object, Place](), dict[object, Place]()
        for (_, cells), point in zip(self.rows, read_points(self.rows, self.axes), strict=True):
            latitude, longitude = point or (None, None)
            label = f"{latitude}, {longitude}" if name is None else cells[name]
            note = "" if code is None or code == name else cells[code]
            site = fold(label), fold(note)
            # Merged cells leave a site's coordinates, and often its name, in the first of its rows only.
            if is_long and places and not point:
                earlier = latest.get(site) if name is not None and any(site) else places[-1]
                if earlier:
                    places.append(earlier)
                    continue
            latest[site] = distinct.setdefault((site, point), Place(label, latitude, longitude, note))
            places.append(latest[site])
        return places


def read_tables(path: Path, encoding: str | None, of_sites: bool = False) -> list[AtlasTable]:
    """The sheets that hold answers, or with `of_sites` those that hold coordinates."""
    sheets = open_sheets(path, encoding, _HEADER)
    sheets = sheets if of_sites else [_from_gabmap(sheet) or sheet for sheet in sheets]

    def fits(sheet: Sheet) -> bool:
        if sheet.header is None or not sheet.records(path):
            return False
        table = AtlasTable.of(path, sheet)
        if of_sites:
            return table.axes is not None
        return table.variant is not None or bool(table.number_columns(set(table.axes or ())))

    return [AtlasTable.of(path, sheet) for sheet in pick_sheets(path, sheets, fits)]


@dataclass(eq=False)
class _Unfolded(Sheet):
    """A row for each variant in a cell of Gabmap's table."""

    origins: tuple[str, ...] = ()

    def address(self, position: int) -> str:
        return self.origins[position]


def _from_gabmap(sheet: Sheet) -> Sheet | None:
    """Its table has a row for each place and a column for each item, and often no name for the column of places."""
    filled = [(n, row) for n, row in enumerate(sheet.rows) if filled_cells(row) and not is_comment(row)]
    width = max((len(filled_cells(row)) for _, row in filled), default=0)
    filled = list(dropwhile(lambda entry: len(filled_cells(entry[1])) < min(2, width - 1), filled))
    if len(filled) < 2:
        return None
    (top, head), *rows = filled
    items = [cell_text(head, n).strip() for n in range(len(head))]
    has_no_corner = all(len(row) == len(head) + 1 for _, row in rows)
    items = ["", *items] if has_no_corner else items + [""] * (sheet.width - len(items))
    own = _place_column(items, [row for _, row in rows])
    if own is None:
        return None
    items[own] = ""
    places = [cell_text(row, own) for _, row in rows]
    if (
        coordinate_columns(items)
        or "variant" in map(fold, items)
        or not any(map(str.isalpha, "".join(places)))
    ):
        return None
    cells = [
        (position, place, item, cell_text(row, column))
        for (position, row), place in zip(rows, places, strict=True)
        for column, item in enumerate(items)
        if item and row != head
    ]
    if any(to_number(cell.strip().removesuffix("%")) is not None for *_, cell in cells):
        return None if has_no_corner or sheet.header is not None else replace(sheet, header=top)
    long = [(n, (place, item, form)) for n, place, item, cell in cells for form in cell.split(" / ")]
    origins = ("", *(sheet.address(position) for position, _ in long))
    return _Unfolded([_UNFOLDED, *(row for _, row in long)], 0, sheet.title, origins=origins)


def _place_column(names: list[str], rows: list[Row]) -> int | None:
    """The one without a name. A named one may be any other table's, unless no other column has a known use."""
    used = [n for n in range(len(names)) if any(cell_text(row, n).strip() for row in rows)]
    unnamed, known = [n for n in used if not names[n]], [n for n in used if _kind(names[n])]
    if unnamed and unnamed[0] == used[0]:
        return unnamed[0]
    if len(known) == 1 and _kind(names[known[0]]) == "location":
        return known[0]
    # Further right, a column without a name may be notes, which do not fill every row.
    is_full = len(unnamed) == 1 and all(cell_text(row, unnamed[0]).strip() for row in rows)
    return unnamed[0] if is_full and not known else None


def _key(label: str) -> str:
    return re.sub(r"[\s_-]*id$", "_id", fold(label)) if len(label) > 4 else fold(label)


def _kind(label: str) -> str | None:
    label = fold(label)
    ending = re.split(r"[\W_]+", label)[-1]
    return _KINDS.get(label) or axis_of(label) or field_of(label) or _ENDINGS.get(ending)
