"""Error reduction rate."""

import numpy as np

from dialect_norm.metrics.answers import Answers
from dialect_norm.metrics.base import Metric, percent


class ErrorReduction(Metric):
    """The share of leave-as-is's word errors that the system saves; negative if it makes more."""

    key, name = "error_reduction", "ERR"
    settings = "case:mixed|unit:token|over:leave-as-is"
    needs_sources = True

    def statistics(self, answers: Answers, among: np.ndarray | bool = True) -> np.ndarray:
        return answers.per_utterance(~answers.correct & among, ~answers.unchanged & among)

    def from_totals(self, totals: np.ndarray) -> np.ndarray:
        errors, errors_before = totals.T
        return percent(errors_before - errors, errors_before)
