"""Bootstrap resampling of utterances, for intervals and paired tests.

Arrays of totals and of values have the corpus itself in row 0, and a resample in each further row.
"""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 1000
SEED = 12345
FEWEST_UTTERANCES = 10  # resamples of fewer differ too little, and would feign certainty
DRAWS = 1_000_000  # held in memory at once


def resample(statistics: Sequence[np.ndarray], resamples: int) -> list[np.ndarray]:
    """The totals of each (utterances, counts) array. All share the same draws, which pairs them."""
    table = np.hstack(statistics, dtype=float)
    size = len(table)
    totals = [table.sum(axis=0, keepdims=True)]
    if size >= FEWEST_UTTERANCES:
        random = np.random.default_rng(SEED)
        step = max(1, DRAWS // size)
        for done in range(0, resamples, step):
            rows = min(step, resamples - done)
            draws = random.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
            totals.append(np.bincount(draws.ravel(), minlength=rows * size).reshape(rows, size) @ table)
    return np.hsplit(np.vstack(totals), np.cumsum([part.shape[1] for part in statistics])[:-1])


def interval(values: np.ndarray) -> tuple[float, float] | None:
    """The 95% percentile interval."""
    resampled = values[1:][~np.isnan(values[1:])]
    if not len(resampled):
        return None
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def p_value(differences: np.ndarray) -> float | None:
    """Two-sided: how often a resample's difference is as far from the corpus's as that is from zero."""
    resampled = differences[1:][~np.isnan(differences[1:])]
    if not len(resampled):
        return None
    as_far = np.abs(resampled - differences[0]) >= abs(differences[0]) - 1e-9
    return float((as_far.sum() + 1) / (len(resampled) + 1))
