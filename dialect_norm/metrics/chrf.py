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
        self.settings = str(sacrebleu.CHRF(char_order=ORDER, references=[[""]]).get_signature())

    def statistics(self, answers: Answers) -> np.ndarray:
        counts = answers.ngrams.copy()
        counts[:, :, 0] *= counts[:, :, 1] > 0  # sacrebleu skips the orders that a reference is too short for
        return counts.reshape(-1, 3 * ORDER)

    def from_totals(self, totals: np.ndarray) -> np.ndarray:
        """sacrebleu has no public way to score summed counts, which every resample needs."""
        predicted, wanted, shared = totals.reshape(-1, ORDER, 3).transpose(2, 0, 1)
        orders = np.maximum(((predicted > 0) & (wanted > 0)).sum(axis=1), 1)
        precision, recall = ((shared / np.maximum(n, 1)).sum(axis=1) / orders for n in (predicted, wanted))
        weight = sacrebleu.CHRF.BETA**2
        return 100 * ((1 + weight) * precision * recall / np.maximum(weight * precision + recall, 1e-30))
