"""Fit the ranker for graphs that cannot teach one, and write it into the package.

python training/lexicon/prior.py
"""

import json
from collections.abc import Collection, Sequence
from itertools import combinations, pairwise, permutations

import numpy as np
from sklearn.linear_model import LogisticRegression

from dialect_norm.lexicon.graph.apertium import TEST_PAIRS, apertium_files
from dialect_norm.lexicon.graph.graph import Graph, Pair
from dialect_norm.lexicon.inference.examples import ExampleSet, both_ways
from dialect_norm.lexicon.inference.prior import WEIGHTS, prior_terms

FORMAT_VERSION = 1
WORDS = 300  # for each chain and direction


def fit_prior(graph: Graph, unused: Collection[tuple[str, str]]) -> str:
    """The text of prior.json. The `unused` dictionaries play no part, so that they can be reported on."""
    graph = graph.without((graph.language(a), graph.language(b)) for a, b in unused)
    example_sets = _chain_examples(graph)
    terms = [prior_terms(examples.evidence) for examples in example_sets]
    rows = np.vstack([np.stack(list(columns.values()), 1) for columns in terms])
    right = np.concatenate([examples.right for examples in example_sets])
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, right)
    weights = {name: round(float(weight), 3) for name, weight in zip(terms[0], fitted.coef_[0], strict=True)}
    return json.dumps({"format_version": FORMAT_VERSION, "weights": weights}, indent=1) + "\n"


def _chain_examples(graph: Graph) -> Sequence[ExampleSet]:
    """Each dictionary from a chain of two dictionaries, from one of three, and from a few chains together."""
    random, everyone = np.random.default_rng(0), range(len(graph.languages))
    example_sets: list[ExampleSet] = []
    for a, b in combinations(everyone, 2):
        views: list[list[Pair]] = []
        together: list[Pair] = []
        for pivots in (1, 2) if graph.sizes[a, b] else ():
            chains = [
                list(pairwise((a, *middle, b))) for middle in permutations(set(everyone) - {a, b}, pivots)
            ]
            chains = [chain for chain in chains if all(graph.sizes[pair] for pair in chain)]
            drawn = [chains[number] for number in random.permutation(len(chains))[:2]]
            views += drawn[:1]
            together += [pair for chain in drawn for pair in chain]
        for view in [*views, together] if views else ():
            example_sets += both_ways(graph, graph.only(view), (a, b), WORDS, random)
    return example_sets


if __name__ == "__main__":
    WEIGHTS.write_text(fit_prior(Graph.read(apertium_files()), unused=TEST_PAIRS), encoding="utf-8")
