"""Keeping abbreviations and names, which a model cannot tell from other words because it reads lower case."""

from collections.abc import Container, Sequence

import regex

from dialect_norm.core.folding import fold
from dialect_norm.core.result import Alternative, Token
from dialect_norm.text.casing import Casing
from dialect_norm.text.reading import Reading

# A longer run of capitals is more often a stressed word. The rest is an ending or a compound: EU:n, EU-maat.
_ABBREVIATION = regex.compile(r"\p{Lu}{2,5}(?:[:'’\-]\p{Ll}+)?")
# So short a run can be a rare dialect word by chance, as "eu" is in Norwegian.
SHORT = 3
# For each million words. Rarer forms are too often the right reading of a name: Klassjen, Klassen.
EVERYDAY = 500
# The capitals and the model disagree, and the word is to come up in a review.
CONFIDENCE = 0.5


class Names:
    """Overrules a model where the capitals of running text speak against its reading."""

    def __init__(self, casing: Casing, known_words: Container[str] | None) -> None:
        self._casing = casing
        self._known_words = casing.common if known_words is None else known_words

    def keep(self, text: str, line: Sequence[tuple[int, Reading]], tokens: Sequence[Token]) -> None:
        """Give the line's abbreviations and names their own spelling back. It has a reading for each token."""
        changed = [
            n
            for n, token in enumerate(tokens)
            if token.dialect[0].isupper() and token.standard != token.dialect
        ]
        if not changed:
            return
        words = [reading.word.letters for _, reading in line if reading.model_input]
        if not any(word[-1].islower() for word in words):
            # Only the rest of the line tells that a word of one letter is in capitals too: E KJEM, JEG KOMMER.
            if any(len(word) > 1 and word.isupper() for word in words):
                for n in changed:
                    if len(tokens[n].dialect) == 1:
                        tokens[n].standard = tokens[n].standard.upper()
            return
        for n in changed:
            token, reading = tokens[n], line[n][1]
            inside = (
                n
                and line[n - 1][1].model_input
                and text[tokens[n - 1].end : token.start].strip() in ("", ",")
            )
            if self.is_abbreviation(token.dialect, reading) or (inside and self._is_name(token, reading)):
                forms = (Alternative(token.standard, token.confidence), *token.alternatives)
                own = sum(share for form, share in forms if form == token.dialect)
                others = [
                    Alternative(f, share * (1 - CONFIDENCE)) for f, share in forms if f != token.dialect
                ]
                token.standard, token.confidence = token.dialect, CONFIDENCE + own * (1 - CONFIDENCE)
                token.alternatives = tuple(others[: max(len(token.alternatives), 1)])

    def is_abbreviation(self, written: str, reading: Reading) -> bool:
        """Capitals also mark stress, so a word that the model knows well is none."""
        word, common = reading.model_input or "", self._casing.common
        if not _ABBREVIATION.fullmatch(written):
            return False
        return word not in self._known_words or (bool(common) and len(word) <= SHORT and word not in common)

    def is_transcribed(self, reading: Reading) -> bool:
        """Whether the word's first capital is there for stress or for a sound, and so says nothing of a name."""
        word = reading.word.letters
        if len(word) > 1 and word.isupper():
            return not self.is_abbreviation(word, reading)
        return word[0] in self._casing.opening and reading.model_input in self._known_words

    def _is_name(self, token: Token, reading: Reading) -> bool:
        """A new word with a capital, which the model takes for an everyday word that has none: Mia, minä."""
        word, casing = reading.word.letters, self._casing
        return (
            casing.marks_names
            and len(word) > 1
            and word.istitle()
            and word[0] not in casing.phonetic
            and (reading.model_input or "") not in self._known_words
            and casing.common.get(fold(token.standard), 0) >= EVERYDAY
        )
