"""Telling nouns, for a standard language that gives them capitals: a logistic model of a word and its neighbours.

This file is copied into the folders of seq2seq models, and so imports nothing of the package.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, repeat
from math import inf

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


class NounModel:
    """`weights` are the model's, by feature."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self.own = lru_cache(200_000)(lambda word: self._sum(own_features(word)))

    def _sum(self, features: list[str]) -> float:
        return sum(map(self._weights.get, features, repeat(0.0)))

    def find(self, words: Sequence[str], forms: Sequence[str], writer_marks_nouns: bool) -> list[list[bool]]:
        """For each form of a line's words, which of its own words need a capital. Empty if none is to get one.

        A word that stays is left as it was typed where the writer marks nouns, and in a standard sentence.
        """
        if words == forms and any(word[0].isupper() for word in words):
            return []
        parts = list(map(str.split, map(str.casefold, forms)))
        line = ["", *chain.from_iterable(parts), ""]
        own, n = [*map(self.own, line[:-1]), -SURE], 0
        staying, found = inf if writer_marks_nouns else LIKELY, []
        for word, form, its_parts in zip(words, forms, parts, strict=True):
            nouns = []
            for part in its_parts:
                score = own[n := n + 1]  # the log odds of a noun or a name
                if -SURE < score < SURE:
                    score += self._sum(context_features(line[n - 1], part, line[n + 1], own[n + 1] > 0))
                nouns.append(score > (staying if form == word else 0))
            found.append(nouns)
        return found
