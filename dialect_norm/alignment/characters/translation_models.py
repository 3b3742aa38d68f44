"""The word aligners of machine translation, on characters. They allow swaps and one-to-many links.

Each standard character comes from one dialect character or from none. The models differ in where they look
for it: anywhere (IBM model 1), near the diagonal (fast_align), or near the last link (the HMM).
"""

import numba
import numpy as np

from dialect_norm.alignment.characters.edit_distance import prior_costs
from dialect_norm.alignment.characters.links import GAP, Encoded, Links

ROUNDS = 5
UNLINKED = 0.08  # the prior probability that a character comes from none, as in fast_align
TENSION = 4.0  # fast_align's pull towards the diagonal
REACH = 8  # the HMM's longest jump


def position_links(alphabet: str, encoded: Encoded, weights: np.ndarray, tension: float) -> Links:
    """IBM model 1 with no tension, and the diagonal model (Dyer, Chahuneau and Smith 2013) with some."""
    table = _train_positions(alphabet, encoded, weights, tension, ROUNDS)
    origins = _position_pass(encoded, weights, table, tension)[1]
    return Links.from_partners(origins, encoded.target_ends).flipped()


def hmm_links(alphabet: str, encoded: Encoded, weights: np.ndarray) -> Links:
    """The model of Vogel, Ney and Tillmann (1996), started from the diagonal model."""
    table = _train_positions(alphabet, encoded, weights, TENSION, 2)
    jumps = prior = 0.3 ** np.abs(np.arange(-REACH, REACH + 1) - 1)
    for _ in range(ROUNDS):
        counts, jumped = _hmm_counts(encoded, weights, table, jumps / jumps.sum())
        table, jumps = _given_source(counts, alphabet), jumped + prior
    origins = _hmm_origins(encoded, np.log(table), np.log(jumps / jumps.sum()))
    return Links.from_partners(origins, encoded.target_ends).flipped()


def _train_positions(
    alphabet: str, encoded: Encoded, weights: np.ndarray, tension: float, rounds: int
) -> np.ndarray:
    table = _given_source(np.zeros(1), alphabet)
    for _ in range(rounds):
        table = _given_source(_position_pass(encoded, weights, table, tension)[0], alphabet)
    return table


def _given_source(counts: np.ndarray, alphabet: str) -> np.ndarray:
    """Where counts are few, a letter is expected to stay as it is."""
    counts = counts + np.exp(-4 * prior_costs(alphabet))
    return counts / counts.sum(axis=1, keepdims=True)


@numba.njit(cache=True)
def _position_pass(
    encoded: Encoded, weights: np.ndarray, table: np.ndarray, tension: float
) -> tuple[np.ndarray, np.ndarray]:
    """The expected link counts, and the likeliest origin of each standard character."""
    sources, source_ends, targets, target_ends = encoded
    counts, origins = np.zeros(table.shape), np.full(len(targets), -1)
    for pair in range(len(weights)):
        source = sources[source_ends[pair] : source_ends[pair + 1]]
        target = targets[target_ends[pair] : target_ends[pair + 1]]
        shares = np.empty(len(source))
        prior = UNLINKED if tension else 1 / (len(source) + 1)
        for j, character in enumerate(target):
            pulls = 0.0
            for i in range(len(source)):
                distance = abs((i + 0.5) / len(source) - (j + 0.5) / len(target))
                # Without tension, the distance only settles ties between equal letters.
                shares[i] = np.exp(-tension * distance) if tension else 1 - 1e-6 * distance
                pulls += shares[i]
            best = total = unlinked = prior * table[GAP, character]
            for i in range(len(source)):
                shares[i] *= (1 - prior) / pulls * table[source[i], character]
                total += shares[i]
                if shares[i] > best:
                    best, origins[target_ends[pair] + j] = shares[i], i
            counts[GAP, character] += weights[pair] * unlinked / total
            for i in range(len(source)):
                counts[source[i], character] += weights[pair] * shares[i] / total
    return counts, origins


@numba.njit(cache=True)
def _hmm_counts(
    encoded: Encoded, weights: np.ndarray, table: np.ndarray, jumps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The expected counts of links and of jumps. State i says that the last link went to character i - 1."""
    sources, source_ends, targets, target_ends = encoded
    counts, jumped = np.zeros(table.shape), np.zeros(len(jumps))
    for pair in range(len(weights)):
        source = sources[source_ends[pair] : source_ends[pair + 1]]
        target = targets[target_ends[pair] : target_ends[pair + 1]]
        states = len(source) + 1
        forward, scales = np.zeros((len(target) + 1, states)), np.zeros(len(target))
        forward[0, 0] = 1
        for j, character in enumerate(target):
            for i in range(states):
                arriving = 0.0
                if i:
                    for k in range(max(0, i - REACH), min(states, i + REACH + 1)):
                        arriving += forward[j, k] * jumps[REACH + i - k]
                    arriving *= (1 - UNLINKED) * table[source[i - 1], character]
                forward[j + 1, i] = arriving + forward[j, i] * UNLINKED * table[GAP, character]
                scales[j] += forward[j + 1, i]
            for i in range(states):
                forward[j + 1, i] /= scales[j]
        backward, total = np.zeros(forward.shape), 0.0
        for i in range(states):  # a last jump leads past the end
            backward[-1, i] = jumps[REACH + min(REACH, states - i)]
            total += forward[-1, i] * backward[-1, i]
        weight = weights[pair] / total
        for j in range(len(target) - 1, -1, -1):
            for i in range(states):
                onward = backward[j + 1, i] / scales[j]
                staying = onward * UNLINKED * table[GAP, target[j]]
                backward[j, i] += staying
                counts[GAP, target[j]] += weight * forward[j, i] * staying
                if i:
                    onward *= (1 - UNLINKED) * table[source[i - 1], target[j]]
                    linked = 0.0
                    for k in range(max(0, i - REACH), min(states, i + REACH + 1)):
                        jumping = onward * jumps[REACH + i - k]
                        backward[j, k] += jumping
                        jumped[REACH + i - k] += weight * forward[j, k] * jumping
                        linked += forward[j, k] * jumping
                    counts[source[i - 1], target[j]] += weight * linked
    return counts, jumped


@numba.njit(cache=True)
def _hmm_origins(encoded: Encoded, scores: np.ndarray, jumps: np.ndarray) -> np.ndarray:
    """The origin of each standard character on the Viterbi path, given log probabilities."""
    sources, source_ends, targets, target_ends = encoded
    origins = np.full(len(targets), -1)
    for pair in range(len(source_ends) - 1):
        source = sources[source_ends[pair] : source_ends[pair + 1]]
        target = targets[target_ends[pair] : target_ends[pair + 1]]
        states = len(source) + 1
        best, back = np.full((len(target) + 1, states), -np.inf), np.full((len(target), states), -1)
        best[0, 0] = 0
        for j, character in enumerate(target):
            for i in range(states):
                best[j + 1, i] = best[j, i] + np.log(UNLINKED / (1 - UNLINKED)) + scores[GAP, character]
                for k in range(max(0, i - REACH), min(states, i + REACH + 1) if i else 0):
                    score = best[j, k] + jumps[REACH + i - k] + scores[source[i - 1], character]
                    if score > best[j + 1, i] + 1e-9:
                        best[j + 1, i], back[j, i] = score, k
        state = 0
        for i in range(states):
            best[-1, i] += jumps[REACH + min(REACH, states - i)]
            if best[-1, i] > best[-1, state] + 1e-9:
                state = i
        for j in range(len(target) - 1, -1, -1):
            if back[j, state] >= 0:
                origins[target_ends[pair] + j] = state - 1
                state = back[j, state]
    return origins
