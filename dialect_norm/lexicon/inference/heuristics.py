"""The graph methods that need no training."""

import numpy as np

from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.graph.walk import walk
from dialect_norm.lexicon.inference.candidates import Candidates, over_groups

PATH_LENGTH = 4
PATH_THRESHOLD = 0.25  # the best on the development pairs
OTIC_THRESHOLD = 0.5  # as in the TIAD shared task


def by_pivot(graph: Graph, sources: np.ndarray, target: int) -> Candidates:
    """Every pair that shares a translation. Each further pivot halves the doubt."""
    paths = walk(graph, sources, target, 2)
    return Candidates(paths.sources, paths.targets, 1 - 0.5 ** paths["pivots"], paths.via, 0.0)


def by_cycle(graph: Graph, sources: np.ndarray, target: int) -> Candidates:
    """The opposite corners of cycles of four words, which are synonyms if both are in one language."""
    paths = walk(graph, sources, target, 2)
    cycles = paths["pivots"] * (paths["pivots"] - 1) / 2
    return Candidates(paths.sources, paths.targets, cycles / (cycles + 1), paths.via, 0.0).where(cycles > 0)


def by_path(graph: Graph, sources: np.ndarray, target: int, length: int = PATH_LENGTH) -> Candidates:
    """A candidate's share of its source word's paths, where each step halves a path's weight."""
    paths = walk(graph, sources, target, length)
    shares = paths["weight"] / over_groups(np.add, paths["weight"], paths.sources)
    return Candidates(paths.sources, paths.targets, shares, paths.via, PATH_THRESHOLD)


def by_otic(graph: Graph, sources: np.ndarray, target: int) -> Candidates:
    """One-time inverse consultation: the Dice overlap of the two words' translations into pivot languages."""
    paths = walk(graph, sources, target, 2)
    both = (graph.sizes[graph.vocabulary.language[sources[:1]]] > 0).any(0) & (graph.sizes[target] > 0)
    fans = graph.links @ both[graph.vocabulary.language].astype(np.float32)
    overlaps = 2 * paths["pivots"] / (fans[paths.sources] + fans[paths.targets])
    return Candidates(paths.sources, paths.targets, overlaps, paths.via, OTIC_THRESHOLD)
