"""Letters that a model never saw: their usual readings, and keeping them in its answers."""

import unicodedata
from collections import Counter
from collections.abc import Container

from dialect_norm.text.marks import counterparts

# Phonetic symbols, each with its spellings in order of preference. They are no part of any standard form.
SYMBOLS = {
    "ə": ("e",), "ɛ": ("ä", "æ", "e"), "ɐ": ("a",), "ɑ": ("a",), "ɒ": ("o",), "ɔ": ("å", "o"), "ɪ": ("i",),
    "ʊ": ("u",), "ʏ": ("ü", "y"), "ɨ": ("i",), "ʉ": ("u",), "ʃ": ("š", "sch", "sj", "s"), "ʒ": ("ž", "s"),
    "ŋ": ("ng",), "ɡ": ("g",), "ɣ": ("g",), "ɾ": ("r",), "ʀ": ("r",), "ʁ": ("r",), "ɽ": ("l",), "ð": ("δ", "d"),
    "ː": ("",), "ˑ": ("",), "ˈ": ("",), "ˌ": ("",), "ʔ": ("",), "ʰ": ("",),
}  # fmt: skip
# Letters of other alphabets. One that is not listed is read without its accents.
LETTERS = {
    "ß": ("ss",), "y": ("i",), "w": ("v",), "q": ("k",), "x": ("ks",), "ä": ("æ", "e"), "æ": ("ä", "e"),
    "ö": ("ø", "o"), "ø": ("ö", "o"), "ü": ("y", "u"), "å": ("o",), "œ": ("ö", "ø", "e"), "ł": ("l",), "đ": ("d",),
}  # fmt: skip


class UsualLetters:
    """Reads the letters that are not among a model's `characters` as the nearest ones that are."""

    def __init__(self, characters: str, vocabulary: Container[str]) -> None:
        self._characters, self._vocabulary = frozenset(characters), vocabulary

    def respell(self, word: str) -> str:
        return "".join(map(self._spelling, word))

    def _spelling(self, letter: str) -> str:
        if letter in self._characters:
            return letter
        plain = "".join(c for c in unicodedata.normalize("NFD", letter) if not unicodedata.combining(c))
        spellings = (*SYMBOLS.get(letter, ()), *LETTERS.get(letter, ()), plain)
        return next(filter(self._characters.issuperset, spellings), letter)

    def restore(self, word: str, form: str, name: bool) -> str:
        """The form with the word's own letters where the model has only copied their respelling.

        A standard word is left without them, unless it is only the respelling of a name or of a standard word.
        """
        spellings = list(map(self._spelling, word))
        read = "".join(spellings)
        own = form == read and (name or word.casefold() in self._vocabulary)
        respelled = form in self._vocabulary and not own
        pieces: list[str] = []
        places, at, done = counterparts(read, form), 0, 0
        for letter, spelling in zip(word, spellings, strict=True):
            start, end = places[at], places[at] + len(spelling)
            at += len(spelling)
            wanted = letter != spelling and letter not in SYMBOLS and (letter == "ß" or not respelled)
            if wanted and start >= done and form[start:end] == spelling:
                pieces += (form[done:start], letter)
                done = end
        return "".join([*pieces, form[done:]])


def keeps(letters: str, form: str) -> bool:
    """Whether the form has each of the letters, as often as they are given."""
    return not Counter(letters) - Counter(form)
