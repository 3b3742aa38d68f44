"""What a system makes of a corpus: a model's output, a file's, or a baseline's."""

from collections.abc import Sequence
from dataclasses import dataclass

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.folding import tidy
from dialect_norm.core.pair_counts import count_pairs
from dialect_norm.core.progress import progress
from dialect_norm.metrics.answers import Text
from dialect_norm.normalizer import Normalizer


@dataclass
class Predictions:
    """For each utterance, a form for each token, or a sentence, which is aligned to the tokens."""

    name: str
    forms: Sequence[Text]
    confidences: Sequence[Sequence[float]] | None = None
    labels: bool = False  # whether the system was told the dialect


def predict(normalizer: Normalizer, corpus: Corpus, *, labels: bool = False) -> Predictions:
    """Run a model. With `labels`, each utterance gets the finest of its labels that the model knows."""
    dialects = [normalizer.info.labels.closest(utterance) if labels else None for utterance in corpus]
    words = (utterance.in_context()[0] for utterance in corpus)
    results = normalizer.stream_tokens(words, dialects, as_corpus=corpus.verbatim)
    forms, confidences = [], []
    for line, utterance in zip(
        progress(results, "Normalizing", "utterances", len(corpus)), corpus, strict=True
    ):
        tokens = line[utterance.in_context()[1]]
        forms.append([token.standard for token in tokens])
        confidences.append([token.confidence for token in tokens])
    return Predictions(normalizer.name, forms, confidences, labels=any(dialects))


def leave_as_is(corpus: Corpus) -> Predictions:
    """The baseline that changes nothing."""
    return Predictions("leave as is", [utterance.dialect for utterance in corpus])


def replacements(train: Corpus) -> dict[str, str]:
    """Each dialect token's most frequent form. Capitals count, as they do in the benchmark's baseline."""
    counts = count_pairs(train.pairs())
    if any(word != tidy(word) for word in counts):
        counts = count_pairs((tidy(word), tidy(form)) for word, form in train.pairs())
    return {word: next(iter(forms)) for word, forms in counts.items()}


def most_frequent(corpus: Corpus, table: dict[str, str]) -> Predictions:
    """The baseline that gives a token its form from `replacements`, and leaves an unseen one as it is."""
    forms = [[table.get(tidy(word), word) for word in utterance.dialect] for utterance in corpus]
    return Predictions("most frequent", forms)
