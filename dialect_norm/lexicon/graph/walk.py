"""The bounded search for paths from words to a target language, which every graph method builds on."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.pos import CONTENT

MAX_LENGTH = 8  # dictionaries on a path
MAX_PATHS = 5000  # for one word. The search goes breadth first, so it is the longest paths that are left out.
DECAY = 0.5  # what each further step leaves of a path's weight

# What is summed over the paths between two words. A short path has one pivot, and a long path has more.
# Mass is a random walk's chance of taking the path. Forward and backward are the same for a walk that
# knows which language comes next, and chooses only among a word's translations into it.
SUMS = (
    *("pivots", "short_mass", "short_forward", "short_backward"),
    *("long_paths", "long_mass", "long_forward", "long_backward"),
    *("weight", "length"),  # DECAY to the power of each path's length; the length of the shortest
)
_LONG, _WEIGHT, _LENGTH = (SUMS.index(name) for name in ("long_paths", "weight", "length"))


@dataclass
class Paths:
    """A row for each pair of words that the search joins, grouped by source word in the order asked."""

    sources: np.ndarray
    targets: np.ndarray
    sums: np.ndarray  # [rows, SUMS]
    via: np.ndarray  # [rows, length - 1], the pivots of the first shortest path, filled up with -1

    def __getitem__(self, name: str) -> np.ndarray:
        return self.sums[:, SUMS.index(name)]


def walk(graph: Graph, sources: np.ndarray, target: int, length: int, last_resort: int = 0) -> Paths:
    """Paths of two to `length` steps that visit no language twice and end in the source's part of speech.

    A word for which there is none is followed up to `last_resort` steps.
    """
    arrays = graph.links.indptr, graph.links.indices, graph.vocabulary.language, graph.vocabulary.pos
    away = np.minimum(graph.distances[target], MAX_LENGTH + 1).astype(np.int64)
    pairs, sums = _walk(*arrays, sources.astype(np.int64), target, away, length, max(length, last_resort))
    return Paths(pairs[:, 0], pairs[:, 1], sums, pairs[:, 2:])


def sample_paths(graph: Graph, source: int, target: int, words: int, length: int = 0) -> Paths:
    """From up to so many words, evenly spread, by default the shortest paths. Names are alike in any language,
    so they are left out."""
    vocabulary, nodes = graph.vocabulary, graph.nodes(source)
    nodes = nodes[vocabulary.content_pos[vocabulary.pos[nodes]] != len(CONTENT)]
    length = length or int(min(graph.distances[source, target], MAX_LENGTH))
    return walk(graph, nodes[:: 1 + len(nodes) // words], target, length)


@njit(cache=True, inline="always")
def fan(starts: np.ndarray, ends: np.ndarray, language: np.ndarray, node: int, wanted: int) -> int:
    """The number of a word's translations into one language."""
    fan = 0
    for link in range(starts[node], starts[node + 1]):
        fan += language[ends[link]] == wanted
    return fan


@njit(cache=True)
def _walk(
    starts: np.ndarray,
    ends: np.ndarray,
    language: np.ndarray,
    pos: np.ndarray,
    sources: np.ndarray,
    target: int,
    away: np.ndarray,
    length: int,
    last_resort: int,
) -> tuple[np.ndarray, np.ndarray]:
    pairs = np.empty((4 * len(sources) + MAX_PATHS, last_resort + 1), np.int32)
    sums = np.empty((len(pairs), len(SUMS)), np.float32)
    row_of = np.full(len(language), -1, np.int32)
    # The queue of paths: each one's last node, the path that it extends, and its steps.
    queue = np.empty((3, MAX_PATHS), np.int64)
    nodes, parents, steps = queue[0], queue[1], queue[2]
    rows = 0
    for source in sources:
        if rows + MAX_PATHS > len(pairs):
            pairs, sums = np.concatenate((pairs, pairs)), np.concatenate((sums, sums))
        first = rows
        for limit in range(length, last_resort + 1):
            nodes[0], parents[0], steps[0] = source, -1, 0
            head, tail = 0, 1
            while head < tail:
                node, step = nodes[head], steps[head] + 1
                for link in range(starts[node], starts[node + 1]):
                    end = ends[link]
                    if language[end] != target:
                        if step + away[language[end]] <= limit and tail < MAX_PATHS:
                            earlier = head
                            while earlier >= 0 and language[nodes[earlier]] != language[end]:
                                earlier = parents[earlier]
                            if earlier < 0:
                                nodes[tail], parents[tail], steps[tail] = end, head, step
                                tail += 1
                        continue
                    if step == 1 or end == source or pos[end] != pos[source]:
                        continue
                    row, new = row_of[end], row_of[end] < first
                    if new:
                        if rows - first == MAX_PATHS:
                            continue
                        row = row_of[end] = rows
                        rows += 1
                        pairs[row], sums[row] = -1, 0
                        pairs[row, 0], pairs[row, 1], sums[row, _LENGTH] = source, end, step
                    mass = forward = backward = 1.0
                    earlier, later = head, end
                    while earlier >= 0:
                        here = nodes[earlier]
                        forward /= fan(starts, ends, language, here, language[later])
                        backward /= fan(starts, ends, language, later, language[here])
                        if earlier > 0:
                            mass /= starts[here + 1] - starts[here]
                            if new:
                                pairs[row, 1 + steps[earlier]] = here
                        earlier, later = parents[earlier], here
                    kind = 0 if step == 2 else _LONG
                    sums[row, kind] += 1
                    sums[row, kind + 1] += mass
                    sums[row, kind + 2] += forward
                    sums[row, kind + 3] += backward
                    sums[row, _WEIGHT] += DECAY**step
                head += 1
            if rows > first:
                break
    return pairs[:rows], sums[:rows]
