"""The default method: gradient-boosted trees that weigh each candidate's evidence.

A word may have any number of translations, so each candidate gets a probability of its own.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from dialect_norm.lexicon.dictionary import Entry
from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.inference import prior
from dialect_norm.lexicon.inference.candidates import Candidates
from dialect_norm.lexicon.inference.cognates import CognateFinder, Cognates, list_tag
from dialect_norm.lexicon.inference.evidence import gather, kinship
from dialect_norm.lexicon.inference.examples import ExampleSet, training_examples

FEWEST_EXAMPLES = 200  # right ones, and wrong ones
HELD_BACK = 8  # one word in so many chooses the threshold
# For calibrated probabilities the best threshold is half the best F1, which is far less noisy than the peak
# of a flat curve. On dictionaries that the trees have not seen, a little less does better.
THRESHOLD_SHARE = 0.45
UNRELATED = 0.6  # a lower kinship makes spelling poor evidence
PIVOT_VOTE = 0.75  # of the threshold
UNCHECKED = 0.6  # what is left of the confidence of a pair that a lone pivot language does not propose
ANSWERED = 0.6  # no cognate is sought for a word that has so likely a candidate
TREES, LEARNING_RATE = 75, 0.18
COGNATE_TARGETS = 4  # languages whose examples teach the cognate trees; each has a word list to load
BLOCK = 20_000  # words whose evidence is in memory at once


@dataclass
class TranslationRanker:
    """Without trees, it ranks by the prior and proposes no cognates."""

    trees: Any = None
    threshold: float = prior.THRESHOLD
    distances: frozenset[int] = frozenset()  # between the languages of its training examples
    finder: CognateFinder | None = None
    cognate_trees: Any = None

    @classmethod
    def train(cls, graph: Graph) -> "TranslationRanker":
        """One ranker serves all pairs of the graph."""
        example_sets = training_examples(graph)
        if not example_sets:
            return cls()
        features = np.vstack([examples.evidence.features for examples in example_sets])
        right = np.concatenate([examples.right for examples in example_sets])
        held, gold = _held_back(example_sets)
        trees = _fit(features[~held], right[~held])
        if trees is None:
            return cls()
        ranked = right[held][np.argsort(-_predict(trees, features[held]))]
        best_f1 = np.max(2 * np.cumsum(ranked) / (np.arange(len(ranked)) + 1 + gold))
        distances = frozenset(examples.distance for examples in example_sets if examples.right.any())
        ranker = cls(trees, round(THRESHOLD_SHARE * float(best_f1), 2), distances, CognateFinder(graph))
        ranker._learn_cognates(example_sets, graph.languages)
        return ranker

    def candidates(self, graph: Graph, sources: np.ndarray, source: int, target: int) -> Candidates:
        """`graph` has no dictionary between the two languages."""
        learned = graph.distances[source, target] in self.distances
        threshold = self.threshold if learned else prior.THRESHOLD
        # The prior knows nothing of these dictionaries, so it too gives way to a lone pivot language.
        alone = _rests_on_one_pivot(graph, source, target) or (
            not learned and _pivot_languages(graph, source, target) == 1
        )
        parts = []
        for start in range(0, max(1, len(sources)), BLOCK):
            evidence = gather(graph, sources[start : start + BLOCK], source, target)
            confidences = (
                _predict(self.trees, evidence.features) if learned else prior.prior_confidences(evidence)
            )
            if alone:
                backed = confidences + PIVOT_VOTE * threshold * (1 - confidences)
                confidences = np.where(evidence["direct"], backed, UNCHECKED * confidences)
            parts.append((evidence.sources, evidence.targets, confidences, evidence.via))
        words, translations, confidences, via = map(np.concatenate, zip(*parts, strict=True))
        return Candidates(words, translations, confidences, via, threshold)

    def cognates(
        self, graph: Graph, sources: np.ndarray, source: int, target: int, found: Candidates
    ) -> list[Entry]:
        """At most one entry for each of the words that `found` leaves without a good answer."""
        if self.cognate_trees is None or _rests_on_one_pivot(graph, source, target):
            return []
        new = self._cognates(graph, sources, target, found.sources, found.confidences)
        vocabulary = graph.vocabulary
        words, tags = vocabulary.words[new.sources], vocabulary.pos_of(new.sources)
        confidences = _predict(self.cognate_trees, new.features).round(4).tolist()
        evidence = [(f"spelling of {vocabulary.label(model)}",) for model in new.models]
        return list(map(Entry, words, new.words, tags, confidences, evidence))

    def _cognates(
        self, graph: Graph, sources: np.ndarray, target: int, owners: np.ndarray, confidences: np.ndarray
    ) -> Cognates:
        assert self.finder is not None
        best = np.zeros(len(sources))
        np.maximum.at(best, np.searchsorted(sources, owners), confidences)
        return self.finder.find(graph, sources[best < ANSWERED], best[best < ANSWERED], target)

    def _learn_cognates(self, example_sets: list[ExampleSet], languages: list[str]) -> None:
        targets = Counter(e.target for e in example_sets if list_tag(languages[e.target]))
        chosen = dict(targets.most_common(COGNATE_TARGETS))
        if not chosen:
            return
        features, right = [], []
        for examples in (examples for examples in example_sets if examples.target in chosen):
            scores = _predict(self.trees, examples.evidence.features)
            graph, words = examples.graph(), np.unique(examples.gold)
            new = self._cognates(graph, words, examples.target, examples.evidence.sources, scores)
            hidden = set(zip(examples.gold.tolist(), graph.vocabulary.words[examples.answers], strict=True))
            features.append(new.features)
            right += [pair in hidden for pair in zip(new.sources.tolist(), new.words, strict=True)]
        self.cognate_trees = _fit(np.vstack(features), np.array(right, bool))


def _rests_on_one_pivot(graph: Graph, source: int, target: int) -> bool:
    """With one pivot language and no help from spelling, nothing checks the pivot's word.

    The dictionaries that train the ranker then say little of this one, so it departs from plain pivoting,
    in either direction, only where it is sure.
    """
    return _pivot_languages(graph, source, target) <= 1 and kinship(graph, source, target) < UNRELATED


def _pivot_languages(graph: Graph, source: int, target: int) -> int:
    return int(np.count_nonzero(np.minimum(graph.sizes[source], graph.sizes[target])))


def _fit(features: np.ndarray, right: np.ndarray) -> Any:
    """None if there is too little to learn from."""
    if min(right.sum(), (~right).sum()) < FEWEST_EXAMPLES:
        return None

    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        learning_rate=LEARNING_RATE,
        max_iter=TREES,
        max_leaf_nodes=int(np.clip(len(right) // 1000, 4, 31)),
        min_samples_leaf=int(np.clip(len(right) // 1000, 20, 150)),
        max_features=0.2,
        l2_regularization=30,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(features, right)


def _predict(trees: Any, features: np.ndarray) -> np.ndarray:
    return trees.predict_proba(features)[:, 1] if len(features) else np.zeros(0)


def _held_back(example_sets: list[ExampleSet]) -> tuple[np.ndarray, int]:
    """Which rows are held back, and how many hidden entries their words have."""
    rows, gold = [], 0
    for examples in example_sets:
        words = np.unique(examples.gold)[::HELD_BACK]
        rows.append(np.isin(examples.evidence.sources, words))
        gold += int(np.isin(examples.gold, words).sum())
    return np.concatenate(rows), gold
