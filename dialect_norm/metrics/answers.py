"""A system's answers beside the right ones, in the shapes that the metrics read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from dialect_norm.alignment.words import align_words, is_by_character, join_forms, split_pieces
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import tidy
from dialect_norm.metrics.ngrams import count_ngrams

# An utterance as a sentence, or as one string for each dialect token.
Text = str | Sequence[str]


class Layer:
    """A form for each dialect token of each utterance."""

    def __init__(self, forms: Sequence[Sequence[str]], by_character: Sequence[bool]) -> None:
        tidied = {form: tidy(form) for form in set(chain.from_iterable(forms))}
        self.forms = [[tidied[form] for form in utterance] for utterance in forms]
        self.by_character = by_character

    @cached_property
    def tokens(self) -> np.ndarray:
        """All forms in one row."""
        return np.array(list(chain.from_iterable(self.forms)), object)

    @cached_property
    def sentences(self) -> list[str]:
        utterances = zip(self.forms, self.by_character, strict=True)
        return [join_forms(forms) if close else " ".join(filter(None, forms)) for forms, close in utterances]

    @cached_property
    def words(self) -> list[list[str]]:
        """Each sentence's words. Where the dialect tokens are characters, so are these."""
        sentences = zip(self.sentences, self.by_character, strict=True)
        return [split_pieces(sentence) if close else sentence.split() for sentence, close in sentences]


@dataclass
class Answers:
    """Three layers of the same tokens."""

    sources: Layer
    references: Layer
    predictions: Layer

    @classmethod
    def of(
        cls, predictions: Sequence[Text], references: Sequence[Text], sources: Sequence[Text] | None
    ) -> "Answers":
        """Sentences are aligned to the tokens of the sources. With no sources, each is one token."""
        if any(isinstance(layer, str) for layer in (predictions, references, sources)):
            raise DialectNormError("a metric takes lists of utterances. Put a single sentence in a list.")
        if sources is None:
            predictions, references = (
                [[text if isinstance(text, str) else " ".join(text)] for text in layer]
                for layer in (predictions, references)
            )
            sources = [[""]] * len(references)
        tokens = [_split_source(source) if isinstance(source, str) else source for source in sources]
        by_character = list(map(is_by_character, tokens))
        gold = Layer(_per_token(references, tokens, "references"), by_character)
        return cls(Layer(tokens, by_character), gold, gold).of_system(predictions)

    def of_system(self, predictions: Sequence[Text]) -> "Answers":
        """Another system's answers to the same tokens."""
        gold = self.references
        if len(predictions) == len(gold.forms):
            # A right sentence has every word right, wherever the aligner would have cut it.
            predictions = [
                forms if isinstance(text, str) and tidy(text) == sentence else text
                for text, forms, sentence in zip(predictions, gold.forms, gold.sentences, strict=True)
            ]
        forms = _per_token(predictions, self.sources.forms, "predictions")
        return Answers(self.sources, gold, Layer(forms, gold.by_character))

    @cached_property
    def correct(self) -> np.ndarray:
        """For each token, whether its prediction is right."""
        return self.predictions.tokens == self.references.tokens

    @cached_property
    def unchanged(self) -> np.ndarray:
        """For each token, whether leaving it as it is would be right."""
        return self.sources.tokens == self.references.tokens

    @cached_property
    def ngrams(self) -> np.ndarray:
        return count_ngrams(self.predictions.sentences, self.references.sentences)

    def per_utterance(self, *flags: np.ndarray) -> np.ndarray:
        """How many tokens of each utterance have each flag: (utterances, flags)."""
        lengths = list(map(len, self.sources.forms))
        owners = np.repeat(np.arange(len(lengths)), lengths)
        return np.column_stack([np.bincount(owners[flag], minlength=len(lengths)) for flag in flags])


def _split_source(sentence: str) -> list[str]:
    """Cut at spaces or, if there are none, between the characters of a script without spaces."""
    words = sentence.split()
    return split_pieces(sentence) if len(words) == 1 else words


def _per_token(texts: Sequence[Text], tokens: Sequence[Sequence[str]], kind: str) -> list[Sequence[str]]:
    if len(texts) != len(tokens):
        raise DialectNormError(
            f"there are {len(texts)} {kind} for {len(tokens)} utterances. Give one for each."
        )
    sentences = {number: text for number, text in enumerate(texts) if isinstance(text, str)}
    aligned = align_words([tokens[number] for number in sentences], list(sentences.values()))
    forms: list[Sequence[str]] = list(texts)
    for number, found in zip(sentences, aligned, strict=True):
        forms[number] = found
    for number, (given, wanted) in enumerate(zip(forms, tokens, strict=True), 1):
        if len(given) != len(wanted):
            raise DialectNormError(
                f"utterance {number}: has {len(wanted)} tokens, but {len(given)} {kind}. "
                "Give one for each token, or the whole sentence as a string."
            )
    return forms
