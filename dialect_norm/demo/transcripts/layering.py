"""An uploaded transcript with its standard layer: where its speech is, and a copy that can be corrected."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dialect_norm.annotate import Annotator
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.progress import notice
from dialect_norm.formats import Document, ReadOptions, open_document
from dialect_norm.formats.document import UnclearSpeech, has_letters
from dialect_norm.formats.extensions import EXTENSIONS, TWO_FILES
from dialect_norm.formats.opening import WITH_TIERS, check_choices
from dialect_norm.formats.review_sheet.sheet import is_review_sheet
from dialect_norm.formats.stream import Stream
from dialect_norm.formats.tables.files import TABLES, open_sheets
from dialect_norm.normalizer import Normalizer

MAX_WORDS = 100_000
ENDING = "-standard"
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Upload:
    """A visitor's files, told apart."""

    transcript: Path
    standard: Path | None  # the second file, in which plain text has its layer
    sheets: tuple[Path, ...]
    encoding: str | None

    @classmethod
    def of(cls, paths: Sequence[Path], encoding: str | None) -> "Upload":
        if empty := [path for path in paths if not path.stat().st_size]:
            raise DialectNormError(f"{empty[0].name}: is empty.")
        sheets = tuple(path for path in paths if _is_sheet(path, encoding))
        others = sorted((path for path in paths if path not in sheets), key=lambda path: len(path.name))
        if not others:
            raise DialectNormError(f"{sheets[0].name}: is a review sheet. Add the transcript that it is for.")
        first, *rest = others
        seconds = [f"{first.stem}{ending}{first.suffix}" for ending in (ENDING, ".standard")]
        is_pair = Stream(first, ReadOptions(encoding=encoding)).format in TWO_FILES and len(rest) == 1
        if rest and not (is_pair and rest[0].name in seconds):
            names = listing(path.name for path in others)
            raise DialectNormError(f"One transcript is read at a time. Remove all but one of: {names}.")
        return cls(first, rest[0] if rest else None, sheets, encoding)

    @property
    def has_tiers(self) -> bool:
        return Stream(self.transcript, ReadOptions(encoding=self.encoding)).format in WITH_TIERS

    def choices(self) -> tuple[dict[str, str], bool]:
        """The tiers or columns to pick from, as in `Document.choices`, and whether the visitor has to."""
        try:
            return open_document(self.transcript, ReadOptions(encoding=self.encoding), "none").choices, False
        except UnclearSpeech as unclear:
            return unclear.choices, True

    def named(self, names: str) -> list[str]:
        """One tier or column, whose name may have a comma in it, or several with commas between them."""
        try:
            if "," in names:
                open_document(self.transcript, self.readings([names])[0], "none")
        except UnclearSpeech:
            return [name.strip() for name in names.split(",") if name.strip()]
        return [names] * bool(names)

    def readings(self, picks: Sequence[str]) -> list[ReadOptions]:
        """A table is read once for each column of speech."""
        options = ReadOptions(encoding=self.encoding)
        if self.has_tiers:
            return [replace(options, tiers=picks or None)]
        return [replace(options, column=column) for column in picks] or [options]


def _is_sheet(path: Path, encoding: str | None) -> bool:
    is_table = EXTENSIONS.get(path.suffix.lower()) in TABLES
    return is_table and any(map(is_review_sheet, open_sheets(path, encoding, ("suggestion", "correction"))))


@dataclass(frozen=True)
class Layered:
    """Files in a folder of their own, which also gets the record of the answers that are applied to them."""

    source: Path  # what a sheet is made from and applied to
    file: Path  # what has the layer: the source itself, or for plain text a second file
    readings: Sequence[ReadOptions]

    def copy(self, folder: Path) -> "Layered":
        shutil.copytree(self.source.parent, folder, dirs_exist_ok=True)
        file = folder / self.file.name
        readings = [replace(reading, standard=reading.standard and str(file)) for reading in self.readings]
        return Layered(folder / self.source.name, file, readings)


def add_layer(
    normalizer: Normalizer, upload: Upload, picks: Sequence[str], place: str | None, folder: Path
) -> Layered:
    """A layer that a model has written before is kept, since someone may have corrected it."""
    source, readings = upload.transcript, upload.readings(picks)
    documents = [open_document(source, reading, "none") for reading in readings]
    check_choices(source, [documents[0].options.format], readings[0])
    _check_length(source, documents)
    # The work is done under the visitor's own file name, which the notices then have.
    copy = Path(shutil.copy(source, folder))
    file = copy.with_stem(copy.stem + ENDING)
    if documents[0].options.format in TWO_FILES:
        if readings[1:]:
            raise DialectNormError(f"{source.name}: can have one column of speech only. Pick one.")
        if upload.standard:
            shutil.copy(upload.standard, file)
            notice(f"{upload.standard.name}: is kept as the standard layer.")
        else:
            Annotator(normalizer, readings[0], place).annotate(copy, file)
        return Layered(copy, file, [replace(readings[0], standard=str(file))])
    for document, reading in zip(documents, readings, strict=True):
        if document.models:
            notice(f"{source.name}: already has a layer from the model {document.models[0]}, which is kept.")
        else:
            Annotator(normalizer, reading, place).annotate(copy, file)
            file.replace(copy)
    file = copy if copy.stem.endswith(ENDING) else copy.replace(file)
    return Layered(file, file, readings)


def _check_length(source: Path, documents: Sequence[Document]) -> None:
    texts = [text for document in documents for segment in document.segments for text in segment.dialect]
    if not any(map(has_letters, texts)):
        raise DialectNormError(f"{source.name}: has no text to normalize.")
    if (words := sum(len(_WORD.findall(text)) for text in texts)) > MAX_WORDS:
        raise DialectNormError(
            f"{source.name}: has {words:,} words, and the limit here is {MAX_WORDS:,}. The command has none."
        )
