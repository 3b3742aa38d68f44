"""Training the statistical model: count, tune the weights, fit the ranker."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from random import Random

import numpy as np

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import progress
from dialect_norm.models.csmt.context import Trigrams, ending
from dialect_norm.models.csmt.model import NAMES, UNTUNED, CsmtModel, Decoder
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.labels import DialectLabels
from dialect_norm.models.ranking.lexicon import TrainingLexicon, vocabulary_language
from dialect_norm.models.ranking.pairs import PairTable
from dialect_norm.models.ranking.ranker import Ranker
from dialect_norm.training.loop.fitting import fit
from dialect_norm.training.preparation.examples import Example, examples_of, folds_of
from dialect_norm.training.settings.csmt import CsmtSettings
from dialect_norm.training.settings.loop import LoopSettings, RunSettings
from dialect_norm.training.statistical.tables import count_speller, vocabulary_model
from dialect_norm.training.statistical.tuning import Trial, extract_evidence, tune_context, tune_spelling
from dialect_norm.training.tagger.batches import RANKER_DECAY, RANKER_EPOCHS, RANKER_RATE, RankerBatches
from dialect_norm.training.tagger.train import WORDFREQ

RANKER_WORDS = 80_000  # held-out words that are enough for the ranker
TUNING_WORDS = 4_000  # with less dev than this, held-out folds make up the rest
# The ranker starts from the decoder's own choice.
PRIOR = [0.0] * len(NAMES) + [float(name == "choice") for name in NAMES]


def train_csmt(
    train: Corpus,
    dev: Corpus | None = None,
    settings: CsmtSettings | None = None,
    *,
    language: str | None = None,
    standard_words: Counter[str] | None = None,
    run: RunSettings | None = None,
) -> CsmtModel:
    """A model of `train`, with weights that are tuned on `dev`. `standard_words` are counts from standard text."""
    started, settings = time.process_time(), settings or CsmtSettings()
    info = ModelInfo("csmt", language).after(train)
    info.labels = DialectLabels()  # It reads every dialect alike, and so takes no label.
    examples = examples_of(train, info.labels)
    if len(examples) < 2:
        raise DialectNormError(f"{train.origin.name}: too few utterances with a standard form to train on.")
    empty = TrainingLexicon(
        PairTable.of({}), dict(standard_words or {}), vocabulary_language(language) if language else None
    )
    vocabulary = vocabulary_model(empty)

    def count(part: Sequence[Example]) -> Decoder:
        return _count_decoder(part, empty, vocabulary, settings)

    decoder = count(examples)
    held_out = _sample(examples_of(dev or Corpus([]), info.labels), settings.dev_words)
    tuning = [Trial(decoder, held_out)] if held_out else []
    lacking = min(TUNING_WORDS, settings.dev_words) - _words(held_out) if settings.tune else 0
    folds = _folds(examples, settings, RANKER_WORDS if settings.rerank else lacking)
    trials = [Trial(count(kept), held) for kept, held in progress(folds, "Counting the folds", "folds")]
    for trial in trials:
        if lacking > 0:
            tuning.append(Trial(trial.decoder, _sample(trial.examples, lacking)))
            lacking -= _words(tuning[-1].examples)

    spelling, context = decoder.speller.weights, decoder.weights
    if settings.tune:
        spelling = tune_spelling([(trial.decoder.speller, trial.examples) for trial in tuning])
        context = tune_context([trial.weighted(spelling, context) for trial in tuning])
    ranker = None
    if settings.rerank:
        ranker = _fit_ranker([trial.weighted(spelling, context) for trial in trials], settings.seed, run)
    info.training = {
        "settings": asdict(settings),
        "cpu_minutes": (time.process_time() - started) / 60,
        "resources": [WORDFREQ] if empty.language else [],
    }
    return CsmtModel(info, decoder.weighted(spelling, context), ranker)


def recounted(model: CsmtModel, corpus: Corpus, settings: CsmtSettings) -> CsmtModel:
    """The model's weights and ranker, with the tables of another corpus."""
    started, old = time.process_time(), model.decoder.speller
    info = replace(ModelInfo("csmt", model.info.language).after(corpus), labels=DialectLabels())
    decoder = _count_decoder(
        examples_of(corpus, info.labels),
        replace(old.lexicon, pairs=PairTable.of({})),
        old.models[2],
        settings,
    )
    info.training = {"cpu_minutes": (time.process_time() - started) / 60}
    return CsmtModel(info, decoder.weighted(old.weights, model.decoder.weights), model.ranker)


def _count_decoder(
    examples: Sequence[Example], empty: TrainingLexicon, vocabulary: np.ndarray, settings: CsmtSettings
) -> Decoder:
    lexicon = empty.extended(pair for example in examples for pair in example.pairs())
    sentences = [example.forms for example in examples]
    return Decoder(
        count_speller(lexicon, vocabulary, settings),
        Trigrams.fit(sentences),
        Trigrams.fit(sentences, ending),
        np.array([*UNTUNED.values()]),
    )


def _folds(
    examples: list[Example], settings: CsmtSettings, words: int
) -> list[tuple[list[Example], list[Example]]]:
    """Kept and held-out examples, for as many folds as it takes to hold out so many words."""
    folds = []
    for kept, held in folds_of(
        examples, max(settings.folds, _words(examples) // RANKER_WORDS), settings.seed
    ):
        if words <= 0:
            break
        folds.append((kept, held))
        words -= _words(held)
    return folds


def _fit_ranker(trials: Sequence[Trial], seed: int, run: RunSettings | None) -> Ranker:
    batches = RankerBatches.of(
        [part for trial in progress(trials, "Decoding", "folds") for part in extract_evidence(trial)]
    )
    ranker = batches.new_ranker(PRIOR, seed)
    fit(
        ranker,
        batches,
        LoopSettings(RANKER_EPOCHS, RANKER_RATE, RANKER_DECAY, seed=seed),
        "ranker",
        run=run,
    )
    return ranker


def _words(examples: Sequence[Example]) -> int:
    return sum(len(example.words) for example in examples)


def _sample(examples: list[Example], words: int) -> list[Example]:
    """Examples from all over, until they have so many words."""
    shuffled = Random(0).sample(examples, len(examples))
    return shuffled[: np.searchsorted(np.cumsum([len(example.words) for example in shuffled]), words) + 1]
