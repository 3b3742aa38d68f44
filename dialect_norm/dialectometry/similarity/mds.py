"""Metric multidimensional scaling by majorization (SMACOF), from a given start.

The steps and the test of convergence are scikit-learn's, whose import would take longer than most fits.
"""

import numpy as np
from scipy.spatial.distance import pdist, squareform

STEPS = 300
TOLERANCE = 1e-6  # the stress gained in a step, as a share of the points' squared distances


def mds(distances: np.ndarray, start: np.ndarray) -> np.ndarray:
    wanted, points, stress = squareform(distances, checks=False), start, np.inf
    for _ in range(STEPS):
        apart = pdist(points)
        if stress - (stress := np.square(apart - wanted).sum()) < TOLERANCE * (apart @ apart):
            break
        ratios = squareform(np.divide(wanted, apart, out=apart, where=apart > 0), checks=False)
        points = (ratios.sum(axis=1, keepdims=True) * points - ratios @ points) / len(points)
    return points
