"""A standard sentence as pieces: runs of letters, single other signs, and the characters of unspaced scripts."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import regex

from dialect_norm.text.words import UNSPACED

_PIECE = regex.compile(rf"(?V1){UNSPACED}\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+|\S")


def pieces_of(text: str) -> list[str]:
    return _PIECE.findall(unicodedata.normalize("NFC", text))


class Edit(NamedTuple):
    """Pieces from `first` up to `last` become `form`."""

    first: int
    last: int
    form: str
    before: str  # the characters beside the dialect word
    after: str


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [found.span() for found in _PIECE.finditer(text)]
        self.pieces = [unicodedata.normalize("NFC", text[start:end]) for start, end in self.spans]

    def between(self, first: int, last: int) -> str:
        """The text of these pieces, on one line."""
        spans = self.spans[max(0, first) : last]
        return " ".join(self.text[spans[0][0] : spans[-1][1]].split()) if spans else ""

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text with the edits, which are in order and do not overlap. All else stays as it is."""
        parts, position = [""], 0
        for first, last, form, before, after in edits:
            if first < last:
                start, end = self.spans[first][0], self.spans[last - 1][1]
            else:
                start = end = max(position, self.spans[first - 1][1] if first else 0)
            gap, position = self.text[position:start], end
            if not form and gap.endswith(" "):  # A word that goes takes a space along.
                gap = gap[:-1]
            elif not form:
                position += self.text[end : end + 1] == " " and not (gap or parts[-1])[-1:].isalnum()
            elif first == last:
                form = " " * (before[-1:].isspace() and bool(gap or parts[-1])) + form
                form += " " * (after[:1].isspace() and bool(self.text[end : end + 1].strip()))
            parts += (gap, form)
        return "".join(parts) + self.text[position:]
