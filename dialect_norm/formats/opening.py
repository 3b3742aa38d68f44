"""From a file to a document, and from a folder to its transcripts."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.progress import notice
from dialect_norm.formats.detection import HEAD_BYTES, format_of, is_binary, named_format
from dialect_norm.formats.document import Document, Layer
from dialect_norm.formats.documents.plain import standard_file
from dialect_norm.formats.extensions import EXTENSIONS, GUESTS, TWO_FILES
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.parsing.decoding import read_bytes
from dialect_norm.formats.project_file import ProjectFile
from dialect_norm.formats.results import MARKERS, is_result
from dialect_norm.formats.tables.files import TABLES
from dialect_norm.formats.twin_folders import twin_folder
from dialect_norm.text.ordering import natural_key

_DOCUMENTS = {
    "text": ("plain", "PlainText"),
    "norm": ("norm", "NormFile"),
    "eaf": ("elan", "ElanFile"),
    "textgrid": ("textgrid", "TextGridFile"),
    "exb": ("exmaralda", "ExmaraldaFile"),
    "tei": ("tei", "TeiFile"),
    "conllu": ("conllu", "ConlluFile"),
    "vrt": ("vrt", "VrtFile"),
    "chat": ("chat", "ChatFile"),
    "flk": ("folker", "FolkerFile"),
    "vtt": ("subtitles", "SubtitleFile"),
    "srt": ("subtitles", "SubtitleFile"),
    "docx": ("word", "WordFile"),
    "whisper": ("whisper", "WhisperFile"),
    "elan-text": ("elan_text", "ElanTextFile"),
} | dict.fromkeys(TABLES, ("table", "TableDocument"))
WITH_TIERS = ("eaf", "textgrid", "exb", "chat", "elan-text")
_WITH_COLUMNS = (*TABLES, "conllu", "vrt", "docx", "whisper")
_NOT_TRANSCRIPTS = ("readme", "license", "licence", "copying")


def open_document(
    path: str | Path, options: ReadOptions | None = None, layer: Layer = "any", data: bytes | None = None
) -> Document:
    """Read a file's speech, and the standard layer that `layer` asks for. `data` stands in for its bytes."""
    path, options = Path(path), options or ReadOptions()
    data = read_bytes(path) if data is None else data
    format = format_of(path, data, options, layer)
    module, name = _DOCUMENTS[format]
    document: Document = getattr(import_module(f"{__package__}.documents.{module}"), name)(
        path, data, replace(options, format=format), layer
    )
    return document


def find_files(
    folder: Path,
    options: ReadOptions,
    layer: Layer = "any",
    skip: Collection[Path] = (),
    sheets: bool = False,
) -> list[Path]:
    """The transcripts in a folder and below it, by extension. With a format, files of no known kind too.

    What earlier runs have written there is left out, but with `sheets` not their review sheets.
    """
    project = ProjectFile.beside(folder)
    own = project.files if project else ()
    skipped = {path.resolve() for path in (*skip, *own, options.speakers) if path}
    paths = []
    for parent, folders, names in os.walk(folder):
        if Path(parent) != folder and any(map(MARKERS.fullmatch, names)):
            folders.clear()
            continue
        for found in (folders, names):
            shown = (name for name in found if not name.startswith((".", "~$")))
            found[:] = sorted((n for n in shown if Path(parent, n).resolve() not in skipped), key=natural_key)
        paths += [Path(parent, name) for name in names if Path(name).stem.lower() not in _NOT_TRANSCRIPTS]
    formats = {path: EXTENSIONS.get(path.suffix.lower()) for path in paths if path.is_file()}
    if results := {path: None for path, format in formats.items() if format and is_result(path, not sheets)}:
        notice(f"{folder}: left out the results of earlier runs: {listing((p.name for p in results), 5)}.")
        formats = {path: format for path, format in formats.items() if path not in results}
    if layer != "none":
        # Line-aligned text comes under any extension, and its standard side is no transcript of its own.
        texts = [path for path, format in formats.items() if format in (None, *TWO_FILES)]
        others = {
            path: other
            for path in texts
            if (other := standard_file(path, options_for(path, folder, options).standard))
        }
        known = {path for path, other in others.items() if other.is_file() and not is_binary(path)}
        standards = {other.resolve() for other in others.values()}
        formats = {
            p: f or ("text" if p in known else None)
            for p, f in formats.items()
            if p.resolve() not in standards
        }
    wanted = options.format and named_format(options.format)
    wanted = GUESTS.get(wanted or "", wanted)
    files = [
        path
        for path, format in formats.items()
        if ((format in (wanted, "text") or (format is None and not is_binary(path))) if wanted else format)
    ]
    if not files:
        raise DialectNormError(
            f"{folder}: holds no file with an extension of {', '.join(EXTENSIONS)}. "
            "Name the files' format with `format=`."
        )
    if layer != "none" and (dialect := twin_folder(folder, "dialect")):
        notice(
            f"{folder}: its plain text, subtitles and Word files are the standard side alone, and are read as "
            f"dialect. For both sides, name {dialect}."
        )
    if others_found := sorted({path.suffix or path.name for path in formats.keys() - set(files)}):
        notice(
            f"{folder}: left out {len(formats) - len(files):,} other files ({', '.join(others_found[:10])})."
        )
    return files


def with_both_sides(source: Path, options: ReadOptions) -> Path:
    """The dialect folder, in place of an output of `normalize` that has nothing but its second files."""
    dialect = None if options.standard else twin_folder(source, "dialect")
    if dialect is None:
        return source
    if not set(formats_of(find_files(dialect, options), options)) <= set(TWO_FILES):
        return source
    notice(f"{source}: is the standard side of {dialect}, so both are read.")
    return dialect


def check_choices(source: Path, formats: Iterable[str | None], options: ReadOptions) -> None:
    """Refuse a tier or a column that none of the source's formats has a use for."""
    found = set(formats) if options.tiers or options.column else set()
    tiered, columned = (not found.isdisjoint(kinds) for kinds in (WITH_TIERS, _WITH_COLUMNS))
    if found and options.tiers and not tiered:
        way_out = "Use `column=` instead" if columned and not options.column else "Leave it out"
        raise DialectNormError(f"{source}: has no tiers for `tiers=` to pick from. {way_out}.")
    if found and options.column and not columned:
        way_out = "Use `tiers=` instead" if tiered and not options.tiers else "Leave it out"
        raise DialectNormError(f"{source}: has no columns for `column=` to pick from. {way_out}.")


def formats_of(files: Iterable[Path], options: ReadOptions, layer: Layer = "any") -> Iterator[str]:
    """A bad file is passed over here, and named when it is opened."""
    for path in files:
        with suppress(DialectNormError, OSError), path.open("rb") as file:
            yield format_of(path, file.read(HEAD_BYTES), options, layer)


def options_for(path: Path, folder: Path, options: ReadOptions) -> ReadOptions:
    """For one file of a folder. A folder of standard text has a file of the same name."""
    if (
        options.standard
        and Path(options.standard).is_dir()
        and EXTENSIONS.get(path.suffix.lower(), "text") in TWO_FILES
    ):
        return replace(options, standard=str(Path(options.standard, path.relative_to(folder))))
    return options
