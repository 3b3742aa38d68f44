"""The default method: gradient-boosted trees that weigh each candidate's evidence.

A word may have any number of translations, so each candidate gets a probability of its own.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dialect_norm.lexicon import prior
from dialect_norm.lexicon.candidates import Candidates
from dialect_norm.lexicon.evidence import Evidence, gather, kinship
from dialect_norm.lexicon.graph import Graph
from dialect_norm.lexicon.lessons import Lesson, lessons

FEWEST_EXAMPLES = 200  # right ones, and wrong ones
HELD_BACK = 8  # one word in so many chooses the threshold
UNRELATED = 0.6  # a lower kinship makes spelling a poor witness
PIVOT_VOTE = 0.75  # of the threshold
BLOCK = 20_000  # words whose evidence is in memory at once


@dataclass
class Ranker:
    """Without trees, it ranks by the prior."""

    trees: Any = None
    threshold: float = prior.THRESHOLD
    distances: frozenset[int] = frozenset()  # between the languages of its lessons

    @classmethod
    def train(cls, graph: Graph) -> "Ranker":
        """One ranker serves all pairs of the graph."""
        taught = lessons(graph)
        right = np.concatenate([np.zeros(0, bool), *(lesson.right for lesson in taught)])
        if min(right.sum(), (~right).sum()) < FEWEST_EXAMPLES:
            return cls()

        from sklearn.ensemble import HistGradientBoostingClassifier

        features = np.vstack([lesson.evidence.features for lesson in taught])
        held, gold = _held_back(taught)
        trees = HistGradientBoostingClassifier(
            learning_rate=0.13,
            max_iter=100,
            max_leaf_nodes=int(np.clip(len(right) // 1000, 4, 31)),
            min_samples_leaf=40,
            l2_regularization=5,
            max_bins=63,
            early_stopping=False,
            random_state=0,
        ).fit(features[~held], right[~held])
        ranked = right[held][np.argsort(-trees.predict_proba(features[held])[:, 1])]
        best_f1 = np.max(2 * np.cumsum(ranked) / (np.arange(len(ranked)) + 1 + gold))
        # For calibrated probabilities the best threshold is half the best F1, which is far less noisy than
        # the peak of a flat curve (Lipton, Elkan and Narayanaswamy 2014).
        distances = frozenset(lesson.distance for lesson in taught if lesson.right.any())
        return cls(trees, round(float(best_f1) / 2, 2), distances)

    def candidates(self, graph: Graph, sources: np.ndarray, source: int, target: int) -> Candidates:
        """`graph` has no dictionary between the two languages."""
        learned = graph.distances[source, target] in self.distances
        threshold = self.threshold if learned else prior.THRESHOLD
        # With one pivot language and no help from spelling, nothing checks the pivot's word. The dictionaries
        # that taught the ranker then say little of this one, so it drops a pivot's pair only if it is sure.
        pivot_languages = np.count_nonzero(np.minimum(graph.sizes[source], graph.sizes[target]))
        alone = pivot_languages <= 1 and kinship(graph, source, target) < UNRELATED
        parts = []
        for start in range(0, max(1, len(sources)), BLOCK):
            evidence = gather(graph, sources[start : start + BLOCK], source, target)
            confidences = self._confidences(evidence) if learned else prior.prior_confidences(evidence)
            confidences += alone * PIVOT_VOTE * threshold * evidence["direct"] * (1 - confidences)
            parts.append((evidence.sources, evidence.targets, confidences, evidence.via))
        words, translations, confidences, via = map(np.concatenate, zip(*parts, strict=True))
        return Candidates(words, translations, confidences, via, threshold)

    def _confidences(self, evidence: Evidence) -> np.ndarray:
        return self.trees.predict_proba(evidence.features)[:, 1] if len(evidence.features) else np.zeros(0)


def _held_back(taught: list[Lesson]) -> tuple[np.ndarray, int]:
    """Which rows are held back, and how many hidden entries their words have."""
    rows, gold = [], 0
    for lesson in taught:
        words = np.unique(lesson.gold)[::HELD_BACK]
        rows.append(np.isin(lesson.evidence.sources, words))
        gold += int(np.isin(lesson.gold, words).sum())
    return np.concatenate(rows), gold
