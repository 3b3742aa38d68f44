"""The files that a search or a review goes through, each with all the standard forms that it has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import check_writable
from dialect_norm.core.progress import notice
from dialect_norm.formats import Document, ReadOptions, Segment, open_document, open_documents
from dialect_norm.formats.document import has_letters
from dialect_norm.formats.documents.table import TableDocument
from dialect_norm.formats.opening import check_choices, find_files, formats_of
from dialect_norm.formats.tables.files import table_format

_RESULT_COLUMNS = (
    {"dialect", "suggestion", "correction"},
    {"left", "dialect", "right", "variant"},
    {"standard", "variant", "count", "share"},
)

Forms = Sequence[str | None]


@dataclass
class Transcript:
    """`document` has the layer that corrections go to: the model's, where a person has written another."""

    document: Document
    _other: dict[str, Segment] = field(default_factory=dict)  # the person's layer beside the model's

    @classmethod
    def of(cls, document: Document) -> "Transcript":
        """`document` is open with any layer."""
        if document.models and not document.model:
            ours = open_document(document.path, document.options, "model")
            if ours.model:
                return cls(ours, {segment.address: segment for segment in document.segments})
        return cls(document)

    def human_forms(self, segment: Segment) -> Forms:
        """The forms in a layer that is a person's. Text and .norm files do not say who wrote theirs."""
        is_human = self.document.keeps_source and not self.document.model
        source = segment if is_human else self._other.get(segment.address)
        if source and source.standard and source.dialect == segment.dialect:
            return source.standard
        return [None] * len(segment.dialect)

    def forms(self, segment: Segment) -> Forms:
        """A person's form where there is one, or else the model's, or None."""
        if not (self._other and segment.standard):
            return segment.standard or [None] * len(segment.dialect)
        pairs = zip(self.human_forms(segment), segment.standard, strict=True)
        return [ours if theirs is None else theirs for theirs, ours in pairs]


def has_gap(segment: Segment, forms: Forms) -> bool:
    """Whether a word of the segment has no standard form."""
    return None in forms and any(
        form is None and has_letters(text) for text, form in zip(segment.dialect, forms, strict=True)
    )


def open_transcripts(source: Path, options: ReadOptions) -> Iterator[Transcript]:
    """A file, or the files of a folder but for the tables that searches and reviews have left there."""
    told = set()
    files = find_files(source, options) if source.is_dir() else None
    check_choices(source, formats_of(files or (), options), options)
    for document in open_documents(source, options, files=files):
        if not files:
            check_choices(source, [document.options.format], options)
        if source.is_dir() and _is_result(document):
            notice(f"Left out {document.path}: is the result of a search or a review.")
            continue
        if document.taken and document.taken not in told:
            told.add(document.taken)
            notice(f"{document.path}: {document.taken}.")
        yield Transcript.of(document)


def check_result_path(output: Path, source: Path, overwrite: bool) -> None:
    """Refuse a table that cannot be written, before the work starts."""
    table_format(output)
    if output.exists() and source.exists() and output.samefile(source):
        raise DialectNormError(f"{output}: is the input, whose text would be lost. Choose another name.")
    check_writable(output, overwrite)


def _is_result(document: Document) -> bool:
    sheets = document.columns if isinstance(document, TableDocument) else ()
    return any(names.issubset(sheet.names) for sheet in sheets for names in _RESULT_COLUMNS)
