"""Parting a line into speech and what is not speech, by the conventions and by what one file adds to them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import prod
from typing import TypeVar

import regex

from dialect_norm.core.errors import DialectNormError
from dialect_norm.text.conventions import MARKS, Kind, pattern_of
from dialect_norm.text.turns import NO_TURN, Openings, Turn, turn_of

PATTERN_SECONDS = 2.0  # for one of the user's patterns on one line
MOST_REPEATS = 100_000  # Compiling writes out each repetition that a pattern demands.
LOOK_AHEAD = 500  # texts that are seen together, to tell which names open their lines as speakers

Other = TypeVar("Other")

_LINE = regex.compile(rf"\ufeff?{pattern_of(Kind.LINE)}")
_ASIDE = regex.compile(pattern_of(Kind.ASIDE))
_SIGN = re.compile(f"[{re.escape(''.join(mark.signs for mark in MARKS))}]")


@dataclass(frozen=True)
class Markup:
    """What a text has beside speech and the marks that all texts may have.

    `keep` holds regular expressions for more that is not speech, and `names` the speakers that open its lines.
    """

    keep: Sequence[str] = ()
    names: frozenset[str] = frozenset()
    turns: bool = True  # False where no line opens with a speaker, as among a corpus's tokens

    def __post_init__(self) -> None:
        object.__setattr__(self, "keep", (self.keep,) if isinstance(self.keep, str) else tuple(self.keep))
        for pattern in self.keep:
            _compiled(pattern)

    @classmethod
    def of(cls, lines: Iterable[str], keep: Sequence[str] = ()) -> "Markup":
        """With the speakers' names that these lines show."""
        return cls(keep, Openings(lines).names())

    def turn(self, line: str) -> Turn:
        return turn_of(line, self.names) if self.turns else NO_TURN

    def headed_turn(self, line: str, heading: Turn) -> tuple[Turn, Turn]:
        """The line's turn, and the next line's `heading`: a speaker alone on a line has the lines that follow."""
        turn = self.turn(line)
        if turn.length and not line[turn.length :].strip():  # Its times and its name may have a line each.
            if turn.end is not None and not turn.speaker:
                return turn, heading._replace(start=turn.start, end=turn.end)
            if turn.speaker and turn.start is None and heading.end is not None:
                turn = turn._replace(start=heading.start, end=heading.end)
        if turn.speaker:
            return turn, NO_TURN if line[turn.length :].strip() else turn._replace(length=0)
        return turn._replace(speaker=heading.speaker) if turn.length else heading, heading

    def chunks(self, line: str, letters: str = "") -> Iterator[tuple[int, str, bool]]:
        """The stretches between spaces, as (start, chunk, is speech). `letters` are signs that stand for sounds."""
        position, asides = 0, self._asides(line, letters)
        if not asides:
            for chunk in line.split():
                position = line.index(chunk, position)
                yield position, chunk, True
                position += len(chunk)
            return
        for start, end in [*asides, (len(line), len(line))]:
            start = max(start, position)
            for speech, first, last in ((True, position, start), (False, start, end)):
                for chunk in line[first:last].split():
                    first = line.index(chunk, first)
                    yield first, chunk, speech
                    first += len(chunk)
            position = max(position, end)

    def _asides(self, line: str, letters: str) -> list[tuple[int, int]]:
        """In the order of their starts. They may overlap."""
        if self.turns and line[:1] in "%@\ufeff" and _LINE.match(line):
            return [(0, len(line))]
        opening = turn_of(line, self.names).length if self.turns else 0
        spans = [(0, opening)] if opening else []
        if _SIGN.search(line):
            spans += [found.span() for found in _ASIDE.finditer(line, opening) if found[0] not in letters]
        for pattern in self.keep:
            spans = sorted(spans + _spans(pattern, line))
        return spans


USUAL = Markup()
NO_SPEAKERS = Markup(turns=False)


def with_markup(
    items: Iterable[tuple[str, Other]], keep: Sequence[str] = ()
) -> Iterator[tuple[str, Other, Markup]]:
    """Each text with the speakers' names that the texts up to it, and some after it, show."""
    items, openings = iter(items), Openings()
    while group := list(islice(items, LOOK_AHEAD)):
        # What is no text is for the reader to refuse.
        openings.add(line for text, _ in group if isinstance(text, str) for line in text.splitlines())
        markup = Markup(keep, openings.names())
        yield from ((text, other, markup) for text, other in group)


@lru_cache(256)
def _compiled(pattern: str) -> regex.Pattern[str]:
    counts = re.findall(r"\{\s*(\d+)", pattern)
    if prod(max(1, int(count[:9])) for count in counts) > MOST_REPEATS:
        raise DialectNormError(f"the pattern {pattern[:80]} to keep repeats too much. Use + or *.")
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, ValueError) as error:
        raise DialectNormError(
            f"the pattern {pattern[:80]} to keep is no regular expression: {error}. "
            "Put a backslash before a sign that stands for itself."
        ) from error


def _spans(pattern: str, line: str) -> list[tuple[int, int]]:
    try:
        matches = _compiled(pattern).finditer(line.rstrip("\r\n"), timeout=PATTERN_SECONDS)
        return [found.span() for found in matches if found[0]]
    except (TimeoutError, MemoryError) as error:
        raise DialectNormError(
            f'the pattern {pattern[:80]} to keep takes too long on "{line[:40].strip()}". Make it simpler.'
        ) from error
