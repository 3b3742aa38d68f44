"""Training the default model, from scratch or from a model that exists."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from itertools import islice

import numpy as np
import torch

from dialect_norm.alignment.characters.edit_distance import CharacterAligner
from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.ranking.lexicon import TrainingLexicon, vocabulary_language
from dialect_norm.models.ranking.ranker import Evidence, Ranker
from dialect_norm.models.tagger.featurizer import PRIOR, Featurizer
from dialect_norm.models.tagger.layers import PROFILE_SIZE, likeness
from dialect_norm.models.tagger.model import TaggerModel, pack, unpack
from dialect_norm.models.tagger.search import Prefixes
from dialect_norm.models.tagger.usage import Usage
from dialect_norm.training.preparation.examples import Example, examples_of, folds_of
from dialect_norm.training.settings.csmt import CsmtSettings
from dialect_norm.training.settings.loop import RunSettings
from dialect_norm.training.settings.tagger import TaggerSettings
from dialect_norm.training.statistical.tables import count_speller, vocabulary_model
from dialect_norm.training.statistical.tuning import tune_spelling
from dialect_norm.training.tagger.adaptation import adapt
from dialect_norm.training.tagger.batches import (
    RANKER_DECAY,
    RANKER_EPOCHS,
    RANKER_RATE,
    CharacterBatches,
    RankerBatches,
)
from dialect_norm.training.tagger.profiles import variant_profiles
from dialect_norm.training.tagger.stage import Trainer, count_said, said_by

SMALL_FOLD = 10_000  # words
WORDFREQ = {"name": "wordfreq 3 (Robyn Speer), word frequencies read at run time", "license": "CC BY-SA 4.0"}


def train_tagger(
    corpus: Corpus,
    settings: TaggerSettings | None = None,
    *,
    base: TaggerModel | None = None,
    language: str | None = None,
    standard_words: Counter[str] | None = None,
    run: RunSettings | None = None,
) -> TaggerModel:
    """A model trained on the corpus. `standard_words` are counts from text in the standard language."""
    started = time.process_time()
    info = (base.info if base else ModelInfo("tagger")).after(corpus)
    info.language = language or info.language
    examples = examples_of(corpus, info.labels)
    if len(examples) < (1 if base else 2):
        raise DialectNormError(f"{corpus.origin.name}: too few utterances with a standard form to train on.")
    lexicon = base.featurizer.lexicon if base else TrainingLexicon()
    lexicon = TrainingLexicon(
        lexicon.pairs,
        dict(Counter(lexicon.text) + (standard_words or Counter())),
        vocabulary_language(language) if language else lexicon.language,
    )
    hparams = (settings or TaggerSettings()).fitted(corpus.token_count)
    trainer = Trainer(hparams, len(info.labels.trained), run or RunSettings())
    if base:
        model = TaggerModel(
            info, adapt(trainer, examples, replace(base.featurizer, lexicon=lexicon)), base.ranker
        )
    else:
        model = TaggerModel(info, *_from_scratch(trainer, examples, lexicon))
    # The model in hand is the one that loading will give.
    model.networks.load_state_dict(unpack(pack(model.networks.state_dict())))
    info.training = {
        "settings": asdict(hparams),
        "parameters": sum(parameter.numel() for parameter in model.networks.parameters()),
        "cpu_minutes": (time.process_time() - started + trainer.earlier_seconds) / 60,
        "resources": [WORDFREQ] if lexicon.language else [],
    }
    return model


def _from_scratch(
    trainer: Trainer, examples: list[Example], empty: TrainingLexicon
) -> tuple[Featurizer, Ranker]:
    hparams = trainer.hparams
    rounds: list[tuple[Featurizer, list[Example]]] = []
    for kept, held in islice(folds_of(examples, hparams.folds, hparams.seed), hparams.rounds):
        rounds.append((_stage(trainer, f"round {len(rounds) + 1} of {hparams.rounds}", kept, empty), held))
    last = _stage(trainer, "last stage", examples, empty, start=rounds[-1][0])
    if hparams.speller:
        _add_spellers(rounds, last)

    batches = RankerBatches.of([part for featurizer, held in rounds for part in _extract(featurizer, held)])
    ranker = batches.new_ranker(PRIOR, hparams.seed)
    trainer.fit(ranker, batches, "ranker", RANKER_EPOCHS, RANKER_RATE, RANKER_DECAY)
    return last, ranker


def _stage(
    trainer: Trainer,
    name: str,
    examples: list[Example],
    empty: TrainingLexicon,
    start: Featurizer | None = None,
) -> Featurizer:
    """Count the examples, and train both networks on them, anew or going on from `start`."""
    hparams = trainer.hparams
    torch.manual_seed(hparams.seed)
    lexicon = empty.extended(pair for example in examples for pair in example.pairs())
    said = count_said(examples)
    speakers = said_by(said)
    pairs = list(speakers)
    pieces = dict(zip(pairs, CharacterAligner.fit(pairs).pieces(pairs), strict=True))
    tagger = trainer.grown_tagger(pieces, start.tagger if start else None)
    context = trainer.grown_context(examples, start.context if start else None)
    if start is None:
        profiles = torch.from_numpy(variant_profiles(examples, trainer.labels, PROFILE_SIZE))
        tagger.dialects.profiles, context.dialects.profiles = profiles, profiles.clone()

    characters = CharacterBatches(tagger, pairs, pieces, speakers, hparams.batch)
    trainer.fit(tagger, characters, f"{name}, tagger", hparams.tagger_epochs, hparams.learning_rate)
    utterances = trainer.context_batches(context, examples, lexicon, tagger)
    trainer.fit(context, utterances, f"{name}, context", hparams.context_epochs, hparams.learning_rate)
    tagger.prefixes = Prefixes.of([*lexicon.forms, *lexicon.vocabulary])
    usage = Usage.count(lexicon, context.dialects.profiles.numpy(), said)
    return Featurizer(lexicon, usage, tagger, context)


def _add_spellers(rounds: list[tuple[Featurizer, list[Example]]], last: Featurizer) -> None:
    """Give each featurizer a speller of its own lexicon, with weights that are tuned on the held-out folds."""
    everyone, vocabulary = [*(featurizer for featurizer, _ in rounds), last], vocabulary_model(last.lexicon)
    spellers = [count_speller(featurizer.lexicon, vocabulary, CsmtSettings()) for featurizer in everyone]
    weights = tune_spelling([(speller, held) for speller, (_, held) in zip(spellers, rounds, strict=False)])
    for featurizer, speller in zip(everyone, spellers, strict=True):
        featurizer.speller = replace(speller, weights=weights)


def _extract(featurizer: Featurizer, examples: Sequence[Example]) -> list[tuple[Evidence, list[str]]]:
    """The evidence for held-out examples, as they come in use: from a named, an unnamed or a new speaker."""
    profiles = featurizer.usage.profiles

    @cache
    def allowed(row: int, way: int) -> tuple[int, ...]:
        if not row or way > 2:
            return ()
        nearest = np.argsort(-likeness(profiles[[row]], profiles, 1)[0])[: 1 + len(profiles) // 100]
        strangers = set(range(len(profiles))) - {row, *(nearest.tolist() if way == 2 else ())} | {0}
        return tuple(strangers) if way else (row,)

    cases = [(example, allowed(example.dialect, n % 6)) for n, example in enumerate(examples)]
    if sum(len(example.words) for example in examples) < SMALL_FOLD:
        # A sixth of a small fold is too little to teach the ranker to trust a label.
        cases += [(example, (example.dialect,)) for example in examples if example.dialect]
    extracted = []
    for start in range(0, len(cases), 1000):
        part, dialects = zip(*cases[start : start + 1000], strict=True)
        evidence = featurizer.extract([example.words for example in part], dialects)
        extracted.append((evidence, [form for example in part for form in example.forms]))
    return extracted
