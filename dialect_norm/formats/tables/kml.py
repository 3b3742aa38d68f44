"""The named points of a KML or KMZ file, as Google Earth and Gabmap have them, read as a table of places."""

from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.progress import notice
from dialect_norm.formats.parsing.decoding import check_size, read_bytes
from dialect_norm.formats.parsing.xml_tree import parse_xml
from dialect_norm.formats.tables.sheet import Row, Sheet


class _Placemarks(Sheet):
    def address(self, position: int) -> str:
        return f'placemark "{self.rows[position][0]}"'


def read_places(path: Path, encoding: str | None = None) -> Sheet:
    data = read_bytes(path)
    root = parse_xml(_unpacked(path, data) if path.suffix.lower() == ".kmz" else data, path, encoding)
    rows: list[Row] = [("location", "latitude", "longitude")]
    shapes = []
    for placemark in root.iter("{*}Placemark"):
        name = " ".join((placemark.findtext("{*}name") or "").split())
        point = placemark.findtext(".//{*}Point/{*}coordinates")
        if point is None:
            shapes.append(name)
            continue
        longitude, latitude, *_ = [*map(str.strip, point.split(",")), ""]
        if not (name and latitude and longitude):
            raise DialectNormError(
                f"{path}, line {placemark.sourceline}: a placemark needs a name, and a longitude and a "
                "latitude with a comma between them."
            )
        rows.append((name, latitude, longitude))
    if not rows[1:]:
        raise DialectNormError(f"{path}: has no placemark with a point. Add one for each place.")
    if shapes:
        notice(f"{path}: lines and areas are not read as places: {listing(shapes, 5)}.")
    return _Placemarks(rows, 0)


def _unpacked(path: Path, data: bytes) -> bytes:
    try:
        with ZipFile(BytesIO(data)) as archive:
            part = next(part for part in archive.infolist() if part.filename.lower().endswith(".kml"))
            check_size(path, part.file_size)
            return archive.read(part)
    except (BadZipFile, ZlibError, StopIteration, RuntimeError):
        raise DialectNormError(f"{path}: is not a readable KMZ file. Save it as .kml.") from None
