"""Writing a map in the form that the file's extension asks for."""

import json
import re
from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import Path

from dialect_norm.core.files import check_extension, check_writable, write_file
from dialect_norm.formats.tables.files import TABLES, table_bytes
from dialect_norm.maps.converting import to_pdf
from dialect_norm.maps.description import Map
from dialect_norm.maps.export import to_geojson, to_table
from dialect_norm.maps.page import to_html
from dialect_norm.maps.raster import to_png
from dialect_norm.maps.svg import to_svg

PICTURES = (".html", ".svg", ".png", ".pdf")
_WRITERS: dict[str, Callable[[Map], bytes]] = {
    ".html": lambda map: to_html(map).encode(),
    ".svg": lambda map: to_svg(map).encode(),
    ".png": to_png,
    ".pdf": to_pdf,
    ".geojson": lambda map: json.dumps(to_geojson(map), ensure_ascii=False).encode() + b"\n",
}
MAP_EXTENSIONS = (*_WRITERS, *(f".{name}" for name in TABLES))


def map_paths(path: Path, items: Sequence[str], overwrite: bool = False) -> dict[str, Path]:
    """A writable file for each item. Of several, `map.png` becomes `map.ITEM.png`."""
    check_extension(path, MAP_EXTENSIONS, "a map")
    paths, used = {}, set[str]()
    for item in items:
        part = re.sub(r"\W+", "-", item).strip("-")[:60] or "map"
        # Some file systems do not tell names apart by their capitals.
        names = chain([part], (f"{part}-{n}" for n in count(2)))
        name = next(name for name in names if name.lower() not in used)
        used.add(name.lower())
        paths[item] = path.with_name(f"{path.stem}.{name}{path.suffix}") if items[1:] else path
        check_writable(paths[item], overwrite)
    return paths


def write_map(map: Map, path: str | Path, overwrite: bool = False) -> None:
    path = Path(path)
    check_extension(path, MAP_EXTENSIONS, "a map")
    check_writable(path, overwrite)
    writer = _WRITERS.get(path.suffix.lower())
    data = writer(map) if writer else table_bytes(path, *to_table(map))
    write_file(path, data, overwrite)
