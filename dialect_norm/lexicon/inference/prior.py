"""The ranker for a graph that cannot teach one: a logistic regression fitted on chains of Apertium dictionaries."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from dialect_norm.lexicon.inference.evidence import Evidence

WEIGHTS = Path(__file__).with_name("prior.json")
THRESHOLD = 0.4
# Only shares and similarities, which mean the same in a graph of any size.
_TERMS = ("spelling", "spelling_source_lead", "spelling_target_lead", "source_share", "target_share")


def prior_terms(evidence: Evidence) -> dict[str, np.ndarray]:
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
    return expit(sum(weights[name] * values for name, values in prior_terms(evidence).items()))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())["weights"]
    return weights
