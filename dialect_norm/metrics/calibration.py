"""Whether a system's confidences can be trusted."""

from dataclasses import dataclass

import numpy as np

BINS = 15
LEAST_CONFIDENT = 0.15


@dataclass(frozen=True)
class Calibration:
    ece: float
    errors_in_least_confident: float | None

    @classmethod
    def of(cls, confidences: np.ndarray, correct: np.ndarray) -> "Calibration":
        return cls(
            expected_calibration_error(confidences, correct), errors_in_least_confident(confidences, correct)
        )


def expected_calibration_error(confidences: np.ndarray, correct: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, from 0 to 1, over bins of equal width."""
    bins = np.clip((confidences * BINS).astype(int), 0, BINS - 1)
    return float(np.abs(np.bincount(bins, confidences - correct)).sum() / len(confidences))


def errors_in_least_confident(
    confidences: np.ndarray, correct: np.ndarray, share: float = LEAST_CONFIDENT
) -> float | None:
    """The percentage of all errors that a reviewer meets in the least confident `share` of the words."""
    if correct.all():
        return None
    # Words of equal confidence count in proportion, so that their order in the corpus has no effect.
    _, ranks, sizes = np.unique(confidences, return_inverse=True, return_counts=True)
    errors = np.append(0, np.cumsum(np.bincount(ranks, ~correct)))
    return float(100 * np.interp(share * len(correct), np.append(0, np.cumsum(sizes)), errors) / errors[-1])
