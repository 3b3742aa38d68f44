"""Reading an atlas map: the variants at each survey site, and where the sites lie."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.geography import Place
from dialect_norm.formats.names import field_of
from dialect_norm.formats.parsing.coordinates import axis_of, coordinate_columns, read_points
from dialect_norm.formats.parsing.numbers import NO_VALUE, to_number
from dialect_norm.formats.tables.files import read_table
from dialect_norm.maps.layers import Shares

_COLUMNS = {
    "variant": "variant variante variants answer form value",
    "count": "count counts n frequency freq total",
    "share": "probability share proportion percent weight",
    "location": "name speaker",
}
_KINDS = {name: kind for kind, names in _COLUMNS.items() for name in names.split()}
_ENDINGS = {"name": "location", **dict.fromkeys(["code", "id", "nr", "no", "number"], "code")}
_HEADER = ["variant", "variante", "site", "place", "location", "name", "code", "id", "sds_code", "x", "y"]
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")
_NOTHING = "∅"


@dataclass
class _Table:
    path: Path
    labels: list[str]
    rows: list[tuple[str, list[str]]]  # each with its address

    @classmethod
    def read(cls, path: Path, encoding: str | None) -> "_Table":
        sheet = read_table(path, encoding, _HEADER)
        if sheet.header is None:
            raise DialectNormError(f"{path}: needs a header, such as: place, latitude, longitude, variant.")
        rows = [(address, cells) for address, cells in sheet.records(path) if not cells[0].startswith("# ")]
        if not rows:
            raise DialectNormError(f"{path}: has no rows below its header.")
        return cls(path, sheet.labels, rows)

    def kind(self, column: int) -> str | None:
        label = fold(self.labels[column])
        ending = re.split(r"[\W_]+", label)[-1]
        return _KINDS.get(label) or axis_of(label) or field_of(label) or _ENDINGS.get(ending)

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
            raise DialectNormError(
                f"{self.path}: has no latitude and longitude. Its columns are: {listing(self.labels)}. "
                "Add them, or name a table of the sites with `sites=`."
            )
        name, code = self.column("location", "code"), self.column("code")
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


def read_atlas(path: str | Path, sites: str | Path | None = None, encoding: str | None = None) -> Shares:
    """A table with a `variant` column, or with a column of numbers for each variant.

    The coordinates stand in the table itself or in `sites`. A site without an answer has no data.
    """
    table = _Table.read(Path(path), encoding)
    if sites is None:
        places = row_places = table.places()
        used = set(table.axes or ())
    else:
        site_table = _Table.read(Path(sites), encoding)
        places = site_table.places()
        key, row_places = _joined(table, site_table, places)
        known = set(map(fold, site_table.labels))
        shared = [n for n, label in enumerate(table.labels) if fold(label) in known]
        used = {key, *(table.axes or ()), *shared}
    found: dict[Place, Counter[str]] = {place: Counter() for place in places}
    totals: Counter[str] = Counter()
    for place, answers in zip(row_places, _answers(table, used), strict=True):
        found[place].update(answers)
        totals.update(answers)
    variants = [variant for variant, _ in totals.most_common()]
    amounts = [[answers[variant] for variant in variants] for answers in found.values()]
    counted = all(float(amount).is_integer() for row in amounts for amount in row)
    return Shares(list(found), variants, amounts, list(map(sum, amounts)) if counted else None)


def _joined(table: _Table, sites: _Table, places: list[Place]) -> tuple[int, list[Place]]:
    """The column that names the sites, which is the one that finds most of them, and each row's site."""
    indexes = []
    for column in set(range(len(sites.labels))) - set(sites.axes or ()):
        index: dict[str, set[Place]] = {}
        for cell, place in zip(sites.cells(column), places, strict=True):
            index.setdefault(fold(cell), set()).add(place)
        indexes.append((column, index))
    keys = [list(map(fold, table.cells(column))) for column in range(len(table.labels))]

    def rank(pair: tuple[int, tuple[int, dict[str, set[Place]]]]) -> tuple[int, bool]:
        key, (column, index) = pair
        hits = sum(len(index.get(cell, ())) == 1 for cell in set(keys[key]) - {""})
        return hits, fold(table.labels[key]) == fold(sites.labels[column])

    pairs = [(key, index) for key in range(len(table.labels)) for index in indexes]
    if not pairs or not rank(best := max(pairs, key=rank))[0]:
        raise DialectNormError(
            f"{table.path}: no column holds the names or codes of the sites in {sites.path}."
        )
    key, (_, index) = best
    for (address, cells), cell in zip(table.rows, keys[key], strict=True):
        if len(index.get(cell, ())) != 1:
            count = "several sites" if cell in index else "no site"
            raise DialectNormError(
                f'{address}: {sites.path} has {count} "{cells[key]}". Give each site one row there.'
            )
    return key, [next(iter(index[cell])) for cell in keys[key]]


def _answers(table: _Table, used: set[int]) -> Iterator[dict[str, float]]:
    variant, amount = table.column("variant"), table.column("count", "share")
    if variant is not None:
        if amount is not None and table.kind(amount) == "count":
            _check_thousands(table, [amount])
        for address, cells in table.rows:
            # "na" and "null" are words in some dialects, so only an empty cell or a question mark is no answer.
            if cells[variant] in ("", "?", "NA", "N/A", "#N/A"):
                yield {}
            else:
                size = 1 if amount is None or not cells[amount] else _amount(address, cells[amount])
                yield {cells[variant].replace(_NOTHING, ""): size}
        return
    columns = [
        n
        for n, label in enumerate(table.labels)
        if n not in used
        # A variant may be spelled "n" or "e", as the columns of counts and coordinates are.
        and (table.kind(n) is None or (len(label) <= 2 and table.kind(n) != "code"))
        and any(to_number(cell.removesuffix("%")) is not None for cell in table.cells(n))
    ]
    if not columns:
        raise DialectNormError(
            f'{table.path}: needs a column "variant", or a column of numbers for each variant. '
            f"Its columns are: {listing(table.labels)}."
        )
    _check_thousands(table, columns)
    for address, cells in table.rows:
        yield {table.labels[n].replace(_NOTHING, ""): _amount(address, cells[n]) for n in columns}


def _check_thousands(table: _Table, columns: list[int]) -> None:
    """Among whole numbers, 1,200 may be either of two, unless its row shows that it is a share."""
    cells = (cell for n in columns for cell in table.cells(n))
    if any(re.search("[.,%]", cell) and not _THOUSANDS.fullmatch(cell) for cell in cells):
        return
    for address, row in table.rows:
        for cell in (row[n] for n in columns if _THOUSANDS.fullmatch(row[n])):
            total = sum(_amount(address, row[n]) for n in columns)
            if len(columns) == 1 or min(abs(total - 1), abs(total - 100)) > 0.01:
                raise DialectNormError(
                    f'{address}: "{cell}" may be thousands or a decimal. Write it without the separator, '
                    "or with another number of decimals."
                )


def _amount(address: str, cell: str) -> float:
    digits = re.sub(r"(?<=\d)['’\s](?=\d{3})", "", cell.removesuffix("%"))
    number = 0 if cell.lower() in NO_VALUE else to_number(digits)
    if number is None or number < 0:
        raise DialectNormError(f'{address}: "{cell}" is not a count or a share, such as 3 or 0.25.')
    return number / 100 if cell.endswith("%") else number
