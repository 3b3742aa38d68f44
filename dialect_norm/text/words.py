"""Finding the words of a transcript among its punctuation, numbers, addresses and transcription marks."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from dialect_norm.text.conventions import SIGN_LETTERS, Kind, pattern_of
from dialect_norm.text.markup import NO_SPEAKERS, USUAL, Markup
from dialect_norm.text.stress import unstressed

LONGEST_WORD = 80  # a longer run of letters is no word, and passes through
APOSTROPHES = "'’"

# Scripts written without spaces: each character is a word.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_MARK = pattern_of(Kind.INSIDE)
_ADDRESS = regex.compile(pattern_of(Kind.ADDRESS))
_CODE = regex.compile(pattern_of(Kind.CODE))
_NOISE = re.compile(pattern_of(Kind.NOISE))
# No mark is made of these alone, at that end of a word.
_OPENING, _CLOSING = '"«»„“”', '"«»„“”,.;!?…'


class Word(NamedTuple):
    """A word in a chunk, which is a stretch of text between spaces."""

    start: int
    end: int
    letters: str  # the word without the marks inside it
    marks: tuple[tuple[int, str], ...]  # each with the number of letters before it
    cut_off: bool = False
    readable: bool = True  # False for numbers and the like


class WordFinder:
    """Splits chunks into words. `letters` are further characters to read, and `joiners` stand inside words."""

    def __init__(self, letters: str = "", joiners: str = APOSTROPHES + "-") -> None:
        extra = "".join(map(regex.escape, letters))
        signs = "".join(sign for sign in SIGN_LETTERS if sign not in letters)
        letter = rf"[[\p{{L}}\p{{M}}\p{{N}}{extra}]--{UNSPACED}--[\ufe0e\ufe0f\u20e3ℹ{signs}]]"
        joiner = "".join(map(regex.escape, joiners + "\u200c\u200d"))
        # A bracket that opens right after another has closed starts a new word: "ja][nei".
        between = rf"(?![\])>][\[(<])(?:{_MARK}{{1,12}}[{joiner}]?|[{joiner}]{_MARK}{{0,12}})"
        self._word_pattern = rf"(?V1){UNSPACED}\p{{M}}*|{letter}++(?:{between}{letter}++)*+"
        self._marks = (
            regex.compile(rf"((?:(?![{extra}]){_MARK})+)") if extra else regex.compile(f"({_MARK}+)")
        )
        self._digit = regex.compile(rf"(?V1)[\p{{N}}--[\x00{extra}]]")
        self._letters = set(letters)
        self._reads_punctuation = not self._letters.isdisjoint(_CLOSING)

    @cached_property
    def _word(self) -> regex.Pattern[str]:
        """It takes long to compile, and plain words do without it."""
        return regex.compile(self._word_pattern)

    def words(self, chunk: str) -> Iterator[Word]:
        # Most chunks are plain letters, of the scripts that come before the unspaced ones in Unicode.
        core = chunk if self._reads_punctuation else chunk.rstrip(_CLOSING)
        end, core = len(core), core if self._reads_punctuation else core.lstrip(_OPENING)
        if core.isalpha() and (
            (last := max(core)) < SIGN_LETTERS[0] or (last < "\u0e00" and set(SIGN_LETTERS).isdisjoint(core))
        ):
            readable = len(core) <= LONGEST_WORD and not _NOISE.fullmatch(core)
            yield Word(end - len(core), end, unicodedata.normalize("NFC", core), (), False, readable)
            return
        address = None if chunk[0] in self._letters else _ADDRESS.search(chunk)
        position, stop = 0, address.start() if address else len(chunk)
        for code in _CODE.finditer(chunk, 0, stop):
            if self._letters.isdisjoint(code[0]):
                yield from self._between(chunk, position, code.start())
                position = code.end()
        yield from self._between(chunk, position, stop)

    def _between(self, chunk: str, first: int, last: int) -> Iterator[Word]:
        for match in self._word.finditer(chunk, first, last):
            start, end = match.span()
            letters, marks, position = "", [], start
            # Some marks are known by what stands around the word, so they are looked for in the whole chunk.
            while mark := self._marks.search(chunk, position, end + 1):
                if mark.end() >= end:
                    break
                letters += unicodedata.normalize("NFC", chunk[position : mark.start()])
                marks.append((len(letters), mark[0]))
                position = mark.end()
            letters += unicodedata.normalize("NFC", chunk[position:end])
            after = chunk[end : end + 12].lstrip(":]")
            cut_off = after[:1] in ("-", "/", "~") and after[1:2] != "-" and not after[1:2].isalnum()
            spelled = (
                len(letters) <= LONGEST_WORD
                and any(map(str.isalpha, letters))
                and not _NOISE.fullmatch(letters)
            )
            yield Word(
                start, end, letters, tuple(marks), cut_off, spelled and not self._digit.search(letters)
            )


def speaker_code(line: str) -> str | None:
    """The speaker at the start of a line, if that line alone shows one."""
    return USUAL.turn(line).speaker


def chunks(line: str, speaker: bool = True) -> Iterator[tuple[int, str, bool]]:
    """The line's chunks as (start, chunk, is speech). Comments, tags and the speaker's code are not speech."""
    return (USUAL if speaker else NO_SPEAKERS).chunks(line)


_FINDER = WordFinder()


@lru_cache(1 << 17)
def _counted(chunk: str) -> tuple[tuple[int, int, str], ...]:
    words = (word for word in _FINDER.words(chunk) if word.readable)
    return tuple((word.start, word.end, _spelling(word) + "-" * word.cut_off) for word in words)


def _spelling(word: Word) -> str:
    """Capitals before a colon are an abbreviation with an ending: EU:n."""
    place, mark = word.marks[0] if word.marks else (0, "")
    return word.letters if mark == ":" and word.letters[:place].isupper() else unstressed(word.letters)


def locate_words(text: str, speaker: bool = True, markup: Markup = USUAL) -> list[tuple[int, int, str]]:
    """(start, end, word) for the words that a model reads. A word that is cut off ends in a hyphen."""
    if not speaker and markup.turns:
        markup = Markup(markup.keep, turns=False) if markup.keep else NO_SPEAKERS
    located, offset = [], 0
    for line in text.splitlines(keepends=True):
        for start, chunk, speech in markup.chunks(line):
            for first, last, word in _counted(chunk) if speech else ():
                located.append((offset + start + first, offset + start + last, word))
        offset += len(line)
    return located


def split_words(text: str, speaker: bool = True, markup: Markup = USUAL) -> list[str]:
    """The words that a model reads, without punctuation, numbers, stress and other transcription marks."""
    return [word for _, _, word in locate_words(text, speaker, markup)]
