"""Latent Dirichlet allocation by batch variational Bayes, for a few long documents.

scikit-learn's goes through the documents one by one. Here a step is three matrix products, and has momentum, which
makes a sweep over forty settings a matter of a second.
"""

import numpy as np

STEPS = 40
MOMENTUM = 0.9
MOST_CHANGE = 2.0  # the factor by which momentum may raise or lower an expected count
BLOCK = 32  # documents; their ratios stay in the processor's cache through a step's products
TOLERANCE = 1e-3  # the mean change in a step of a document's topic shares


def fit_lda(counts: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Expected counts as [documents, topics] and [topics, items]. `start` is a guess of the former."""
    prior = 1 / start.shape[1]
    shares = start + start.mean(axis=1, keepdims=True) / 10 + 1e-9
    shares = (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)
    documents, topics = ahead = prior + shares * counts.sum(axis=1, keepdims=True), prior + shares.T @ counts
    for _ in range(STEPS):
        theta, beta = map(_geometric_mean, ahead)
        by_document, by_item = np.empty_like(theta), np.zeros_like(beta)
        for first in range(0, len(counts), BLOCK):
            rows = slice(first, first + BLOCK)
            ratios = theta[rows] @ beta
            np.divide(counts[rows], ratios, out=ratios)
            by_document[rows] = ratios @ beta.T
            by_item += theta[rows].T @ ratios
        last, (documents, topics) = (documents, topics), (prior + theta * by_document, prior + beta * by_item)
        ahead = _pushed(documents, last[0], prior), _pushed(topics, last[1], prior)
        before, shares = shares, documents / documents.sum(axis=1, keepdims=True)
        if np.abs(shares - before).sum(axis=1).mean() < TOLERANCE:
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
