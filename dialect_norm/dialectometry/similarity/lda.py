"""Latent Dirichlet allocation by batch variational Bayes, for a few long documents.

scikit-learn's goes through the documents one by one. Here a step is three matrix products, and has momentum, which
makes a sweep over forty settings a matter of a second.
"""

import numpy as np

STEPS = 40
MOMENTUM = 0.97
MOST_CHANGE = 2.0  # the factor by which momentum may raise or lower an expected count
BLOCK = 24  # documents; their ratios stay in the processor's cache through a step's products
LANES = 4  # products are quickest with a multiple of this many topics, so zeros fill them up
TOLERANCE = 0.16  # the mean change in a step of a document's topic shares, against their sampling error


def fit_lda(counts: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Expected counts as [documents, topics] and [topics, items]. `start` is a guess of the former."""
    k = start.shape[1]
    prior, filled = 1 / k, k + -k % LANES
    theta, beta = np.zeros((len(counts), filled), np.float32), np.zeros((filled, counts.shape[1]), np.float32)
    shares = start + start.mean(axis=1, keepdims=True) / 10 + 1e-9
    shares = (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)
    documents, topics = ahead = prior + shares * counts.sum(axis=1, keepdims=True), prior + shares.T @ counts
    least_change = TOLERANCE / np.sqrt(max(counts.sum() / len(counts), 1))
    for _ in range(STEPS):
        theta[:, :k], beta[:k] = map(_geometric_mean, ahead)
        by_document, by_item = np.empty_like(theta), np.zeros_like(beta)
        for first in range(0, len(counts), BLOCK):
            rows = slice(first, first + BLOCK)
            ratios = theta[rows] @ beta
            np.divide(counts[rows], ratios, out=ratios)
            by_document[rows] = ratios @ beta.T
            by_item += theta[rows].T @ ratios
        last = documents, topics
        documents, topics = prior + (theta * by_document)[:, :k], prior + (beta * by_item)[:k]
        ahead = _pushed(documents, last[0], prior), _pushed(topics, last[1], prior)
        before, shares = shares, documents / documents.sum(axis=1, keepdims=True)
        if np.abs(shares - before).sum(axis=1).mean() < least_change:
            break
    return documents, topics


def _pushed(new: np.ndarray, old: np.ndarray, prior: float) -> np.ndarray:
    return np.maximum(new * np.clip(new / old, 1 / MOST_CHANGE, MOST_CHANGE) ** MOMENTUM, prior)


def _geometric_mean(dirichlet: np.ndarray) -> np.ndarray:
    """exp E[log p] for each row, with a floor that keeps products clear of float32's smallest numbers."""
    return np.maximum(_exp_digamma(dirichlet) / _exp_digamma(dirichlet.sum(axis=1, keepdims=True)), 1e-13)


def _exp_digamma(x: np.ndarray) -> np.ndarray:
    """To three digits, by one step of its recurrence and two terms of its series. scipy's takes ten times as long."""
    shifted = x + 0.5
    return np.asarray((shifted + 1 / (24 * shifted + 4 / shifted)) * np.exp(-1 / x))
