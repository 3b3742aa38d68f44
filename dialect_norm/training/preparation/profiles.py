"""What sets each label's speech apart, as a few numbers."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dialect_norm.training.preparation.examples import Example

COMMON_PAIRS = 2000


def variant_profiles(examples: Sequence[Example], labels: int, size: int) -> np.ndarray:
    """[labels + 1, size]: the principal components of how often each label picks each variant of a common word.

    Gradient descent alone learns little about a speaker among hundreds, as each is in few batches. The profiles
    come from the words alone, and know nothing of places or areas.
    """
    counts = Counter(
        (example.dialect, pair) for example in examples if example.dialect for pair in example.pairs()
    )
    speakers = Counter(pair for _, pair in counts)
    columns = {pair: column for column, (pair, _) in enumerate(speakers.most_common(COMMON_PAIRS))}
    forms = {form: number for number, form in enumerate(dict.fromkeys(form for _, form in columns))}
    said, chances = np.zeros((labels + 1, len(columns))), np.zeros((labels + 1, len(forms)))
    for (row, pair), count in counts.items():
        if pair in columns:
            said[row, columns[pair]] = count
        if pair[1] in forms:
            chances[row, forms[pair[1]]] += count
    chances = chances[:, [forms[form] for _, form in columns]]
    usual = said.sum(0) / chances.sum(0)
    # A word that a speaker seldom says counts as said the usual way.
    leaning = np.sqrt((said + usual) / (chances + 1)) - np.sqrt(usual)
    lengths = np.linalg.norm(leaning, axis=1, keepdims=True)
    attested = lengths[:, 0] > 1e-9
    profiles = np.zeros((labels + 1, size), np.float32)
    if attested.sum() > 1:
        directions = leaning[attested] / lengths[attested]
        axes, weights, _ = np.linalg.svd(directions - directions.mean(0), full_matrices=False)
        components = (axes * weights)[:, :size]
        profiles[attested, : components.shape[1]] = components / (2 * components.std() + 1e-6)
    return profiles
