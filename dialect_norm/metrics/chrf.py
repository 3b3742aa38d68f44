"""chrF."""

import numpy as np
import sacrebleu

from dialect_norm.metrics.answers import Answers
from dialect_norm.metrics.base import Metric
from dialect_norm.metrics.ngrams import ORDER


class ChrF(Metric):
    """sacrebleu's chrF2 with its default settings: the F-score of character n-grams up to six."""

    key, name = "chrf", "chrF"

    def __init__(self) -> None:
        # sacrebleu gives a signature only once it has seen how many references there are.
        self._chrf = sacrebleu.CHRF(char_order=ORDER, references=[[""]])
        self.settings = str(self._chrf.get_signature())

    def statistics(self, answers: Answers) -> np.ndarray:
        counts = answers.ngrams.copy()
        counts[:, :, 0] *= counts[:, :, 1] > 0  # sacrebleu skips the orders that a reference is too short for
        return counts.reshape(-1, 3 * ORDER)

    def from_totals(self, totals: np.ndarray) -> np.ndarray:
        return np.array([self._chrf._compute_score_from_stats(row).score for row in totals.tolist()])
