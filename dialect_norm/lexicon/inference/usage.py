"""How the dictionaries use a word. Of two synonyms, a new dictionary lists the one that the others prefer."""

import numpy as np
from numba import njit

from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.graph.walk import fan

# Core: the share of its language's dictionaries that have the word, where a small dictionary counts for more.
# Spread: the same share, unweighted. Usual: the word's shares of its translations' translations, summed.
# Senses: its translations for each dictionary that has it.
USAGE = ("core", "spread", "usual", "senses")


def usage(graph: Graph, nodes: np.ndarray) -> dict[str, np.ndarray]:
    nodes, inverse = np.unique(nodes, return_inverse=True)
    table = _usage(graph.links.indptr, graph.links.indices, graph.vocabulary.language, graph.sizes, nodes)
    return dict(zip(USAGE, table[inverse].T, strict=True))


@njit(cache=True)
def _usage(
    starts: np.ndarray, ends: np.ndarray, language: np.ndarray, sizes: np.ndarray, nodes: np.ndarray
) -> np.ndarray:
    """Plain loops, which compile several times faster than array expressions."""
    result = np.zeros((len(nodes), len(USAGE)), np.float32)
    has = np.full(len(sizes), -1, np.int64)  # for each language, the last row with a translation into it
    for row in range(len(nodes)):
        node, own, usual = nodes[row], language[nodes[row]], 0.0
        for link in range(starts[node], starts[node + 1]):
            has[language[ends[link]]] = row
            usual += 1 / fan(starts, ends, language, ends[link], own)
        core = whole = having = dictionaries = 0.0
        for other in range(len(sizes)):
            if sizes[own, other]:
                whole, dictionaries = whole + 1 / sizes[own, other], dictionaries + 1
            if has[other] == row:
                core, having = core + 1 / sizes[own, other], having + 1
        result[row, 0], result[row, 1] = core / whole, having / dictionaries
        result[row, 2], result[row, 3] = usual, (starts[node + 1] - starts[node]) / having
    return result
