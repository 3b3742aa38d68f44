"""Word accuracy."""

import numpy as np

from dialect_norm.metrics.answers import Answers
from dialect_norm.metrics.base import Metric, percent


class Accuracy(Metric):
    """The share of dialect tokens whose standard form is exactly right, capitals included."""

    key, name = "accuracy", "Accuracy"
    settings = "case:mixed|unit:token"
    needs_sources = True

    def statistics(self, answers: Answers, among: np.ndarray | bool = True) -> np.ndarray:
        return answers.per_utterance(answers.correct & among, ~answers.correct & among)

    def from_totals(self, totals: np.ndarray) -> np.ndarray:
        right, wrong = totals.T
        return percent(right, right + wrong)
