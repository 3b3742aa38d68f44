"""Scores of the parts of a corpus."""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass

import numpy as np

from dialect_norm.core.corpus import Corpus
from dialect_norm.metrics import bootstrap
from dialect_norm.metrics.accuracy import Accuracy
from dialect_norm.metrics.answers import Answers
from dialect_norm.metrics.base import Interval, Metric
from dialect_norm.metrics.error_reduction import ErrorReduction
from dialect_norm.text.ordering import natural_key

FIELDS = {"area": "dialect_area", "location": "location", "speaker": "speaker"}
UNKNOWN = "(unknown)"

Statistics = Mapping[Metric, np.ndarray]


@dataclass(frozen=True)
class Part:
    """The scores of some of the words, and the interval of their accuracy."""

    words: int
    scores: dict[str, float | None]
    interval: Interval | None

    @classmethod
    def of(cls, statistics: Statistics, resamples: int) -> "Part":
        scores = {metric.key: metric.value(counts) for metric, counts in statistics.items()}
        accuracy, counts = next(item for item in statistics.items() if isinstance(item[0], Accuracy))
        (totals,) = bootstrap.resample([counts], resamples)
        return cls(int(counts.sum()), scores, bootstrap.interval(accuracy.from_totals(totals)))


def by_label(corpus: Corpus, statistics: Statistics, resamples: int) -> dict[str, dict[str, Part]]:
    """For each kind of label that the corpus has, the scores of each label's utterances."""
    breakdown = {}
    for kind, field in FIELDS.items():
        groups = defaultdict(list)
        for number, utterance in enumerate(corpus):
            groups[getattr(utterance, field) or UNKNOWN].append(number)
        if groups.keys() - {UNKNOWN}:
            breakdown[kind] = {
                label: Part.of({metric: s[groups[label]] for metric, s in statistics.items()}, resamples)
                for label in sorted(groups, key=lambda label: (label == UNKNOWN, natural_key(label)))
            }
    return breakdown


def by_vocabulary(answers: Answers, known: Container[str], resamples: int) -> dict[str, Part]:
    """The word scores of the tokens that training has, and of the others."""
    seen = np.array([token in known for token in answers.sources.tokens], bool)
    parts = {}
    for name, chosen in ("seen", seen), ("unseen", ~seen):
        metrics = (Accuracy(), ErrorReduction())
        statistics: Statistics = {metric: metric.statistics(answers, chosen) for metric in metrics}
        parts[name] = Part.of(statistics, resamples)
    return parts
