"""The speaker and the time that open a line, and which of the names in a file are speakers'."""

from collections import Counter
from collections.abc import Container, Iterable
from functools import cache
from typing import NamedTuple

import regex

from dialect_norm.text.conventions import Kind, pattern_of

# Shares of a file's lines that open with a name or a code.
RECURRING = 0.05  # enough for names that come back, since a long turn may take many lines
ANY_NAME = 0.3  # enough for a name that is there once
ANY_WORD = 0.7  # enough for a word in lower case, which may be a lengthened one: "ja: nei"
ANY_HANDLE = (
    0.9  # enough for what may be an overlap, a noise or the start of a quotation: "[Joo]", "se sano:"
)
MOST_NAMES = 10_000

_TIME, _SPEAKER, _NAME = map(pattern_of, (Kind.TIME, Kind.SPEAKER, Kind.NAME))
_NUMBER = r"(?:\d{1,6}[\ \t]++)?"
_OPENING = (
    rf"[\ \t\ufeff]*+{_NUMBER}(?:(?P<time>{_TIME})(?:\ [\-–])?(?:[\ \t]++|(?=\s|$)){_NUMBER})?"
    rf"(?:{_SPEAKER}(?:[\ \t]++{_TIME}:?(?=\s|$))?"
    rf"|(?P<name>{_NAME})(?:[\ \t]{{1,9}}(?=[\[({{\#]){_TIME}(?P<sure>:)(?=\s|$)"
    rf"|[\ \t]{{1,9}}{_TIME}(?P<gap>:(?=\s|$)|(?=\s*+$))"
    rf"|(?:\ \([^()\n]{{1,30}}\))?(?P<gap>:)(?:[\ \t]++(?=[\[({{\#]){_TIME})?(?=\s|$)"
    r"|(?(time)(?P<gap>(?<=\ \d{1,2})(?=\s*+$))|(?!))"  # Word's dictation: "00:00:05 Speaker 1"
    r"|(?P<gap>(?=\ {0,2}\t[^\t]*+$|\ {3,80}+\S)))"
    rf"|{pattern_of(Kind.HANDLE)})?"
)
_NAME_ALONE = rf"(?=\p{{Lu}}){_NAME}(?<![.])(?:\ \([^()\n]{{1,30}}\))?"
_compiled = cache(regex.compile)  # These take long to compile, and many texts need neither.


class Turn(NamedTuple):
    """What opens a line."""

    length: int = 0  # in characters
    speaker: str | None = None
    start: float | None = None  # seconds
    end: float | None = None


NO_TURN = Turn()


def _opening(line: str) -> regex.Match[str] | None:
    """Most lines have none of the signs that a speaker or a time needs."""
    line = line.replace("\u00a0", " ")  # Word writes it between the parts of a name.
    has_sign = ":" in line or "\t" in line or "_" in line or "   " in line or "[v" in line
    return _compiled(_OPENING).match(line) if has_sign or line.startswith(("[", "<")) else None


def _is_sure(found: regex.Match[str]) -> bool:
    """A time vouches for the name beside it."""
    return bool(found["sure"] or (found["time"] and found["gap"] and found["name"][0].isupper()))


def turn_of(line: str, names: Container[str] = ()) -> Turn:
    """`names` are those that the file uses for speakers. A code such as `A:` needs no such support.

    A name that has a line to itself is listed with a line end.
    """
    if names and (alone := line.strip()) + "\n" in names:
        return Turn(len(line.rstrip()), alone)
    found = _opening(line)
    if found is None:
        return NO_TURN
    speaker, name = found["speaker"], found["name"]
    if name and (name in names or _is_sure(found)):
        speaker = name
    elif found["handle"] and found["handle"] in names:
        speaker = found["handle"]
    if not (speaker or found["time"]):
        return NO_TURN
    # With no speaker, a bare time is as likely to be said: "12:30 mä lähen".
    if not speaker and found["time"][0].isdigit() and len(found["time"]) <= len("12:30"):
        return NO_TURN
    times = (_seconds(next(iter(found.captures(group)), None)) for group in ("start", "end"))
    return Turn(found.end() if speaker else found.end("time"), speaker, *times)


def _seconds(clock: str | None) -> float | None:
    if clock is None:
        return None
    parts = reversed(clock.replace(",", ".").replace("-", ".").split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 3)


class Openings:
    """Counts how a file's lines open, to tell its speakers' names from words such as the first of `Kato: mie oon`."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._lines = 0
        self._speakers: Counter[str] = Counter()
        self._names: Counter[str] = Counter()
        self._handles: Counter[str] = Counter()
        self._spans = 0  # lines with nothing but a start and an end
        self._after_span = False
        self._alone: Counter[str] = Counter()  # names that have the line after one, as Teams writes them
        self._in_column: set[str] = set()  # those before a tab, and not a colon
        self.add(lines)

    def add(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._lines += bool(line) and not line.isspace()
            found = _opening(line)
            if (
                self._after_span
                and len(self._alone) < MOST_NAMES
                and _compiled(_NAME_ALONE).fullmatch(line.strip())
            ):
                self._alone[line.strip() + "\n"] += 1
            self._after_span = bool(found and found["end"] and not line[found.end("time") :].strip())
            self._spans += self._after_span
            if found and (name := found["speaker"] or found["name"]):
                counts = self._speakers if found["speaker"] or _is_sure(found) else self._names
                if name in counts or len(counts) < MOST_NAMES:
                    counts[name] += 1
                    if found["gap"] == "":
                        self._in_column.add(name)
            elif (
                found
                and (name := found["handle"])
                and (name in self._handles or len(self._handles) < MOST_NAMES)
            ):
                self._handles[name] += 1

    def names(self) -> frozenset[str]:
        """Those that are speakers, by the lines so far."""
        names = self._plain_names()
        handles = {name: n for name, n in self._handles.items() if n > 1}
        others = [*self._speakers.values(), *(self._names[name] for name in names)]
        voices = len(names | self._speakers.keys() | self._handles.keys())
        if handles and voices > 1 and self._fill([*others, *self._handles.values()], ANY_HANDLE):
            names |= handles.keys() if self._fill([*others, *handles.values()], ANY_WORD) else set()
        if len(self._alone) < self._alone.total() >= ANY_HANDLE * self._spans:
            names |= self._alone.keys()
        return frozenset(names)

    def _plain_names(self) -> set[str]:
        if not self._names:
            return set()
        counts = self._speakers + self._names
        capitalized = {name: n for name, n in counts.items() if name[0].isupper() or name in self._speakers}
        names = {name for name in self._names if name in self._speakers}
        if self._fill([n for n in capitalized.values() if n > 1], RECURRING):
            names |= {name for name, n in capitalized.items() if n > 1}
        if self._fill(capitalized.values(), ANY_NAME):
            # Among codes that all come back, a lone word is more likely the start of a turn's next line.
            coded = len(self._speakers) > 1 and all(
                n > 1 and name.isupper() for name, n in self._speakers.items()
            )
            alone = coded and self._names.total() == 1
            names |= {name for name in capitalized if not alone or " " in name}
        # In a list of words, hardly any comes back, and no speaker stands among them.
        if self._fill(counts.values(), ANY_WORD) and (self._speakers or len(counts) <= 0.7 * counts.total()):
            lower = counts.keys() - capitalized.keys()
            names |= lower & self._in_column if any(name[0].isupper() for name in counts) else lower
        return names

    def _fill(self, counts: Iterable[int], share: float) -> bool:
        return sum(counts) >= max(2, share * self._lines)
