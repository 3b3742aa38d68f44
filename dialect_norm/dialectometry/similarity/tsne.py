"""Exact t-SNE, by L-BFGS from a given start.

scikit-learn's begins with an exaggeration that is meant for thousands of points and a random start. It draws a few
dozen speakers into one point, and then stops for lack of a gradient. Its tree is also slow in three dimensions.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

PERPLEXITY = 30
STEPS = 150
_BISECTIONS = 40


def tsne(distances: np.ndarray, start: np.ndarray) -> np.ndarray:
    rows, columns, affinities = _affinities(distances)

    def divergence(flat: np.ndarray) -> tuple[float, np.ndarray]:
        points = flat.reshape(start.shape)
        kernel = cdist(points, points, "sqeuclidean")
        kernel += 1
        np.reciprocal(kernel, out=kernel)
        np.fill_diagonal(kernel, 0)
        total, near = kernel.sum(), kernel[rows, columns]
        forces = np.square(kernel, out=kernel)
        forces[rows, columns] -= total * affinities * near
        gradient = 4 / total * (forces @ points - forces.sum(axis=1, keepdims=True) * points)
        return np.log(total) - affinities @ np.log(near), gradient.ravel()

    first = (start / start[:, 0].std()).ravel()
    found = minimize(divergence, first, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    return np.asarray(found.x.reshape(start.shape))


def _affinities(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs that are neighbours, each in both orders, and their probabilities."""
    size = len(distances)
    perplexity = min(PERPLEXITY, max(2, (size - 1) / 3))
    squares = distances**2 + np.diag(np.full(size, np.inf))
    nearest = np.argsort(squares, axis=1, kind="stable")[:, : min(size - 1, 3 * PERPLEXITY)]
    gaps = np.take_along_axis(squares, nearest, axis=1)
    gaps = (gaps - gaps[:, :1]) / (distances**2).mean()
    low, high = np.full((2, size, 1), [[[-10.0]], [[12.0]]])  # logarithms of each site's precision
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        weights = np.exp(-(energies := np.exp(middle) * gaps))
        total = weights.sum(axis=1, keepdims=True)
        is_wide = np.log(total) + (weights * energies).sum(axis=1, keepdims=True) / total > np.log(perplexity)
        low, high = np.where(is_wide, middle, low), np.where(is_wide, high, middle)
    joint = np.zeros((size, size))
    np.put_along_axis(joint, nearest, weights / total / (2 * size), axis=1)
    rows, columns = np.nonzero(joint := joint + joint.T)
    return rows, columns, joint[rows, columns]
