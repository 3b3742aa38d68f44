"""Reading transcripts, and writing them back with a standard layer."""

from dialect_norm.formats.options import ReadOptions
from dialect_norm.formats.reading import read_corpus

__all__ = ["ReadOptions", "read_corpus"]
