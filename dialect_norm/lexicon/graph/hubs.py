"""Words with so many translations that paths through them would join nearly anything to anything."""

from collections.abc import Collection

import numpy as np
from scipy.sparse import csr_array

from dialect_norm.lexicon.graph.graph import Graph

MAX_PAIRS = 1000  # that one word may join. No word of the Apertium graph has over 28 translations a language.
MANY = int(MAX_PAIRS**0.5)
# A pivot is crowded if its pairs outnumber this share of a dictionary, within these bounds.
# The busiest of the Apertium graph, Basque "egin", joins 20 words with 18.
CROWDED_SHARE, CROWDED_PAIRS = 0.1, (50, 400)


def find_hubs(graph: Graph, ends: Collection[int] = ()) -> np.ndarray:
    """The nodes that would join over MAX_PAIRS pairs, alone or with a neighbour like them.

    A word of the languages at the `ends` of the paths joins none, and is a hub only with that many translations.
    """
    language, busy = graph.vocabulary.language, np.flatnonzero(graph.degrees > MANY)
    rows, neighbours = graph.neighbours(busy)
    fans = np.zeros((len(busy), len(graph.languages)), np.int64)
    np.add.at(fans, (rows, language[neighbours]), 1)
    second, largest = np.sort(fans)[:, -2:].T
    is_end = np.isin(language[busy], list(ends))
    crowded = np.zeros(len(language), np.int64)
    crowded[busy] = largest * (largest > MANY) * ~is_end
    np.maximum.at(second, rows, crowded[neighbours] * (largest[rows] > MANY))
    return busy[largest * np.where(is_end, 1, np.maximum(second, 1)) > MAX_PAIRS]


def crowded_pivots(graph: Graph, source: int, target: int) -> np.ndarray:
    """The nodes below a hub's size that still join far more pairs of these languages than can be right."""
    language = graph.vocabulary.language
    left, right = (graph.links @ (language == end).astype(np.float32) for end in (source, target))
    limits = np.clip(CROWDED_SHARE * np.minimum(graph.sizes[source], graph.sizes[target]), *CROWDED_PAIRS)
    # Any number of variants may share one or two translations.
    return np.flatnonzero((np.minimum(left, right) > 2) & (left * right > limits[language]))


def without_nodes(graph: Graph, nodes: np.ndarray) -> Graph:
    if not len(nodes):
        return graph
    stays = np.ones(len(graph.degrees), bool)
    stays[nodes] = False
    kept = np.repeat(stays, graph.degrees) & stays[graph.links.indices]
    starts = np.concatenate([[0], np.cumsum(kept)])[graph.links.indptr].astype(graph.links.indptr.dtype)
    links = csr_array((graph.links.data[kept], graph.links.indices[kept], starts), graph.links.shape)
    sizes = np.bincount(graph.pairs[kept], minlength=graph.sizes.size).reshape(graph.sizes.shape)
    return Graph(graph.vocabulary, links, graph.pairs[kept], sizes)
