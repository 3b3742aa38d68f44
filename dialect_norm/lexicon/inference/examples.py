"""What the ranker learns from: the graph's own dictionaries, each hidden in turn and inferred from the rest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from dialect_norm.core.progress import progress
from dialect_norm.lexicon.graph.graph import Graph, Pair
from dialect_norm.lexicon.inference.evidence import Evidence, gather
from dialect_norm.lexicon.pos import CONTENT

WORDS = 32_000  # over all example sets
MOST_HIDDEN = 30  # dictionaries, the largest
THIN_SHARE = 0.2  # of the words, which are inferred from a graph that has lost more dictionaries
OTHER_SHARE = 0.15  # the most that names and function words make up


@dataclass
class ExampleSet:
    """Training examples: some words of one hidden dictionary, in one direction."""

    evidence: Evidence
    right: np.ndarray  # [rows]
    gold: np.ndarray  # the source word of each hidden entry, found or not
    answers: np.ndarray  # and its target word
    target: int
    distance: int  # between the two languages
    graph: Callable[[], Graph]  # what the evidence is from, made again on demand as it is large


def training_examples(graph: Graph) -> list[ExampleSet]:
    """Each dictionary is inferred from the whole of the rest, and again from a part, to prepare for thin graphs."""
    random = np.random.default_rng(0)
    linked = [(int(a), int(b)) for a, b in np.argwhere(np.triu(graph.sizes))]
    by_size = sorted(linked, key=lambda pair: -graph.sizes[pair])
    pairs = [pair for pair in by_size if graph.joined(*pair, hidden=[pair])][:MOST_HIDDEN]
    found: list[ExampleSet] = []
    for pair in progress(pairs, "Learning from the graph", "dictionaries"):
        rest, words = graph.without([pair]), WORDS / 2 / len(pairs)
        thin = rest.without(_spare_pairs(rest, pair, linked, random))
        for view, share in [(rest, 1.0)] if thin is rest else [(rest, 1 - THIN_SHARE), (thin, THIN_SHARE)]:
            found += both_ways(graph, view, pair, round(words * share), random)
    return found


def both_ways(
    graph: Graph, rest: Graph, pair: Pair, words: int, random: np.random.Generator
) -> Iterator[ExampleSet]:
    """The example sets of a dictionary that `graph` has and `rest` lacks, on up to so many words in each direction."""
    vocabulary = graph.vocabulary
    for source, target in (pair, pair[::-1]):
        known = rest.nodes(source)
        known = known[graph.degrees[known] > rest.degrees[known]]
        starts, ends = graph.entries(known, target)
        known = random.permutation(np.unique(starts))
        other = vocabulary.content_pos[vocabulary.pos[known]] >= len(CONTENT)
        # An untagged graph has only other words, and they fill the places that content words leave.
        late = other & (np.cumsum(other) > OTHER_SHARE * words)
        sources = np.sort(known[np.argsort(late, kind="stable")[:words]])
        asked = np.isin(starts, sources)
        evidence = gather(rest, sources, source, target)
        right = np.isin(
            graph.pair_keys(evidence.sources, evidence.targets), graph.pair_keys(starts[asked], ends[asked])
        )
        distance, again = int(rest.distances[source, target]), partial(graph.only, np.argwhere(rest.sizes))
        yield ExampleSet(evidence, right, starts[asked], ends[asked], target, distance, again)


def _spare_pairs(rest: Graph, pair: Pair, linked: list[Pair], random: np.random.Generator) -> list[Pair]:
    """All but one dictionary of one of the two languages, and some of the other's, as long as a path stays."""
    thinnest = pair[random.integers(2)]
    spare: list[Pair] = []
    for number in random.permutation(len(linked)):
        other = linked[number]
        wanted = thinnest in other or (bool(set(pair) & set(other)) and random.random() < 0.5)
        if wanted and other != pair and rest.joined(*pair, hidden=[*spare, other]):
            spare.append(other)
    return spare
