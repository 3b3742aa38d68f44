"""Reading transcripts, and writing them back with a standard layer."""

from dialect_norm.core.bad_files import bad_files
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.opening import open_document
from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.reading import read_corpus
from dialect_norm.formats.source import Source

__all__ = [
    "Document",
    "ReadOptions",
    "Segment",
    "Source",
    "bad_files",
    "open_document",
    "read_corpus",
]
