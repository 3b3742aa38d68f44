"""Fit the ranker for graphs that cannot teach one, and write it into the package.

python training/lexicon/prior.py
"""

from dialect_norm.lexicon.experiments.apertium import TEST_PAIRS, apertium_files
from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.inference.prior import WEIGHTS, fit_prior

if __name__ == "__main__":
    WEIGHTS.write_text(fit_prior(Graph.read(apertium_files()), unused=TEST_PAIRS), encoding="utf-8")
