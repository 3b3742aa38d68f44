"""Reading the maps of an atlas: the variants at each survey site, and where the sites lie."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.geography import Place
from dialect_norm.core.progress import notice
from dialect_norm.formats.parsing.numbers import NO_VALUE, to_number
from dialect_norm.maps import cldf
from dialect_norm.maps.atlas_table import AtlasTable, read_tables
from dialect_norm.maps.layers import Shares

_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")
_NOTHING = "∅"


def read_atlas(path: str | Path, sites: str | Path | None = None, encoding: str | None = None) -> Shares:
    """The one map of a table. See `read_atlases`."""
    maps = read_atlases(path, sites, encoding)
    if len(maps) > 1:
        raise DialectNormError(
            f"{path}: holds {len(maps):,} maps ({listing(maps, 5)}), and one is needed. "
            "`dialect-norm atlas` with -o MAP.csv writes a table for each."
        )
    return next(iter(maps.values()))


def read_atlases(
    path: str | Path,
    sites: str | Path | None = None,
    encoding: str | None = None,
    items: Collection[str] = (),
) -> dict[str, Shares]:
    """A map for each sheet and each item, or for these `items`. A table of one unnamed map has the key "".

    A table has a `variant` column, or a column of numbers for each variant, or is CLDF's or Gabmap's. The
    coordinates stand in the table itself or in `sites`. A site without an answer has no data.
    """
    given = Path(path)
    path = cldf.answers_table(given) if cldf.is_dataset(given) else given
    tables = read_tables(path, encoding)
    beside = cldf.find_tables(given) if tables[0].named("language_id") is not None else {}
    if sites is None and tables[0].axes is None:
        sites = beside.get("LanguageTable", path if path.suffix.lower() in (".xlsx", ".xlsm") else None)
    site_table = None if sites is None else _site_table(Path(sites), encoding)
    titles, codes = (cldf.names_by_id(beside.get(name), encoding) for name in ("ParameterTable", "CodeTable"))
    wanted, missing = set(map(fold, items)), set(map(fold, items))
    maps: dict[str, Shares] = {}
    known: list[str] = []
    for table in tables:
        places, row_places, used = _located(table, site_table)
        answers = list(_answers(table, used))
        if codes and (code := table.named("code_id")) is not None:
            answers = [
                {codes[c]: 1} if c in codes else a for c, a in zip(table.cells(code), answers, strict=True)
            ]
        for item, rows in table.rows_by_item().items():
            sheet = table.title if tables[1:] else ""
            name = f"{sheet} {titles.get(item, item)}".strip()
            name = f"{name} {item}" if name in known else name
            known.append(name)
            names = {fold(name), fold(item), fold(sheet)}
            missing -= names
            if names & wanted or not wanted:
                maps[name] = _shares(places, [(row_places[n], answers[n]) for n in rows])
    if missing:
        raise DialectNormError(
            f'{path}: has no item "{min(missing)}". Its items are: {listing(filter(None, known)) or "none"}.'
        )
    return maps


def _site_table(path: Path, encoding: str | None) -> AtlasTable:
    first, *others = read_tables(path, encoding, of_sites=True)
    if odd := [table.title for table in others if table.labels != first.labels]:
        raise DialectNormError(f'{path}: the sheets "{first.title}" and "{odd[0]}" need the same columns.')
    return replace(first, rows=[row for table in (first, *others) for row in table.rows])


def _located(table: AtlasTable, sites: AtlasTable | None) -> tuple[list[Place], list[Place], set[int]]:
    """All sites, each row's site, and the columns that say nothing of the answers."""
    if sites is None:
        places = table.places()
        return places, places, set(table.axes or ())
    places = sites.places()
    key, row_places = _joined(table, sites, places)
    known = set(map(fold, sites.labels))
    shared = [n for n, label in enumerate(table.labels) if fold(label) in known]
    return list(dict.fromkeys(places + row_places)), row_places, {key, *(table.axes or ()), *shared}


def _shares(places: list[Place], rows: list[tuple[Place, dict[str, float]]]) -> Shares:
    found: dict[Place, Counter[str]] = {place: Counter() for place in places}
    totals: Counter[str] = Counter()
    for place, answers in rows:
        found[place].update(answers)
        totals.update(answers)
    variants = [variant for variant, _ in totals.most_common()]
    amounts = [[answers[variant] for variant in variants] for answers in found.values()]
    counted = all(float(amount).is_integer() for row in amounts for amount in row)
    return Shares(list(found), variants, amounts, list(map(sum, amounts)) if counted else None)


def _joined(table: AtlasTable, sites: AtlasTable, places: list[Place]) -> tuple[int, list[Place]]:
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

    # CLDF says which columns join, and the numbers of its answers may look like the ids of its sites.
    language = table.named("language_id")
    columns = range(len(table.labels)) if language is None else [language]
    pairs = [(key, index) for key in columns for index in indexes]
    if not pairs or not rank(best := max(pairs, key=rank))[0]:
        raise DialectNormError(
            f"{table.path}: no column holds the names or codes of the sites in {sites.path}."
        )
    key, (_, index) = best
    if sites.path.suffix.lower() in (".kml", ".kmz"):  # It cannot list a site whose place is not known.
        unknown = {
            cell: cells[key]
            for (_, cells), cell in zip(table.rows, keys[key], strict=True)
            if cell not in index
        }
        index |= {cell: {Place(name, None, None)} for cell, name in unknown.items()}
        if unknown:
            notice(f"{sites.path}: has no placemark for {listing(unknown.values())}, so the map lacks them.")
    for (address, cells), cell in zip(table.rows, keys[key], strict=True):
        if len(index.get(cell, ())) != 1:
            count = "several sites" if cell in index else "no site"
            raise DialectNormError(
                f'{address}: {sites.path} has {count} "{cells[key]}". Give each site one row there.'
            )
    return key, [next(iter(index[cell])) for cell in keys[key]]


def _answers(table: AtlasTable, used: set[int]) -> Iterator[dict[str, float]]:
    variant, amount = table.variant, table.column("count", "share")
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
    columns = table.number_columns(used)
    if not columns:
        raise DialectNormError(
            f'{table.path}: needs a column "variant", or a column of numbers for each variant. '
            f"Its columns are: {listing(table.labels)}."
        )
    _check_thousands(table, columns)
    for address, cells in table.rows:
        yield {table.labels[n].replace(_NOTHING, ""): _amount(address, cells[n]) for n in columns}


def _check_thousands(table: AtlasTable, columns: list[int]) -> None:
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
