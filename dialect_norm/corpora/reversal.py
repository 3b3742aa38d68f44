"""A corpus turned round, for models that go from the standard language to dialect."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from dialect_norm.alignment.corpus_links import merged_pairs
from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.models.labels import labels_of


def word_pairs(dialect: str, standard: str) -> list[tuple[str, str]]:
    """A pair for each standard word. The first word of a contraction takes its whole dialect form."""
    forms, words = dialect.split(), standard.split()
    if len(forms) != len(words):
        forms = [dialect, *[""] * len(words)]
    return list(zip(forms, words, strict=False))


def reversed_corpus(corpus: Corpus) -> Corpus:
    """The standard words stand where a model reads, and their dialect forms where it writes."""

    def turned(utterance: Utterance) -> Utterance:
        pairs = [pair for merged in merged_pairs(utterance) for pair in word_pairs(*merged)]
        return replace(utterance, dialect=[word for _, word in pairs], standard=[form for form, _ in pairs])

    return corpus.with_utterances(utterance for utterance in map(turned, corpus) if utterance.dialect)


def label_points(corpus: Corpus) -> dict[str, list[float]]:
    """The latitude and longitude of each location's label, or of a speaker's where there is no location."""
    points = defaultdict(set)
    for utterance in corpus:
        labels = [label for label in labels_of(utterance) if label.startswith(("speaker:", "location:"))]
        if labels and utterance.latitude is not None and utterance.longitude is not None:
            points[labels[-1]].add((utterance.latitude, utterance.longitude))
    return {label: np.mean(sorted(own), axis=0).round(4).tolist() for label, own in sorted(points.items())}
