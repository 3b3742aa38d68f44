"""What the metrics share. Each comes from counts that add up over utterances, so resampling is cheap."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import numpy as np

from dialect_norm.core.errors import DialectNormError
from dialect_norm.metrics import bootstrap
from dialect_norm.metrics.answers import Answers, Text

Interval = tuple[float, float]


@dataclass(frozen=True)
class Score:
    """A score in percent, None where it is undefined, with its 95% interval and the settings behind it."""

    name: str
    value: float | None
    interval: Interval | None
    signature: str

    def __str__(self) -> str:
        interval = " ({:.2f} to {:.2f})".format(*self.interval) if self.interval else ""
        return f"{self.name} = {'undefined' if self.value is None else f'{self.value:.2f}'}{interval}"


class Metric(ABC):
    """A corpus-level metric."""

    key: str  # in JSON
    name: str  # in tables
    settings: str
    needs_sources = False

    @abstractmethod
    def statistics(self, answers: Answers) -> np.ndarray:
        """The counts of each utterance: (utterances, counts)."""

    @abstractmethod
    def from_totals(self, totals: np.ndarray) -> np.ndarray:
        """The score of each row of summed counts, NaN where it is undefined: (samples,)."""

    def value(self, statistics: np.ndarray) -> float | None:
        """The score of these utterances."""
        return defined(self.from_totals(statistics.sum(axis=0, keepdims=True))[0])

    def corpus_score(
        self,
        predictions: Sequence[Text],
        references: Sequence[Text],
        sources: Sequence[Text] | None = None,
        *,
        resamples: int = 0,
    ) -> Score:
        """Score utterances, each given as a sentence or as one string for each dialect token."""
        if sources is None and self.needs_sources:
            raise DialectNormError(f"{self.name} counts dialect tokens, so it needs the sources as well.")
        answers = Answers.of(predictions, references, sources)
        (totals,) = bootstrap.resample([self.statistics(answers)], resamples)
        return self.score(self.from_totals(totals))

    def score(self, values: np.ndarray) -> Score:
        """The score object for the corpus's value, followed by those of its resamples."""
        resampling = f"|bs:{len(values) - 1}|seed:{bootstrap.SEED}" if len(values) > 1 else ""
        signature = f"{self.settings}|unicode:nfc{resampling}|dialect-norm:{_version()}"
        return Score(self.name, defined(values[0]), bootstrap.interval(values), signature)


def percent(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """NaN where the whole is zero."""
    return 100 * part / np.where(whole > 0, whole, np.nan)


def defined(value: float) -> float | None:
    """JSON has no NaN."""
    return None if math.isnan(value) else float(value)


@cache
def _version() -> str:
    return version("dialect-norm")
