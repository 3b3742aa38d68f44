"""A dictionary that is given, and one that is inferred."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

Triple = tuple[str, str, str]  # source word, target word, part of speech


@dataclass
class Dictionary:
    """Translations between two languages, as four columns. A part of speech that is not given is ""."""

    source: str
    target: str
    source_words: list[str]
    source_pos: list[str]
    target_words: list[str]
    target_pos: list[str]

    @classmethod
    def of(cls, source: str, target: str, rows: Iterable[tuple[str, str, str, str]]) -> "Dictionary":
        """From rows of word, part of speech, translation and its part of speech."""
        columns = [list(column) for column in zip(*rows, strict=True)] or [[], [], [], []]
        return cls(source, target, *columns)

    def __len__(self) -> int:
        return len(self.source_words)

    def rows(self) -> Iterator[tuple[str, str, str, str]]:
        return zip(self.source_words, self.source_pos, self.target_words, self.target_pos, strict=True)

    def reversed(self) -> "Dictionary":
        return Dictionary(
            self.target, self.source, self.target_words, self.target_pos, self.source_words, self.source_pos
        )

    def triples(self) -> set[Triple]:
        """The entries with the same part of speech on both sides."""
        return {(word, translation, pos) for word, pos, translation, other in self.rows() if pos == other}


def triples_between(dictionaries: Iterable[Dictionary], source: str, target: str) -> set[Triple]:
    """The entries from `source` to `target`, whichever way each dictionary runs."""
    both_ways = (turned for dictionary in dictionaries for turned in (dictionary, dictionary.reversed()))
    return set().union(*(d.triples() for d in both_ways if (d.source, d.target) == (source, target)))


class Entry(NamedTuple):
    """A proposed translation. Its evidence is pivots such as `cat:gos`, or chains of them."""

    source: str
    target: str
    pos: str
    confidence: float
    evidence: tuple[str, ...] = ()


@dataclass
class Lexicon:
    """The entries that a method proposes for one direction, by source word and falling confidence."""

    source: str
    target: str
    entries: list[Entry]
    method: str = ""
    threshold: float = 0.0  # the confidence from which the method recommends an entry

    def __post_init__(self) -> None:
        self.entries.sort(key=lambda entry: (entry.source, entry.pos, -entry.confidence, entry.target))

    def __len__(self) -> int:
        return len(self.entries)
