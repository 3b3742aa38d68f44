"""The ranker for a graph that cannot teach one: a logistic regression fitted on chains of Apertium dictionaries."""

import json
from collections.abc import Collection, Sequence
from functools import cache
from itertools import combinations, pairwise, permutations
from pathlib import Path

import numpy as np
from scipy.special import expit

from dialect_norm.lexicon.graph.graph import Graph, Pair
from dialect_norm.lexicon.inference.evidence import Evidence
from dialect_norm.lexicon.inference.examples import ExampleSet, both_ways

WEIGHTS = Path(__file__).with_name("prior.json")
FORMAT_VERSION = 1
THRESHOLD = 0.4
WORDS = 300  # for each chain and direction
# Only shares and similarities, which mean the same in a graph of any size.
_TERMS = ("spelling", "spelling_source_lead", "spelling_target_lead", "source_share", "target_share")


def _terms(evidence: Evidence) -> dict[str, np.ndarray]:
    """Pairs that a shortest path joins have weights of their own."""
    direct, joined = evidence["direct"], evidence["length"] > 0
    shared = {name: evidence[name] for name in _TERMS} | {"pivot_spelling": evidence["pivot_spelling"]}
    shared["constant"] = np.ones_like(direct)
    terms = {f"direct {name}": direct * values for name, values in shared.items()}
    terms |= {f"other {name}": (1 - direct) * values for name, values in shared.items()}
    terms |= {"dice": evidence["dice"], "pivot": evidence["pivots"] > 0, "path": joined * (1 - direct)}
    terms["bridge"] = np.sqrt(evidence["bridge"]) * (1 - direct)
    return terms | {"agreement": evidence["agreeing"] > 1, "disagreement": evidence["disagreeing"] > 0}


def prior_confidences(evidence: Evidence) -> np.ndarray:
    weights = _weights()
    return expit(sum(weights[name] * values for name, values in _terms(evidence).items()))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())["weights"]
    return weights


def fit_prior(graph: Graph, unused: Collection[tuple[str, str]]) -> str:
    """The text of prior.json. The `unused` dictionaries play no part, so that they can be reported on."""
    from sklearn.linear_model import LogisticRegression

    graph = graph.without((graph.language(a), graph.language(b)) for a, b in unused)
    example_sets = _chain_examples(graph)
    terms = [_terms(examples.evidence) for examples in example_sets]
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
