"""Capitals on nouns, for a standard language that has them: a logistic model of a word and its neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import inf

from dialect_norm.core.result import Alternative, Token
from dialect_norm.text.casing import capitalize

LIKELY = 1.0  # log odds from which a word that is otherwise unchanged gets a capital
SURE = 6.0  # log odds from the word alone that no context overturns


def own_features(word: str) -> list[str]:
    """The endings stand for a compound's last part, too."""
    endings = [f"e{word[-size:]}" for size in range(1, min(len(word), 8))]
    return ["", f"w{word}", f"b{word[:2]}", f"b{word[:3]}", f"l{min(len(word) // 3, 5)}", *endings]


def context_features(before: str, word: str, after: str, after_is_noun: bool) -> list[str]:
    return [
        f"<{before}",
        f"({before[-2:]} {word[-2:]}",
        f"[{before[-2:]}",
        f">{after}",
        f"n{after_is_noun:d}",
    ]


class Nouns:
    """`weights` are the model's, by feature."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self._own = lru_cache(200_000)(lambda word: self._sum(own_features(word)))

    def _sum(self, features: list[str]) -> float:
        return sum(self._weights.get(feature, 0.0) for feature in features)

    def _scores(self, words: Sequence[str]) -> Iterator[float]:
        """The log odds that each case-folded word of a line is a noun or a name."""
        own = [*map(self._own, words), -SURE]
        padded = ["", *words, ""]
        for n, score in enumerate(own[:-1]):
            if abs(score) < SURE:
                score += self._sum(context_features(padded[n], words[n], padded[n + 2], own[n + 1] > 0))
            yield score

    def capitalize(self, tokens: Sequence[Token], writer_marks_nouns: bool) -> None:
        """Give a line's nouns their capitals.

        A word that stays is left as it was typed where the writer marks nouns, and in a standard sentence.
        """
        if all(token.standard == token.dialect for token in tokens) and any(
            t.dialect[0].isupper() for t in tokens
        ):
            return
        forms = [token.standard.split() for token in tokens]
        scores = self._scores([word.casefold() for words in forms for word in words])
        for token, words in zip(tokens, forms, strict=True):
            least = 0 if token.standard != token.dialect else inf if writer_marks_nouns else LIKELY
            nouns = [next(scores) > least for _ in words]
            if any(nouns):
                token.standard = " ".join(
                    capitalize(w) if noun else w for w, noun in zip(words, nouns, strict=True)
                )
            if token.alternatives:
                token.alternatives = tuple(
                    Alternative(
                        capitalize(form) if " " not in form and self._own(form.casefold()) > 0 else form,
                        share,
                    )
                    for form, share in token.alternatives
                    if capitalize(form) != token.standard
                )
