"""How one model reads text: which words it is given, in what spelling, and which pass through."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.text.conventions import SOUND_LETTERS, Kind, pattern_of
from dialect_norm.text.stress import sounds
from dialect_norm.text.words import APOSTROPHES, LONGEST_WORD, Word, WordFinder

_APOSTROPHE_WORD = re.compile(r"[^\W\d]+(?:'[^\W\d]+)+")
_HUM = re.compile(pattern_of(Kind.HUM))


class Reading(NamedTuple):
    """A word, and what the model is to make of it."""

    word: Word
    folded: str
    model_input: str | None  # None for a word that passes through
    unknown: str = ""  # its letters that the model never saw
    respelled: str = ""  # the word before its new letters were read as usual ones, if it has such letters
    unread: bool = False  # True for a word of speech that passes through because the model cannot read it

    @property
    def listed(self) -> str:
        """The word as a word list finds it."""
        return self.folded + "-" * self.word.cut_off


def script_of(letter: str) -> str:
    """LATIN, GREEK, CYRILLIC, HIRAGANA, CJK and so on."""
    return unicodedata.name(letter, "?").partition(" ")[0]


class Reader:
    """Reads chunks and tokens for a model that knows these characters and words. Both are remembered.

    `usual` respells the letters that the model does not know.
    """

    def __init__(
        self,
        characters: str,
        known_words: Container[str] | None,
        table: Mapping[str, str],
        usual: Callable[[str], str] | None = None,
    ) -> None:
        self._characters, self._known_words = frozenset(characters), known_words or ()
        self._usual = usual
        # A few Greek letters among the phonetic symbols do not make a model that reads Greek.
        scripts = Counter(script_of(letter) for letter in characters if letter.isalpha())
        self._scripts = {script for script, n in scripts.items() if n >= min(15, scripts.total() / 5)}
        self._scripts |= {"MODIFIER", "COMBINING"}

        if "" in table:
            raise DialectNormError("the character table has a row with nothing to replace. Remove that row.")
        given = {unicodedata.normalize("NFC", key): value for key, value in table.items()}
        self._table = {
            spell(key): value for key, value in given.items() for spell in (str.upper, str.title)
        } | given
        self._entries = re.compile("|".join(map(re.escape, sorted(self._table, key=len, reverse=True))))
        symbols = "".join(sorted({c for key in given for c in key if not c.isalpha() and not c.isspace()}))
        self.symbols = symbols  # the signs that are read as letters
        hyphen = "-" if "-" in characters else ""
        self._finder = WordFinder(symbols, APOSTROPHES + hyphen)
        self._clitic_finder = WordFinder(symbols, hyphen)
        self.chunk = lru_cache(200_000)(self._read_chunk)
        self.token = lru_cache(200_000)(self._read_token)

    def _read_chunk(self, chunk: str) -> tuple[Reading, ...]:
        """The words of a chunk of running text. A chunk without any is one word that passes through."""
        words: Iterable[Word] = self._finder.words(chunk)
        if "'" in chunk or "’" in chunk:
            words = [part for word in words for part in self._parts(chunk, word)]
        return tuple(map(self._read_spoken, words)) or (passing(chunk),)

    def _read_spoken(self, word: Word) -> Reading:
        reading = self._read(word)
        if not reading.model_input or reading.model_input in self._known_words:
            return reading
        if _HUM.fullmatch(reading.folded):  # A model would make a word of one that it has not met.
            return Reading(word, reading.folded, None)
        if not word.letters.islower() and (places := sounds(word.letters)):
            other = "".join(SOUND_LETTERS.get(c, c) if n in places else c for n, c in enumerate(word.letters))
            if fold(other) in self._known_words:
                return Reading(word, reading.folded, fold(other))
        return reading

    def _parts(self, chunk: str, word: Word) -> list[Word]:
        """For a model that never saw an apostrophe, d'Frau is two words, and vaa'an one that it cannot read."""
        if "'" in self._characters or "'" in self._table or "'" not in fold(word.letters):
            return [word]
        parts = list(self._clitic_finder.words(chunk[word.start : word.end]))
        if all(len(part.letters) > 1 for part in parts):
            return [word._replace(readable=False)]
        return [part._replace(start=word.start + part.start, end=word.start + part.end) for part in parts]

    def _read_token(self, token: str) -> Reading:
        """A corpus's token, read whole."""
        letters = unicodedata.normalize("NFC", token)
        readable = any(map(str.isalpha, letters)) or fold(letters) in self._known_words
        return self._read(Word(0, len(token), letters, (), False, readable and len(letters) <= LONGEST_WORD))

    def _read(self, word: Word) -> Reading:
        folded = spelled = fold(word.letters)
        if not word.readable:
            return Reading(
                word,
                folded,
                None,
                unread=len(folded) > LONGEST_WORD or _APOSTROPHE_WORD.fullmatch(folded) is not None,
            )
        if self._table:
            spelled = fold(self._entries.sub(lambda match: self._table[match[0]], word.letters))
        if word.cut_off:
            # Half a word is read only where training had it: a guess at the rest would put words in a speaker's mouth.
            return Reading(word, folded, spelled + "-" if spelled + "-" in self._known_words else None)
        if spelled and (
            self._characters.issuperset(spelled) or (self._usual and spelled in self._known_words)
        ):
            return Reading(word, folded, spelled)
        respelled = ""
        if (
            self._usual
            and spelled not in self._known_words
            and (usual := self._usual(spelled)) not in ("", spelled)
        ):
            respelled, spelled = spelled, usual
        letters = [c for c in spelled if c.isalpha() or unicodedata.category(c)[0] == "M"]
        unknown = "".join(c for c in letters if c not in self._characters)
        foreign = sum(script_of(letter) not in self._scripts for letter in letters)
        readable = len(unknown) < len(letters) and (not unknown or 2 * foreign <= len(letters))
        return Reading(
            word, folded, spelled if readable else None, unknown, respelled, bool(unknown) and not readable
        )


def passing(chunk: str) -> Reading:
    """A chunk that is kept as it is."""
    return Reading(Word(0, len(chunk), chunk, (), False, False), fold(chunk), None)
