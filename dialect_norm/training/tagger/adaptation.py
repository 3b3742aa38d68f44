"""Adapting the default model to new speakers, words and characters."""

from dataclasses import replace
from random import Random

import numpy as np
import torch

from dialect_norm.alignment.characters.edit_distance import CharacterAligner
from dialect_norm.models.ranking.lexicon import numbers_of
from dialect_norm.models.tagger.characters import CharacterTagger
from dialect_norm.models.tagger.context import ContextNetwork
from dialect_norm.models.tagger.featurizer import Featurizer
from dialect_norm.models.tagger.search import Prefixes
from dialect_norm.models.tagger.usage import Usage
from dialect_norm.training.loop.fitting import Batches
from dialect_norm.training.preparation.examples import Example
from dialect_norm.training.settings.csmt import CsmtSettings
from dialect_norm.training.statistical.tables import count_speller, vocabulary_model
from dialect_norm.training.tagger.batches import CharacterBatches
from dialect_norm.training.tagger.stage import Trainer, count_said, said_by

REPEATS = 4  # of each new word pair
REPLAYED = 3  # word pairs of the base model for each of those, so that the tagger forgets little
TAGGER_RATE, CONTEXT_RATE, LABEL_RATE = 0.1, 0.15, 4.0  # times the usual learning rate
CONTEXT_EPOCHS = 2
LABEL_EPOCHS = 3
SAMPLED = 1000  # utterances that place a new label


def adapt(trainer: Trainer, examples: list[Example], base: Featurizer) -> Featurizer:
    """A new featurizer that has also learned the examples. The base stays as it is."""
    hparams = trainer.hparams
    torch.manual_seed(hparams.seed)
    said = count_said(examples)
    lexicon = base.lexicon.extended((word, form) for word, form, _ in said.elements())
    new = said_by(said)
    old = list(base.lexicon.all_pairs())
    replayed = Random(hparams.seed).choices(old, k=min(REPLAYED * REPEATS * len(new), 2 * len(old)))
    pairs = list(dict.fromkeys([*new, *replayed]))
    # Costs from all the pairs, so that a word is labelled as it was when the base was trained.
    pieces = dict(zip(pairs, CharacterAligner.fit([*old, *new]).pieces(pairs), strict=True))
    labelled = any(example.dialect for example in examples)
    profiles = _grown_profiles(base.usage, examples, trainer.labels)

    tagger = trainer.grown_tagger(pieces, base.tagger)
    tagger.dialects.profiles = torch.tensor(profiles)
    if labelled:
        _fit_labels(trainer, tagger, CharacterBatches(tagger, [*new], pieces, new, hparams.batch), "tagger")
    mixed = CharacterBatches(tagger, [*new] * REPEATS + replayed, pieces, new, hparams.batch)
    trainer.fit(tagger, mixed, "adapting, tagger", 1, hparams.learning_rate * TAGGER_RATE, decay=0)

    context = trainer.grown_context(examples, base.context)
    context.dialects.profiles = torch.tensor(profiles)
    utterances = trainer.context_batches(context, examples, lexicon, tagger)
    if labelled:
        _fit_labels(trainer, context, utterances, "context")
    trainer.fit(
        context,
        utterances,
        "adapting, context",
        CONTEXT_EPOCHS,
        hparams.learning_rate * CONTEXT_RATE,
        decay=0,
    )

    tagger.prefixes = Prefixes.of([*lexicon.forms, *lexicon.vocabulary])
    usage = Usage.count(lexicon, profiles, base.usage.said() + said)
    adapted = Featurizer(lexicon, usage, tagger, context, mixed=base.mixed)
    if base.speller:
        counted = count_speller(lexicon, vocabulary_model(lexicon), CsmtSettings())
        adapted.speller = replace(counted, weights=base.speller.weights)
    return adapted


def _grown_profiles(usage: Usage, examples: list[Example], labels: int) -> np.ndarray:
    """The base's profiles, and for each new label the mean of those that its utterances sound like."""
    profiles = np.pad(usage.profiles, ((0, labels + 1 - len(usage.profiles)), (0, 0)))
    for row in range(len(usage.profiles), labels + 1):
        if own := [example.words for example in examples if example.dialect == row][:SAMPLED]:
            words = numbers_of((word for words in own for word in words), usage.lexicon.words)
            lengths = np.array([len(words) for words in own])
            members = usage.recognize(words, lengths, [()] * len(own)).members
            profiles[row] = np.average(usage.profiles[members].mean(1), 0, lengths)
    return profiles


def _fit_labels(
    trainer: Trainer, network: CharacterTagger | ContextNetwork, batches: Batches, name: str
) -> None:
    """Place the labels' vectors first, and alone: they have far to go, at a rate that would wreck the rest."""
    network.requires_grad_(False)
    network.dialects.learned.requires_grad_(True)
    rate = trainer.hparams.learning_rate * LABEL_RATE
    trainer.fit(network, batches, f"adapting, {name} labels", LABEL_EPOCHS, rate, decay=0)
    network.requires_grad_(True)
