"""Character BLEU."""

import numpy as np
import sacrebleu

from dialect_norm.metrics.answers import Answers
from dialect_norm.metrics.base import Metric

ORDER = 4


class CharBLEU(Metric):
    """sacrebleu's BLEU with its `char` tokenizer."""

    key, name = "char_bleu", "charBLEU"

    def __init__(self) -> None:
        self.settings = str(sacrebleu.BLEU(tokenize="char", references=[[""]]).get_signature())

    def statistics(self, answers: Answers) -> np.ndarray:
        predicted, wanted, shared = answers.ngrams[:, :ORDER].transpose(2, 0, 1)
        return np.hstack([shared, predicted, wanted[:, :1]])

    def from_totals(self, totals: np.ndarray) -> np.ndarray:
        bleu = sacrebleu.BLEU.compute_bleu
        rows = totals.astype(int).tolist()
        return np.array([bleu(row[:ORDER], row[ORDER:-1], row[ORDER], row[-1], "exp").score for row in rows])
