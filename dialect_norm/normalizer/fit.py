"""Telling when a text is unlike what a model knows, and which bundled model fits it better."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from math import sqrt
from typing import NamedTuple

from dialect_norm.models.folder import BUNDLED, ModelInfo, bundled_path
from dialect_norm.text.trigrams import count_trigrams

# Shares of a text's letter trigrams that are common in the model's training text.
USUAL = 0.78  # text in the model's language stays above this
LEAD = 0.1  # by which another model must be better
SPREAD = 0.6  # over the root of the number of trigrams: how far chance moves the share of a short text
CLOSE = 0.04  # of two models so close, the first is named: Bokmål before Nynorsk
MOST_COUNTED = 3  # times that one word counts, so that a name or a filler does not decide


class Misfit(NamedTuple):
    """The verdict on a text that does not fit. `better` is a bundled model, if one fits."""

    model: str
    better: str | None

    def __str__(self) -> str:
        advice = (
            f"The model {self.better} fits it better." if self.better else "Check its language and spelling."
        )
        return f"This text is unlike what the model {self.model} knows, so the result may be wrong. {advice}"


def find_misfit(info: ModelInfo, name: str, words: Mapping[str, int]) -> Misfit | None:
    """From the counts of a text's folded words. A model that has no record of its trigrams gives no verdict."""
    counts = count_trigrams({word: min(count, MOST_COUNTED + count // 10) for word, count in words.items()})
    if not info.trigrams or not counts:
        return None
    own, chance = _share(counts, frozenset(info.trigrams)), SPREAD / sqrt(counts.total())
    if own >= USUAL:
        return None
    shares = {model: _share(counts, _bundled_trigrams(model)) for model in BUNDLED}
    best = next(model for model in BUNDLED if shares[model] >= max(shares.values()) - CLOSE)
    if shares[best] >= max(USUAL - chance, own + LEAD + chance):
        return Misfit(name, best)
    return Misfit(name, None) if own + 2 * chance < USUAL else None


def _share(counts: Counter[str], common: frozenset[str]) -> float:
    return sum(count for trigram, count in counts.items() if trigram in common) / counts.total()


@cache
def _bundled_trigrams(model: str) -> frozenset[str]:
    folder = bundled_path(model)  # The wheel of a published model has none.
    return frozenset(ModelInfo.load(folder).trigrams if folder.is_dir() else ())
