"""The candidates that spelling suggests where no path may lead. Look-alikes are near in the order of nodes."""

from typing import NamedTuple

import numpy as np

from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.graph.spelling import likeness

WINDOW, LEAST_ALIKE = 3, 0.7  # target words on either side that are tried, and the likeness that they need
BRIDGE_WINDOW, LEAST_BRIDGE = 2, 0.8  # the same for pivots


class Bridges(NamedTuple):
    """A row for each way from a source word to a target word."""

    pairs: np.ndarray  # as `Graph.pair_keys`
    pivots: np.ndarray
    weights: np.ndarray


def look_alikes(graph: Graph, sources: np.ndarray, target: int) -> np.ndarray:
    """The pair keys of the target words that are spelled most like each source word or its translations."""
    rows, models = graph.with_neighbours(sources)
    owners, pos = sources[rows], graph.vocabulary.pos
    models, inverse = np.unique(models, return_inverse=True)
    near, alike = _near(graph, models, graph.nodes(target), WINDOW)
    best = near[np.arange(len(near)), alike.argmax(1)][inverse]
    kept = (alike.max(1) >= LEAST_ALIKE)[inverse] & (pos[best] == pos[owners])
    return graph.pair_keys(owners[kept], best[kept])


def bridges(graph: Graph, sources: np.ndarray, target: int) -> Bridges:
    """The target words of the pivots that are only spelled like a source word or its translations.

    Spanish "turbulencia" reaches the French of Catalan "turbulència", though no dictionary joins those two.
    """
    language, pos = graph.vocabulary.language, graph.vocabulary.pos
    translated = np.zeros(len(pos), bool)
    translated[graph.neighbours(graph.nodes(target))[1]] = True
    rows, models = graph.with_neighbours(sources)
    near, alike = _near(graph, models, np.flatnonzero(translated), BRIDGE_WINDOW)
    found, places = np.nonzero(alike >= LEAST_BRIDGE)
    owners, pivots, alike = sources[rows[found]], near[found, places], alike[found, places]
    linked = graph.pair_keys(sources[rows], models)
    new = np.isin(graph.pair_keys(owners, pivots), linked, invert=True, kind="sort")
    owners, pivots, alike = owners[new], pivots[new], alike[new]
    rows, ends = graph.neighbours(pivots)
    kept = (language[ends] == target) & (pos[ends] == pos[owners[rows]])
    rows, ends = rows[kept], ends[kept]
    weights = alike[rows] ** 4 / np.bincount(rows)[rows] / (1 + graph.degrees[owners[rows]])
    return Bridges(graph.pair_keys(owners[rows], ends), pivots[rows], weights)


def _near(graph: Graph, models: np.ndarray, listed: np.ndarray, window: int) -> tuple[np.ndarray, np.ndarray]:
    """The listed nodes around each model, and their likeness to it, which is 0 in another part of speech."""
    vocabulary = graph.vocabulary
    places = np.searchsorted(listed, models)[:, None] + np.arange(-window, window)
    near = listed[places.clip(0, len(listed) - 1)]
    alike = likeness(vocabulary.letters, vocabulary.starts, models.repeat(2 * window), near.ravel())
    return near, alike.reshape(near.shape) * (vocabulary.pos[near] == vocabulary.pos[models, None])
