"""Reading a recipe's further sources."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from dialect_norm.core.corpus import Corpus, Origin, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats import ReadOptions, read_corpus
from dialect_norm.formats.dataset import is_dataset, read_manifest
from dialect_norm.formats.parsing.decoding import read_text, split_lines
from dialect_norm.review.confirmed import read_confirmed
from dialect_norm.text.words import split_words
from dialect_norm.training.preparation.mixture import TrainingSource
from dialect_norm.training.recipe import Recipe, SourceEntry

_SENTENCE_END = re.compile(r"(?<=[.!?])\s")


def read_sources(recipe: Recipe, options: ReadOptions, words: int) -> list[TrainingSource]:
    """The recipe's `sources`, and then its `standard_text`, of which an epoch shows up to so many words."""
    sources = [_read(entry, recipe, options) for entry in recipe.source_entries()]
    texts = [read_standard_text(Path(name), options.encoding) for name in recipe.standard_text]
    weight = min(1.0, words / max(1, sum(text.token_count for text in texts)))
    sources += [TrainingSource(text, weight) for text in texts]
    for source in sources:
        if not any(source.corpus.pairs()):
            raise DialectNormError(f"{source.corpus.origin.name}: no words with a standard form to train on.")
    return sources


def read_standard_text(path: Path, encoding: str | None) -> Corpus:
    """Plain text, as sentences whose words all stay as they are."""

    def utterances() -> Iterator[Utterance]:
        for line in split_lines(read_text(path, encoding)[0]):
            for sentence in _SENTENCE_END.split(line):
                if words := list(map(sys.intern, split_words(sentence, speaker=False))):
                    yield Utterance(words, words, verbatim=False)

    return Corpus(list(utterances()), Origin(path.name))


def _read(entry: SourceEntry, recipe: Recipe, options: ReadOptions) -> TrainingSource:
    if is_dataset(recipe.corpus) and entry.name in read_manifest(recipe.corpus):
        corpus = read_corpus(recipe.corpus, config=entry.name, split="train")
    else:
        # The speakers' table is the main corpus's.
        read = read_corpus if recipe.whole_layer else partial(read_confirmed, base=recipe.base)
        corpus = read(entry.name, replace(options, speakers=None), split="train")
    for table, layers in ((entry.spelling, ("dialect", "standard")), (entry.typed, ("dialect",))):
        respell = str.maketrans(
            {k.upper(): v.upper() for k, v in table.items() if len(k.upper()) == 1} | table
        )
        for utterance in corpus if table else ():
            for layer in layers:
                setattr(
                    utterance, layer, [word.translate(respell) for word in getattr(utterance, layer) or ()]
                )
    return TrainingSource(corpus, entry.weight, entry.foreign)
