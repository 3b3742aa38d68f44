"""Character n-gram counts for chrF and character BLEU, as sacrebleu's but for many sentences at once."""

from collections.abc import Sequence

import numpy as np

from dialect_norm.core.arrays import code_points

ORDER = 6
BATCH = 500  # sentences; small arrays sort faster, and keep the memory flat


def count_ngrams(predictions: Sequence[str], references: Sequence[str]) -> np.ndarray:
    """The n-grams of the prediction, of the reference and of both, spaces left out: (sentences, ORDER, 3)."""
    pairs = [("".join(p.split()), "".join(r.split())) for p, r in zip(predictions, references, strict=True)]
    lengths = np.array([(len(p), len(r)) for p, r in pairs], int).reshape(-1, 1, 2)
    totals = np.maximum(0, lengths - np.arange(ORDER)[:, None])
    shared = totals[:, :, 0].copy()
    wrong = [number for number, (prediction, reference) in enumerate(pairs) if prediction != reference]
    for start in range(0, len(wrong), BATCH):
        numbers = wrong[start : start + BATCH]
        shared[numbers] = _count_shared([text for number in numbers for text in pairs[number]])
    return np.dstack([totals, shared])


def _count_shared(texts: list[str]) -> np.ndarray:
    """Given predictions and references by turns."""
    characters = code_points("".join(texts))
    lengths = list(map(len, texts))
    text_of, ends = np.repeat(np.arange(len(texts)), lengths), np.cumsum(lengths)
    starts = np.arange(len(characters))
    # An n-gram's number stands for its sentence pair, its first n - 1 characters and its last one.
    numbers, pair_of = text_of // 2, np.arange(len(texts) // 2)
    shared = np.zeros((len(pair_of), ORDER), int)
    for order in range(ORDER):
        fits = starts + order < ends[text_of[starts]]
        starts = starts[fits]
        distinct, numbers = np.unique(numbers[fits] << 21 | characters[starts + order], return_inverse=True)
        pair_of = pair_of[distinct >> 21]
        counts = np.bincount(2 * numbers + text_of[starts] % 2, minlength=2 * len(distinct))
        matches = np.minimum(counts[::2], counts[1::2])
        shared[:, order] = np.bincount(pair_of, matches, minlength=len(shared))
        # A longer n-gram can match only where its beginning does.
        alive = matches[numbers] > 0
        starts, numbers = starts[alive], numbers[alive]
    return shared
