"""Latent Dirichlet allocation by batch variational Bayes, for a few long documents.

scikit-learn's goes through the documents one by one. Here a step is three matrix products, which makes a sweep
over forty settings a matter of seconds.
"""

import numpy as np
from scipy.special import digamma

STEPS = 200
BLOCK = 32  # documents; their ratios stay in the processor's cache through a step's products
TOLERANCE = 1e-4  # the mean change in a step of a document's topic shares


def fit_lda(counts: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Expected counts as [documents, topics] and [topics, items]. `start` is a guess of the former."""
    prior = 1 / start.shape[1]
    shares = start + start.mean(axis=1, keepdims=True) / 10 + 1e-9
    shares = (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)
    documents, topics = prior + shares * counts.sum(axis=1, keepdims=True), prior + shares.T @ counts
    for _ in range(STEPS):
        theta, beta = _geometric_mean(documents), _geometric_mean(topics)
        by_document, by_item = np.empty_like(theta), np.zeros_like(beta)
        for first in range(0, len(counts), BLOCK):
            rows = slice(first, first + BLOCK)
            ratios = theta[rows] @ beta
            np.divide(counts[rows], ratios, out=ratios)
            by_document[rows] = ratios @ beta.T
            by_item += theta[rows].T @ ratios
        documents, topics = prior + theta * by_document, prior + beta * by_item
        before, shares = shares, documents / documents.sum(axis=1, keepdims=True)
        if np.abs(shares - before).sum(axis=1).mean() < TOLERANCE:
            break
    return documents, topics


def _geometric_mean(dirichlet: np.ndarray) -> np.ndarray:
    """exp E[log p] for each row, with a floor that keeps products clear of float32's smallest numbers."""
    logs = digamma(dirichlet) - digamma(dirichlet.sum(axis=1, keepdims=True))
    return np.asarray(np.exp(np.maximum(logs, -30)))
