"""Levenshtein costs: plain, or weighted by pointwise mutual information (Wieling, Prokić and Nerbonne 2009)."""

import numpy as np

from dialect_norm.alignment.characters.edit_distance import cheapest_edits, prior_costs
from dialect_norm.alignment.characters.links import GAP, Encoded
from dialect_norm.alignment.characters.sounds import vowel_with_consonant

PMI_ROUNDS = 3
LEAST_LINKS = 3  # fewer show no attraction, however rare their characters are
BARRED = 3.0  # more than a deletion and an insertion together, so the link is never made


def plain_costs(alphabet: str, vowel_sensitive: bool) -> np.ndarray:
    """Every edit costs 1."""
    costs = 1 - np.eye(len(alphabet) + 1, dtype=np.float32)
    return np.where(vowel_with_consonant(alphabet), BARRED, costs) if vowel_sensitive else costs


def pmi_costs(alphabet: str, encoded: Encoded, weights: np.ndarray, least_mixed: float) -> np.ndarray:
    """Costs from 0, for the two characters that most attract each other, to 1. A kept character is free.

    A vowel and a consonant are linked only if their PMI reaches `least_mixed`.
    """
    costs = plain_costs(alphabet, vowel_sensitive=least_mixed == np.inf)
    mixed = vowel_with_consonant(alphabet)
    smoothing = np.exp(-4 * prior_costs(alphabet))
    for _ in range(PMI_ROUNDS):
        counts = cheapest_edits(encoded, costs, weights).counts + smoothing
        counts[GAP, GAP] = 0
        shares = counts / counts.sum()
        shares[GAP, GAP] = shares[GAP].max()  # no edit, but its logarithm must exist
        pmi = np.log(shares / shares.sum(axis=1, keepdims=True) / shares.sum(axis=0))
        attested = np.where(counts >= LEAST_LINKS, pmi, np.minimum(pmi, -1))
        costs = np.where(mixed & (attested < least_mixed), BARRED, (pmi.max() - pmi) / max(np.ptp(pmi), 1e-9))
        np.fill_diagonal(costs, 0)
    return costs
