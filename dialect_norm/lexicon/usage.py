"""How the dictionaries use a word. Of two synonyms, a new dictionary lists the one that the others prefer."""

import numpy as np
from numba import njit

from dialect_norm.lexicon.graph import Graph
from dialect_norm.lexicon.walk import fan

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
    result = np.zeros((len(nodes), len(USAGE)), np.float32)
    has = np.zeros(len(sizes), np.bool_)
    for row, node in enumerate(nodes):
        own, usual = language[node], 0.0
        has[:] = False
        for end in ends[starts[node] : starts[node + 1]]:
            has[language[end]] = True
            usual += 1 / fan(starts, ends, language, end, own)
        linked = sizes[own] > 0
        core = (1 / sizes[own][has]).sum() / (1 / sizes[own][linked]).sum()
        result[row] = core, has.sum() / linked.sum(), usual, (starts[node + 1] - starts[node]) / has.sum()
    return result
