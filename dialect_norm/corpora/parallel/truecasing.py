"""Truecasing: a sentence's first word gets the case that the text gives it elsewhere."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from dialect_norm.core.folding import fold
from dialect_norm.text.compounds import known_parts

_WORD = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}'’\-]*"
_FIRST_WORD = regex.compile(_WORD)
# After a colon, a quote or a stop, a capital may only mark a new start.
_INNER_WORD = regex.compile(rf"(?<=[\p{{L}}\p{{M}}\p{{N}},;] ){_WORD}")


@dataclass
class Truecaser:
    """For each folded word, whether it mostly has a first capital inside a sentence."""

    capitalized: dict[str, bool]

    @classmethod
    def fit(cls, sentences: Iterable[str]) -> "Truecaser":
        votes: Counter[str] = Counter()
        for word, count in Counter(_INNER_WORD.findall("\n".join(sentences))).items():
            votes[fold(word)] += count if word[0].isupper() else -count
        return cls({word: vote > 0 for word, vote in votes.items()})

    def keeps_capital(self, sentence: str) -> bool | None:
        """Whether the first word has a capital of its own, or None if the text does not tell."""
        found = _FIRST_WORD.search(sentence)
        if not found or not found[0][0].isalpha():
            return None
        word = found[0]
        if not word[0].isupper() or word[1:2].isupper():
            return word[0].isupper()
        if fold(word) in self.capitalized:
            return self.capitalized[fold(word)]
        parts = known_parts(fold(word), self.capitalized)
        # The last part decides, as in German "Schreibtisch", unless a name stands before a hyphen.
        return parts and (self.capitalized[parts[2]] or (parts[1] == "-" and self.capitalized[parts[0]]))


def truecase_pair(sentences: tuple[str, str], casers: tuple[Truecaser, Truecaser]) -> tuple[str, str]:
    """Both sentences truecased. A first word of which its own text tells nothing follows the other side."""
    first, second = (caser.keeps_capital(sentence) for caser, sentence in zip(casers, sentences, strict=True))
    dialect, standard = (
        _lowered(sentence) if (other if own is None else own) is False else sentence
        for sentence, own, other in zip(sentences, (first, second), (second, first), strict=True)
    )
    return dialect, standard


def _lowered(sentence: str) -> str:
    return _FIRST_WORD.sub(lambda word: word[0][0].replace("İ", "i").lower() + word[0][1:], sentence, count=1)
