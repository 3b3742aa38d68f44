"""What the character and word error rates share."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from dialect_norm.metrics.answers import Answers, Layer
from dialect_norm.metrics.base import Metric, percent


class EditRate(Metric):
    """All the edits of a corpus over the length of all its references."""

    @abstractmethod
    def units(self, layer: Layer) -> Sequence[Sequence[str]]:
        """Each sentence as the units that are edited."""

    def statistics(self, answers: Answers) -> np.ndarray:
        pairs = zip(self.units(answers.predictions), self.units(answers.references), strict=True)
        # With a hint, rapidfuzz searches a widening band instead of a long line's whole matrix.
        counts = [(Levenshtein.distance(p, r, score_hint=31), len(r)) for p, r in pairs]
        return np.array(counts).reshape(-1, 2)

    def from_totals(self, totals: np.ndarray) -> np.ndarray:
        edits, length = totals.T
        return percent(edits, length)
