"""Capitals. Models read and write lower case; the source and the training corpus say where capitals go."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from dialect_norm.core.folding import fold
from dialect_norm.text.stress import sounds, stressed, with_raised

COMMON = 100  # for each million words
FEWEST_WORDS = 1000  # that show what a corpus's capitals mean
# The share of words with a first capital where only names have one. German, with its nouns, is far above.
NAME_SHARE = (0.002, 0.06)


class Capital(IntEnum):
    """How a word is capitalized. A capital that opens a sentence says little of the word."""

    NONE = 0
    FIRST = 1
    INSIDE = 2
    ALL = 3


def capitals_of(words: Sequence[str], opens: Callable[[int], bool] = (0).__eq__) -> list[Capital]:
    """`opens` tells whether the word at a position starts a sentence.

    A line that is all capitals shows nothing, and neither does a stressed first syllable.
    """
    capitals = [Capital.NONE] * len(words)
    marked = [n for n, word in enumerate(words) if word[:1].isupper() and 0 not in stressed(word)]
    if marked and (len(words) < 2 or not all(word.isupper() for word in words)):
        for n in marked:
            whole = _is_all_capitals(words[n])
            capitals[n] = Capital.ALL if whole else Capital.FIRST if opens(n) else Capital.INSIDE
    return capitals


def capitalize(form: str) -> str:
    """The form with a first capital, and otherwise as it is."""
    return form[:1].title() + form[1:]


def with_capitals(form: str, word: str) -> str:
    """The form in capitals, with a first one or with a stressed syllable, if the word is."""
    if _is_all_capitals(word):
        return form.upper()
    form = with_raised(word, form, stressed(word))
    return capitalize(form) if word[:1].isupper() else form


@dataclass
class Casing:
    """How a corpus writes its standard forms, given whether the dialect word has a first capital."""

    keeps_capitals: bool = True  # False where the standard layer lowers even names, as in GOS
    after_lower: dict[str, str] = field(default_factory=dict)  # the exceptions: dvd -> DVD
    after_capital: dict[str, str] = field(default_factory=dict)
    phonetic: str = ""  # capitals that stand for a sound inside a word, such as NDC's L
    marks_names: bool = False  # whether a capital inside a sentence is the sign of a name
    common: dict[str, int] = field(default_factory=dict)  # lower-case words of either layer, for each million
    opening: str = ""  # capitals that stand for a sound even at the start of a word, such as SKN's B in Bois

    def extended(self, pairs: Iterable[tuple[str, str]]) -> "Casing":
        """This casing, with what the pairs show laid over it."""
        spellings: dict[tuple[bool, str], Counter[str]] = defaultdict(Counter)
        phonetic: Counter[str] = Counter()
        counted = Counter(pairs)
        lower = {word for word, _ in counted if word.islower()}
        for word, written in counted:
            if (
                _is_all_capitals(word)
                and written.isupper()
                and fold(word) != fold(written)
                and fold(word) in lower
            ):
                continue  # It is stressed: MÄ, MINÄ shows nothing of how minä is spelled.
            form = unicodedata.normalize("NFC", written)
            spellings[word[:1].isupper(), fold(form)][form] += counted[word, written]
            if form.islower() and not word.isupper():
                phonetic.update(letter for letter in word[1:] if letter.isupper())
        usual = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
        kept = [spelling[:1].isupper() for (capital, _), spelling in usual.items() if capital]
        keeps = sum(kept) >= len(kept) / 2 if len(kept) >= 20 else self.keeps_capitals
        tables = {False: dict(self.after_lower), True: dict(self.after_capital)}
        for (capital, form), spelling in usual.items():
            tables[capital].pop(form, None)
            if spelling != (capitalize(form) if capital and keeps else form):
                tables[capital][form] = spelling
        common = max(5, len(counted) / 1000)
        letters = set(self.phonetic) | {letter for letter, count in phonetic.items() if count >= common}
        marks_names, total = self.marks_names, counted.total()
        if total >= FEWEST_WORDS:
            share = sum(count for (word, _), count in counted.items() if word[:1].isupper()) / total
            marks_names = NAME_SHARE[0] <= share <= NAME_SHARE[1]
        sounds = "".join(sorted(letters))
        opening = "".join(sorted(set(self.opening) | _opening(counted))) if keeps else ""
        words = _common(counted) | self.common
        return Casing(keeps, tables[False], tables[True], sounds, marks_names, words, opening)

    def as_corpus(self, word: str, form: str) -> str:
        """The form as the training corpus would write it."""
        parts = "-" in word and not word.islower() and word.count("-") == form.count("-")
        if parts and form not in self.after_capital and form not in self.after_lower:
            return "-".join(map(self.as_corpus, word.split("-"), form.split("-")))
        if not word[:1].isupper() or (word[0] in self.opening and word[0].lower() != form[:1]):
            return self.after_lower.get(form, form)
        spelling = self.after_capital.get(form, capitalize(form) if self.keeps_capitals else form)
        return capitalize(spelling) if self.keeps_capitals and word[0] not in self.phonetic else spelling

    def as_text(self, word: str, form: str) -> str:
        """The form with the capitals of the word that it replaces."""
        if word.islower():
            return self.after_lower.get(form, form)
        if _is_all_capitals(word):
            return form.upper()
        phonetic = sounds(word, self.phonetic)
        if fold(word) == form and not phonetic:
            return word
        if "-" in word and word.count("-") == form.count("-"):
            return "-".join(map(self.as_text, word.split("-"), form.split("-")))
        spelling = self.as_corpus(word, form)
        raised = {n for n, letter in enumerate(word) if n and letter.isupper()} - phonetic
        spelling = with_raised(word, spelling, raised)
        return capitalize(spelling) if word[:1].isupper() else spelling

    def opens_with_sound(self, word: str, form: str) -> bool:
        """True of SKN's Bois for pois, and not of Berliini."""
        return word[0] in self.opening and word[1:].islower() and word[0].lower() != form[:1]


def _is_all_capitals(word: str) -> bool:
    return word.isupper() and len(word) > 1


def _opening(pairs: Iterable[tuple[str, str]]) -> set[str]:
    """The first capitals that nearly always turn into another letter, in lower case."""
    cases = [(word[0], form) for word, form in pairs if word[:1].isupper()]
    met = Counter(letter for letter, _ in cases)
    lowered = Counter(letter for letter, form in cases if form.islower() and form[0] != letter.lower())
    return {letter for letter, count in lowered.items() if count >= max(20, 0.75 * met[letter])}


def _common(pairs: Counter[tuple[str, str]]) -> dict[str, int]:
    """The common words and forms that hardly ever have a capital."""
    lower: Counter[str] = Counter()
    upper: Counter[str] = Counter()
    for (word, form), count in pairs.items():
        for spelling in dict.fromkeys((fold(word), fold(form))):
            (upper if word[:1].isupper() else lower)[spelling] += count
    million = pairs.total() / 1e6
    least = max(3, COMMON * million)
    return {w: round(n / million) for w, n in lower.items() if w and n >= least and n > 20 * upper[w]}
