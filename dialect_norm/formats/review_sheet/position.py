"""Where a question's word stands in its file, in a form that survives a spreadsheet program."""

import re
from typing import NamedTuple
from zlib import crc32

from dialect_norm.core.folding import fold
from dialect_norm.formats.document import Segment
from dialect_norm.text.context import context

FORMAT_VERSION = 2  # 1 lacks the column model_language, rows for every occurrence of a word, and samples
_WORD_ID = re.compile(r"v\d{1,9}_(word|anyword)_\w{8}((?:_\w{8})*)")
_ID = re.compile(r"v(\d{1,9})_(?:(\d{1,9})_(\d{1,9})_(\d{1,9})_(\d{1,9})_(\w{8})_(\w{8})_(.+))?", re.DOTALL)


class WordPosition(NamedTuple):
    """`start` and `end` are characters of the segment's dialect text.

    `offset` and `size` are entries of a per-word layer, or pieces of a standard sentence.
    """

    start: int
    end: int
    offset: int
    size: int
    setting: str  # a checksum of the word with its context and speaker, as the file has them
    address: str

    def to_id(self, dialect: str, suggestion: str, version: int = FORMAT_VERSION) -> str:
        """The id also vouches for two cells of its row, which a sort of some columns alone would part from it."""
        checksum = _checksum(fold(dialect), fold(suggestion), *map(str, self))
        return "_".join(map(str, (f"v{version}", *self[:5], checksum, self.address)))

    @classmethod
    def from_id(cls, text: str) -> "WordPosition | None":
        found = _ID.fullmatch(text)
        if found is None or found[2] is None:
            return None
        return cls(int(found[2]), int(found[3]), int(found[4]), int(found[5]), found[6], found[8])


class Everywhere(NamedTuple):
    """Stands for every occurrence of a dialect word that has one suggestion, with the methods of `WordPosition`."""

    any_layer: bool = False  # also in a layer that a person wrote
    skipped: tuple[str, ...] = ()  # the settings of the occurrences that a person has edited

    def to_id(self, dialect: str, suggestion: str, version: int = FORMAT_VERSION) -> str:
        kind = "anyword" if self.any_layer else "word"
        checksum = _checksum(fold(dialect), fold(suggestion), kind, *self.skipped)
        return "_".join((f"v{version}", kind, checksum, *self.skipped))

    @classmethod
    def from_id(cls, text: str) -> "Everywhere | None":
        found = _WORD_ID.fullmatch(text)
        return cls(found[1] == "anyword", tuple(found[2].split("_")[1:])) if found else None


class Draw(NamedTuple):
    """A word's turn in a random sample."""

    number: int  # from 1
    size: int  # of the sample
    population: int

    def __str__(self) -> str:
        return f"word {self.number} of {self.size} from {self.population}"

    @classmethod
    def parse(cls, text: str) -> "Draw | None":
        found = re.fullmatch(r"word (\d{1,9}) of (\d{1,9}) from (\d{1,12})", fold(text))
        draw = cls(*map(int, found.groups())) if found else None
        return draw if draw and 0 < draw.number <= draw.size <= draw.population else None


def version_of(id: str) -> int:
    found = _ID.match(id)
    return int(found[1]) if found else FORMAT_VERSION


def address_of(segment: Segment) -> str:
    """The segment's address as a cell gives it back."""
    return " ".join(segment.address.split())


def setting_of(segment: Segment, text: str, start: int, end: int) -> str:
    """An address may be a line number, so only the words around it tell that the place is still the same."""
    return _checksum(text[start:end], *context(text, start, end), segment.speaker or "", str(segment.by_word))


def _checksum(*texts: str) -> str:
    joined = "\n".join(texts)
    return f"{crc32(joined.encode(errors='replace')):08x}"
