"""Memoryless stochastic transducers, trained by EM (Ristad and Yianilos 1998).

A step of the unigram transducer reads and writes at most one character. The bigram one also reads or writes
two (Jiampojamarn, Kondrak and Sherif 2007).
"""

import numba
import numpy as np

from dialect_norm.alignment.characters.edit_distance import cheapest_edits, prior_costs
from dialect_norm.alignment.characters.links import GAP, Encoded, Links, owners

ROUNDS = 5
MOST_BIGRAMS = 1000  # on each side; rarer ones take no step of their own, which bounds the table
# The characters that a step reads and writes.
UNIGRAM_STEPS = np.array([(1, 1), (1, 0), (0, 1)])
BIGRAM_STEPS = np.array([(1, 1), (1, 0), (0, 1), (2, 2), (2, 1), (1, 2)])


def unigram_links(alphabet: str, encoded: Encoded, weights: np.ndarray) -> Links:
    table = _train(alphabet, encoded, weights, UNIGRAM_STEPS)[1]
    return Links.from_partners(cheapest_edits(encoded, -np.log(table)).partners, encoded.source_ends)


def bigram_links(alphabet: str, encoded: Encoded, weights: np.ndarray) -> Links:
    """A step from two characters to two links them in order. In any other step all are linked."""
    grams, table = _train(alphabet, encoded, weights, BIGRAM_STEPS)
    found = _best_steps(grams, np.log(table), BIGRAM_STEPS)
    return Links.of(found[:, 0], found[:, 1], found[:, 2], len(weights))


def _train(
    alphabet: str, encoded: Encoded, weights: np.ndarray, steps: np.ndarray
) -> tuple[Encoded, np.ndarray]:
    """The pairs with n-grams in place of their characters, and the weight of the step between any two."""
    reads, read_scales = _grams(encoded.sources, encoded.source_ends, weights, len(alphabet), steps.max())
    writes, write_scales = _grams(encoded.targets, encoded.target_ends, weights, len(alphabet), steps.max())
    grams = encoded._replace(sources=reads, targets=writes)
    # All paths through a pair have the same product of scales, so scaling changes no result. It keeps the
    # likely steps near 1, and so a long pair's probability within the range of a float.
    scales = read_scales[:, None] * write_scales
    smoothing = np.full(scales.shape, 1e-5)
    smoothing[: len(alphabet) + 1, : len(alphabet) + 1] = np.exp(-3 * prior_costs(alphabet))
    table = np.maximum(smoothing, 0.02)
    for _ in range(ROUNDS):
        counts = _expected_steps(grams, table, steps, weights)
        counts += smoothing / 10
        table = counts / counts.sum() * scales
    return grams, table


def _grams(
    characters: np.ndarray, ends: np.ndarray, weights: np.ndarray, letters: int, longest: int
) -> tuple[np.ndarray, np.ndarray]:
    """`ids[n, place]` numbers the n characters that end just before a place, or is -1. Then each id's scale."""
    weight = weights[owners(ends)]
    frequencies = np.bincount(characters, weight, letters + 1) + 1
    scales = np.sqrt(frequencies.sum() / frequencies)
    scales[GAP] = 1
    ids = np.full((3, len(characters) + 1), -1)
    ids[0], ids[1, 1:] = GAP, characters
    if longest > 1 and len(characters) > 1:
        codes, which = np.unique(characters[:-1] * (letters + 1) + characters[1:], return_inverse=True)
        inside = np.diff(owners(ends)) == 0
        common = np.argsort(-np.bincount(which, weight[1:] * inside), kind="stable")[:MOST_BIGRAMS]
        numbers = np.full(len(codes), -1)
        numbers[common] = letters + 1 + np.arange(len(common))
        ids[2, 2:] = numbers[which]
        first, second = np.divmod(codes[common], letters + 1)
        scales = np.append(scales, scales[first] * scales[second])
    return ids, scales


@numba.njit(cache=True)
def _expected_steps(grams: Encoded, table: np.ndarray, steps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How often each step is taken over all paths, by the forward-backward algorithm."""
    reads, source_ends, writes, target_ends = grams
    counts = np.zeros(table.shape)
    for pair in range(len(weights)):
        top, left = source_ends[pair], target_ends[pair]
        height, width = source_ends[pair + 1] - top, target_ends[pair + 1] - left
        forward, backward = np.zeros((height + 1, width + 1)), np.zeros((height + 1, width + 1))
        forward[0, 0] = 1
        for i in range(height + 1):
            for j in range(width + 1):
                for step in range(len(steps)):
                    down, across = steps[step, 0], steps[step, 1]
                    read, written = reads[down, top + i], writes[across, left + j]
                    if down <= i and across <= j and read >= 0 and written >= 0:
                        forward[i, j] += forward[i - down, j - across] * table[read, written]
        if not 1e-280 < forward[height, width] < 1e280:  # two long, unrelated strings teach nothing
            continue
        backward[height, width] = weights[pair] / forward[height, width]
        for i in range(height, -1, -1):
            for j in range(width, -1, -1):
                for step in range(len(steps)):
                    down, across = steps[step, 0], steps[step, 1]
                    read, written = reads[down, top + i], writes[across, left + j]
                    if down <= i and across <= j and read >= 0 and written >= 0:
                        onward = backward[i, j] * table[read, written]
                        backward[i - down, j - across] += onward
                        counts[read, written] += forward[i - down, j - across] * onward
    return counts


@numba.njit(cache=True)
def _best_steps(grams: Encoded, scores: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The links on each pair's likeliest path, as rows of pair, dialect position and standard position."""
    reads, source_ends, writes, target_ends = grams
    links = np.empty((source_ends[-1] + target_ends[-1], 3), np.int64)
    found = 0
    for pair in range(len(source_ends) - 1):
        top, left = source_ends[pair], target_ends[pair]
        i, j = source_ends[pair + 1] - top, target_ends[pair + 1] - left
        best, taken = np.full((i + 1, j + 1), -np.inf), np.zeros((i + 1, j + 1), np.int8)
        best[0, 0] = 0
        for row in range(i + 1):
            for column in range(j + 1):
                for step in range(len(steps)):
                    down, across = steps[step, 0], steps[step, 1]
                    read, written = reads[down, top + row], writes[across, left + column]
                    if down <= row and across <= column and read >= 0 and written >= 0:
                        score = best[row - down, column - across] + scores[read, written]
                        if score > best[row, column] + 1e-9:
                            best[row, column], taken[row, column] = score, step
        while i or j:
            down, across = steps[taken[i, j], 0], steps[taken[i, j], 1]
            i, j = i - down, j - across
            for n in range(max(down, across) if down and across else 0):
                links[found, 0] = pair
                links[found, 1] = i + min(n, down - 1)
                links[found, 2] = j + min(n, across - 1)
                found += 1
    return links[:found]
