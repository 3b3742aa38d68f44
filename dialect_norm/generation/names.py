"""Telling the names and abbreviations of standard text, which stay as they are, from its ordinary words."""

import lzma
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from dialect_norm.alignment.characters.sounds import VOWEL, sound_class
from dialect_norm.core.bundled import DATA
from dialect_norm.core.folding import fold
from dialect_norm.generation.tokens import StandardToken
from dialect_norm.text.words import Word

GERMAN = "de"  # the standard language whose nouns have capitals
# The standard language of each list of names, with the codes of the varieties that are written in it.
STANDARDS = {
    GERMAN: ("de", "deu", "gsw", "bar", "nds", "swg", "ltz", "lb"),
    "fi": ("fi", "fin"),
    "no": ("no", "nor", "nb", "nob", "nn", "nno"),
    "sl": ("sl", "slv"),
}
DOUBTFUL = "?"  # in a list, before a name that is also a common word
DETERMINERS = frozenset(
    [
        *"der die das des dem den am ans beim im ins vom zum zur".split(),  # noqa: SIM905
        *(
            stem + ending
            for stem in ("ein", "kein", "mein", "dein", "sein", "ihr", "unser", "dies", "jed", "viel", "all")
            for ending in ("", "e", "em", "en", "er", "es")
        ),
    ]
)
VOCABULARY = 2000  # learned words, from which one with a capital that is not among them is likely a name
_TITLES = frozenset(["herr", "herrn", "frau", "familie", "dr", "prof", "st", "sankt"])
_NAME_TAGS, _NOUN_TAGS = frozenset(["propn", "ne"]), frozenset(["noun", "nn"])
_SHORT = 4  # letters; a longer run of capitals may be a stressed word
# z.B., z. B. and f.eks., whose parts a corpus knows only as the names of letters
_DOTTED = re.compile(r"\b[^\W\d]\.(?:[^\W\d]{1,4}\.|\s[^\W\d]\.)+|\b[^\W\d]{2}\.[^\W\d]\.")
_OPENS = re.compile(r"[.!?…:\n\r\t\"«»„“”‹›–—(\[]|\s-\s")  # between two words, before a sentence


def name_key(word: str) -> str:
    return fold(word).casefold()


def names_path(standard: str) -> Path:
    return DATA / "rules" / f"{standard}.names.xz"


@cache
def _listed(standard: str | None) -> frozenset[str]:
    """The names of one language, or of all."""
    if standard is None:
        return frozenset[str]().union(*map(_listed, STANDARDS))
    return frozenset(lzma.decompress(names_path(standard).read_bytes()).decode().split())


class NameFinder:
    """`learned` are the words of a corpus, with its names among them. `ordinary` have a rule that someone wrote."""

    def __init__(
        self, language: str | None, learned: Iterable[str] = (), ordinary: Iterable[str] = ()
    ) -> None:
        self._ordinary = set(map(str.casefold, ordinary))
        self._known = known = self._ordinary.union(map(str.casefold, learned))
        self._is_vocabulary = len(known) - len(self._ordinary) >= VOCABULARY
        code = re.split("[-_]", language or "")[0].lower()
        if not code and all(word in known for word in ("und", "nicht", "ich")):
            code = GERMAN
        self._standard = next((standard for standard, codes in STANDARDS.items() if code in codes), None)
        self._capitals_mark_names = self._standard != GERMAN and (bool(code) or self._is_vocabulary)

    def find(self, text: str, tokens: Sequence[StandardToken]) -> Iterator[bool]:
        """Whether each token is a name or an abbreviation."""
        dotted = {n for match in _DOTTED.finditer(text) for n in range(*match.span())}
        words = [token.word.letters for token in tokens]
        all_capitals = text.isupper() and len(words) > 1
        # In a heading, every word has a capital.
        telling = not all_capitals and (len(words) <= _SHORT or not all(word[0].isupper() for word in words))
        is_name = False
        for n, (token, word) in enumerate(zip(tokens, words, strict=True)):
            if token.start in dotted:
                is_name = True
            elif name_key(word) in self._ordinary:
                is_name = False
            elif len(word) == 1:  # An initial or a unit, unless the corpus has it as a word.
                is_name = word.isascii() and not self._knows(word) and _has_no_syllable(word)
            elif token.tags & _NAME_TAGS or _is_abbreviation(token.word, all_capitals):
                is_name = True
            elif not word[0].isupper() or token.tags & _NOUN_TAGS:
                is_name = False
            else:
                gap = text[tokens[n - 1].end : token.start] if n else "\n"
                before = fold(words[n - 1]) if n and gap.strip() in ("", ".") else ""
                after = (
                    words[n + 1] if words[n + 1 :] and text[token.end : tokens[n + 1].start] == " " else ""
                )
                inside = telling and not _OPENS.search(gap)
                is_titled = before in _TITLES and (inside or len(before) == 2) and self._standard == GERMAN
                is_name = is_titled or self._is_name(word, inside, before, is_name and gap == " ", after)
            yield is_name

    def _is_name(self, word: str, inside: bool, before: str, follows_name: bool, after: str) -> bool:
        listed, key = _listed(self._standard), name_key(word)
        if key in listed or (inside and self._capitals_mark_names and not word.isupper()):
            return True
        if DOUBTFUL + key in listed and before not in DETERMINERS:  # Dag Solstad, Anna Koch
            if follows_name and inside:
                return True
            if after[:1].isupper() and self._standard != GERMAN and name_key(after) in listed:
                return True
        if "-" in word:
            parts = (part for part in word.split("-") if part[:1].isupper())
            return any(self._is_name(part, inside, before, follows_name, "") for part in parts)
        if self._knows(word):
            return False
        # A German word that is new is a noun where it has an article.
        is_noun = self._standard == GERMAN and inside and before in DETERMINERS and not word.isupper()
        return self._is_vocabulary and not is_noun

    def _knows(self, word: str) -> bool:
        return name_key(word) in self._known


def _is_abbreviation(word: Word, all_capitals: bool) -> bool:
    """Such as km, SBB, EU:n, NATO-land and iPhone, whose letters do not stand for their usual sounds."""
    letters = word.letters
    if word.marks and word.marks[0][1] == ":" and letters[word.marks[0][0] :].islower():
        stem = letters[: word.marks[0][0]]
        return stem.isupper() or _has_no_syllable(stem)
    if letters.islower() or letters.isupper():
        return 1 < len(letters) <= _SHORT and (
            _has_no_syllable(letters) or (letters.isupper() and not all_capitals)
        )
    return any(letter.isupper() for part in letters.split("-") for letter in part[1:])


def _has_no_syllable(letters: str) -> bool:
    """Slovene has r for a vowel, as in trg."""
    return letters.isascii() and VOWEL not in map(sound_class, letters.lower()) and "r" not in letters[1:-1]
