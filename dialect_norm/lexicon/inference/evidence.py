"""The candidates of the default method, and the features that its ranker weighs."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.graph.spelling import likeness
from dialect_norm.lexicon.graph.walk import MAX_LENGTH, SUMS, Paths, sample_paths, walk
from dialect_norm.lexicon.inference.candidates import group_starts, over_groups
from dialect_norm.lexicon.inference.endings import regularity
from dialect_norm.lexicon.inference.look_alikes import bridges, look_alikes
from dialect_norm.lexicon.inference.usage import USAGE, usage

EXAMPLES = 10_000  # words whose pairs show how the two languages' spellings correspond
MOST_WEAK = 6  # candidates without a pivot of their own, for one word

# A lead is how far a value lies above the best among the other candidates of the source or target word.
# These mean the same from either end, so a pair can be compared with its rivals for the target word too.
MUTUAL = ("spelling", "dice", "mass", "fan", "weight", "merit", "bridge")
_MASS = MUTUAL.index("mass")
# These are compared only with the serious rivals for the source word, which have half its best merit.
ONE_SIDED = ("change", "ending_forward", "target_core", "target_usual", "target_links")
AGREEMENT = ("agreeing", "disagreeing", "source_languages", "target_languages", "dice")
FEATURES = (
    *SUMS,
    *("spelling", "dice", "mass", "fan", "merit", "bridge"),
    *("agreeing", "disagreeing", "source_echo", "target_echo", "pivot_spelling"),
    *("source_links", "target_links", "source_languages", "target_languages"),
    *("source_letters", "target_letters", "source_words", "target_words"),
    *(f"{name}_{side}_lead" for side in ("source", "target") for name in MUTUAL),
    *("change", "ending_forward", "ending_backward"),
    *(f"{side}_{name}" for side in ("source", "target") for name in USAGE),
    *(f"{name}_lead" for name in ONE_SIDED),
    *("source_candidates", "target_candidates", "source_pivoted", "target_pivoted"),
    *("source_share", "target_share", "pos", "direct"),
    *("source_dictionaries", "target_dictionaries", "pivot_languages"),
)


@dataclass
class Evidence:
    """A row for each candidate, grouped by source word. A pair that only spelling suggests has length 0."""

    sources: np.ndarray
    targets: np.ndarray
    via: np.ndarray
    features: np.ndarray  # [rows, FEATURES]

    def __getitem__(self, name: str) -> np.ndarray:
        return self.features[:, FEATURES.index(name)]


def gather(graph: Graph, sources: np.ndarray, source: int, target: int) -> Evidence:
    """A word's rows are the same whichever other words are asked for."""
    vocabulary = graph.vocabulary
    paths, columns = _mutual(graph, sources, source, target)
    weak = paths["pivots"] == 0
    order = np.lexsort((-columns["merit"], ~weak, paths.sources))
    starts, sizes = group_starts(paths.sources[order])
    kept = np.sort(order[~weak[order] | (np.arange(len(order)) - np.repeat(starts, sizes) < MOST_WEAK)])
    words, candidates = paths.sources[kept], paths.targets[kept]
    columns = {name: column[kept] for name, column in columns.items()}
    columns |= {name: paths[name][kept] for name in SUMS}

    back, rivals = _mutual(graph, np.unique(candidates), target, source)
    own = np.stack([columns[name] for name in MUTUAL], 1)
    others = np.stack([rivals[name] for name in MUTUAL], 1)
    sides = {
        "source": (words, candidates, words, candidates, own, columns["pivots"]),
        "target": (candidates, words, back.sources, back.targets, others, back["pivots"]),
    }
    for side, (near, far, owners, ends, values, pivots) in sides.items():
        best, totals = _rivals(near, far, owners, ends, values, pivots)
        columns |= {f"{name}_{side}_lead": own[:, n] - best[:, n] for n, name in enumerate(MUTUAL)}
        columns[f"{side}_candidates"], columns[f"{side}_pivoted"] = totals[:, 0], totals[:, 1]
        columns[f"{side}_share"] = columns["mass"] / (columns["mass"] + totals[:, 2] + 1e-6)
        columns[f"{side}_links"] = graph.degrees[near]
        columns[f"{side}_letters"] = vocabulary.starts[near + 1] - vocabulary.starts[near]
        columns[f"{side}_words"] = vocabulary.spaces[near]
        # A pivot that is spelled like the far word speaks for it, however unlike the two words are.
        rows, translations = graph.neighbours(near)
        echoes = likeness(vocabulary.letters, vocabulary.starts, far[rows], translations)
        columns[f"{side}_echo"] = np.maximum.reduceat(echoes, group_starts(rows)[0]) if len(rows) else echoes
        columns |= {f"{side}_{name}": values for name, values in usage(graph, near).items()}
    columns |= regularity(graph, sample_paths(graph, source, target, EXAMPLES), words, candidates)
    own = np.stack([columns[name] for name in ONE_SIDED], 1, dtype=np.float32, casting="unsafe")
    serious = columns["merit"] >= over_groups(np.maximum, columns["merit"], words) / 2
    best, _ = _rivals(words, candidates, words, candidates, own * serious[:, None], columns["pivots"])
    columns |= {f"{name}_lead": own[:, n] - best[:, n] for n, name in enumerate(ONE_SIDED)}
    columns["pivot_spelling"] = np.minimum(columns["source_echo"], columns["target_echo"])
    columns["pos"] = vocabulary.content_pos[vocabulary.pos[words]]
    columns["direct"] = columns["length"] == graph.distances[source, target]
    linked = graph.sizes > 0
    columns["source_dictionaries"] = np.full(len(words), linked[source].sum())
    columns["target_dictionaries"] = np.full(len(words), linked[target].sum())
    columns["pivot_languages"] = np.full(len(words), (linked[source] & linked[target]).sum())
    features = np.stack([columns[name] for name in FEATURES], 1, dtype=np.float32, casting="unsafe")
    return Evidence(words, candidates, paths.via[kept], features)


def _mutual(
    graph: Graph, sources: np.ndarray, source: int, target: int
) -> tuple[Paths, dict[str, np.ndarray]]:
    """The pairs that paths or spelling suggest, in the order of their nodes."""
    vocabulary, size = graph.vocabulary, len(graph.degrees)
    distance = int(min(graph.distances[source, target], MAX_LENGTH))
    found = walk(graph, sources, target, max(3, distance), min(MAX_LENGTH, distance + 2))
    bridged = bridges(graph, sources, target)
    ways = [graph.pair_keys(found.sources, found.targets), look_alikes(graph, sources, target), bridged.pairs]
    keys, first = np.unique(np.concatenate(ways), return_index=True)
    rows = np.minimum(first, len(found.sources))
    sums = np.vstack([found.sums, np.zeros((1, len(SUMS)), np.float32)])[rows]
    via = np.vstack([found.via, np.full((1, found.via.shape[1]), -1, np.int32)])[rows]
    crossed = np.searchsorted(keys, bridged.pairs)
    order = np.argsort(-bridged.weights, kind="stable")
    places, strongest = np.unique(crossed[order], return_index=True)
    via[places, 0] = np.where(via[places, 0] < 0, bridged.pivots[order[strongest]], via[places, 0])
    paths = Paths(keys // size, keys % size, sums, via)
    arrays = graph.links.indptr, graph.links.indices, vocabulary.language
    counts = _agreement(*arrays, len(graph.languages), paths.sources, paths.targets)
    columns = dict(zip(AGREEMENT, counts.T, strict=True))
    columns["spelling"] = likeness(vocabulary.letters, vocabulary.starts, paths.sources, paths.targets)
    links = np.sqrt(graph.degrees[paths.sources] * graph.degrees[paths.targets])
    columns["mass"] = (paths["short_mass"] + paths["long_mass"]) / links
    short, long = (
        np.sqrt(paths[f"{kind}_forward"] * paths[f"{kind}_backward"]) for kind in ("short", "long")
    )
    columns["fan"] = short + long / 4
    columns["weight"] = paths["weight"]
    columns["bridge"] = np.bincount(crossed, bridged.weights, len(keys))
    columns["merit"] = np.sqrt(columns["mass"] + columns["bridge"] / 10) + columns["spelling"] ** 2 / 2
    return paths, columns


@njit(cache=True)
def _agreement(
    starts: np.ndarray,
    ends: np.ndarray,
    language: np.ndarray,
    languages: int,
    sources: np.ndarray,
    targets: np.ndarray,
) -> np.ndarray:
    """For each pair: the languages in which its words share a translation, and those in which both have
    translations but share none; each word's languages; and the overlap in the languages that both have."""
    result = np.zeros((len(sources), 5), np.float32)
    counts = np.zeros((languages, 3), np.int64)  # translations of the source, the target, and both
    for row in range(len(sources)):
        i, j = starts[sources[row]], starts[targets[row]]
        i_end, j_end = starts[sources[row] + 1], starts[targets[row] + 1]
        counts[:] = 0
        while i < i_end or j < j_end:
            left = j == j_end or (i < i_end and ends[i] <= ends[j])
            right = i == i_end or (j < j_end and ends[j] <= ends[i])
            code = language[ends[i] if left else ends[j]]
            counts[code, 0] += left
            counts[code, 1] += right
            counts[code, 2] += left and right
            i, j = i + left, j + right
        shared = total = 0
        for code in range(len(counts)):
            result[row, 2] += counts[code, 0] > 0
            result[row, 3] += counts[code, 1] > 0
            if counts[code, 0] and counts[code, 1]:
                result[row, 0 if counts[code, 2] else 1] += 1
                shared, total = shared + counts[code, 2], total + counts[code, 0] + counts[code, 1]
        result[row, 4] = 2 * shared / max(1, total)
    return result


@njit(cache=True)
def _rivals(
    near: np.ndarray,
    far: np.ndarray,
    owners: np.ndarray,
    ends: np.ndarray,
    values: np.ndarray,
    pivots: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Over the other candidates of each pair's near word, which are sorted by `owners`: their best values;
    and their number, the number with a pivot, and their mass."""
    best, totals = np.zeros((len(near), values.shape[1]), np.float32), np.zeros((len(near), 3), np.float32)
    for row in range(len(near)):
        rival = np.searchsorted(owners, near[row])
        while rival < len(owners) and owners[rival] == near[row]:
            if ends[rival] != far[row]:
                for column in range(values.shape[1]):
                    best[row, column] = max(best[row, column], values[rival, column])
                totals[row, 0] += 1
                totals[row, 1] += pivots[rival] > 0
                totals[row, 2] += values[rival, _MASS]
            rival += 1
    return best, totals


def kinship(graph: Graph, source: int, target: int) -> float:
    """How alike the two languages spell the content words that the shortest paths join."""
    vocabulary, paths = graph.vocabulary, sample_paths(graph, source, target, 5000)
    alike = likeness(vocabulary.letters, vocabulary.starts, paths.sources, paths.targets)
    return float(alike.mean()) if len(alike) else 0.0
