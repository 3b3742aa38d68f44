"""Training the default model, from scratch or from a model that exists."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from itertools import islice
from random import Random

import numpy as np
import torch

from dialect_norm.alignment.characters.edit_distance import CharacterAligner
from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.ranking.lexicon import TrainingLexicon, numbers_of, vocabulary_language
from dialect_norm.models.ranking.ranker import WIDTH, Evidence, Ranker
from dialect_norm.models.tagger.featurizer import Featurizer
from dialect_norm.models.tagger.layers import PROFILE_SIZE, likeness
from dialect_norm.models.tagger.model import TaggerModel, pack, unpack
from dialect_norm.models.tagger.search import Prefixes
from dialect_norm.models.tagger.usage import Usage
from dialect_norm.training.preparation.description import describe_sources
from dialect_norm.training.preparation.examples import Example, Kind, Pair, folds_of
from dialect_norm.training.preparation.mixture import (
    TrainingSource,
    capital_shares,
    mixed_examples,
    mixed_folds,
    standard_counts,
    thinned,
    weighted_words,
)
from dialect_norm.training.preparation.profiles import variant_profiles
from dialect_norm.training.settings.csmt import CsmtSettings
from dialect_norm.training.settings.loop import RunSettings
from dialect_norm.training.settings.tagger import TaggerSettings
from dialect_norm.training.statistical.tables import count_speller, vocabulary_model
from dialect_norm.training.statistical.tuning import tune_spelling
from dialect_norm.training.tagger.adaptation import adapt
from dialect_norm.training.tagger.augmentation import as_typed, imitated, varied
from dialect_norm.training.tagger.batches import (
    RANKER_DECAY,
    RANKER_EPOCHS,
    RANKER_RATE,
    CharacterBatches,
    RankerBatches,
)
from dialect_norm.training.tagger.corrections import learn_corrections
from dialect_norm.training.tagger.stage import Trainer, count_said, said_by

SMALL_FOLD = 10_000  # words
MIXED_RANKER_WIDTH = 96
MANY_WORDS = 80_000  # the ranker's batches grow with so many held-out words
COPIED_SHARE = 0.2  # standard words that the tagger learns to copy, for each word pair of dialect
MOST_SHOWN = 2.0  # times that an epoch of the tagger shows a word pair, whatever its source's weight
WORDFREQ = {"name": "wordfreq 3 (Robyn Speer), word frequencies read at run time", "license": "CC BY-SA 4.0"}


def train_tagger(
    corpus: Corpus,
    settings: TaggerSettings | None = None,
    *,
    base: TaggerModel | None = None,
    language: str | None = None,
    sources: Sequence[TrainingSource] = (),
    weight: float = 1.0,
    corrected: bool = True,
    run: RunSettings | None = None,
) -> TaggerModel:
    """A model trained on the corpus, which gives it its labels and its conventions, and on any further sources.

    Unless `corrected`, the corpus is taken to have the same standard as the base's.
    """
    started = time.process_time()
    info = (base.info if base else ModelInfo("tagger")).after(corpus)
    info.language, info.cautious = language or info.language, True
    examples, info.labels = mixed_examples(corpus, sources, info, weight if sources else 1.0)
    if sum(not example.source for example in examples) < (1 if base else 2):
        raise DialectNormError(f"{corpus.origin.name}: too few utterances with a standard form to train on.")
    describe_sources(info, sources, examples)
    lexicon = base.featurizer.lexicon if base else TrainingLexicon()
    lexicon = replace(lexicon, language=vocabulary_language(language) if language else lexicon.language)
    hparams = (settings or TaggerSettings()).fitted(
        weighted_words(examples) if sources else corpus.token_count
    )
    mixed = base.featurizer.mixed if base else bool(sources)
    trainer = Trainer(hparams, len(info.labels.trained), run or RunSettings(), mixed)
    if base:
        start = replace(base.featurizer, lexicon=_with_text(lexicon, examples, mixed))
        # A ranker that knows no standard text can only learn it as dialect that stays.
        examples = examples if mixed else [replace(example, kind=Kind.DIALECT) for example in examples]
        model = TaggerModel(info, adapt(trainer, examples, start), base.ranker)
        # A reverse model's forms depend on the label, and so would any correction of them.
        if corrected and not info.reverse:
            model.corrections = learn_corrections(base, corpus, model.featurizer.lexicon)
            written = {answer.right for answer in model.corrections.answers if not corpus.verbatim}
            info.text_forms = {form: text for form, text in info.text_forms.items() if form not in written}
    else:
        model = TaggerModel(info, *_from_scratch(trainer, examples, lexicon))
    # The model in hand is the one that loading will give.
    model.networks.load_state_dict(unpack(pack(model.networks.state_dict())))
    info.training = {
        "settings": {name: value for name, value in asdict(hparams).items() if mixed or name != "imitation"},
        "parameters": sum(parameter.numel() for parameter in model.networks.parameters()),
        "cpu_minutes": (time.process_time() - started + trainer.earlier_seconds) / 60,
        "resources": [WORDFREQ] if lexicon.language or mixed else [],
    }
    return model


def _from_scratch(
    trainer: Trainer, examples: list[Example], empty: TrainingLexicon
) -> tuple[Featurizer, Ranker]:
    hparams = trainer.hparams
    rounds: list[tuple[Featurizer, list[Example]]] = []
    folds = (mixed_folds if trainer.mixed else folds_of)(examples, hparams.folds, hparams.seed)
    for kept, held in islice(folds, hparams.rounds):
        rounds.append((_stage(trainer, f"round {len(rounds) + 1} of {hparams.rounds}", kept, empty), held))
    last = _stage(trainer, "last stage", examples, empty, start=rounds[-1][0])
    if hparams.speller:
        _add_spellers([(f, [e for e in held if e.kind is Kind.DIALECT]) for f, held in rounds], last)
    if trainer.mixed:
        rounds = [(featurizer, as_typed(held, hparams.seed)) for featurizer, held in rounds]

    batches = RankerBatches.of([part for featurizer, held in rounds for part in _extract(featurizer, held)])
    batches.size *= 1 + len(batches.sizes) // MANY_WORDS * trainer.mixed
    ranker = batches.new_ranker(last.prior, hparams.seed, MIXED_RANKER_WIDTH if trainer.mixed else WIDTH)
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
    dialect = [example for example in examples if example.kind is Kind.DIALECT]
    lexicon = empty.extended(pair for example in dialect for pair in example.pairs())
    lexicon = _with_text(lexicon, examples, trainer.mixed)
    said = count_said(dialect)
    profiles = start.usage.profiles if start else variant_profiles(dialect, trainer.labels, PROFILE_SIZE)
    usage = Usage.count(lexicon, profiles, said)
    shown = hparams.context_epochs * max(1.0, hparams.imitation)
    text = thinned([example for example in examples if example.kind is not Kind.DIALECT], shown, hparams.seed)
    unchanged = _sounding_like(text, usage)

    speakers = said_by(said)
    speakers |= _copied_words(unchanged, lexicon, int(COPIED_SHARE * len(speakers)), hparams.seed)
    pairs = list(speakers)
    pieces = dict(zip(pairs, CharacterAligner.fit(pairs).pieces(pairs), strict=True))
    tagger = trainer.grown_tagger(pieces, start.tagger if start else None)
    # The last stage of a mixture adds no features, so that `traits` bounds the model's size.
    counted = [] if start and trainer.mixed else [*dialect, *thinned(unchanged, 1, hparams.seed)]
    context = trainer.grown_context(counted, start.context if start else None)
    tagger.dialects.profiles, context.dialects.profiles = torch.tensor(profiles), torch.tensor(profiles)

    weights = {example.dialect: example.weight for example in dialect}
    repeats = [min(MOST_SHOWN, max(weights.get(row, 1.0) for row in speakers[pair])) for pair in pairs]
    characters = CharacterBatches(tagger, pairs, pieces, speakers, hparams.batch, repeats)
    trainer.fit(tagger, characters, f"{name}, tagger", hparams.tagger_epochs, hparams.learning_rate)

    lines = [*dialect, *unchanged]
    if trainer.mixed:
        seed = hparams.seed + bool(start)
        lines += imitated(lines[:], hparams.imitation, seed) if hparams.imitation else ()
        lines += varied(lines[:], seed)
    utterances = trainer.context_batches(context, lines, lexicon, tagger)
    trainer.fit(context, utterances, f"{name}, context", hparams.context_epochs, hparams.learning_rate)
    tagger.prefixes = Prefixes.of([*lexicon.forms, *lexicon.vocabulary])
    return Featurizer(lexicon, usage, tagger, context, mixed=trainer.mixed)


def _with_text(lexicon: TrainingLexicon, examples: list[Example], mixed: bool) -> TrainingLexicon:
    """The lexicon with the words of the standard text, and with the capitals of the forms that are new to it."""
    text = dict(Counter(lexicon.text) + standard_counts(examples))
    return replace(lexicon, text=text, capitals=capital_shares(examples) | lexicon.capitals if mixed else {})


def _sounding_like(examples: list[Example], usage: Usage) -> list[Example]:
    """Text that has no label, with one that the model would take it for."""
    labelled = []
    for start in range(0, len(examples), 5000):
        part = examples[start : start + 5000]
        words = numbers_of((word for example in part for word in example.words), usage.lexicon.words)
        members = usage.recognize(words, np.array([len(e.words) for e in part]), [()] * len(part)).members
        rows = members[np.arange(len(part)), np.arange(len(part)) % members.shape[1]].tolist()
        labelled += [replace(example, dialect=row) for example, row in zip(part, rows, strict=True)]
    return labelled


def _copied_words(
    unchanged: list[Example], lexicon: TrainingLexicon, most: int, seed: int
) -> dict[Pair, list[int]]:
    """Some words of the standard text that no dialect text has, for the tagger to copy."""
    rows = {word: e.dialect for e in unchanged for word in e.words if word not in lexicon.pairs}
    return {(word, word): [rows[word]] for word in Random(seed).sample(list(rows), min(most, len(rows)))}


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
        evidence = featurizer.extract([e.words for e in part], dialects, [e.capitals for e in part])
        extracted.append((evidence, [form for example in part for form in example.forms]))
    return extracted
