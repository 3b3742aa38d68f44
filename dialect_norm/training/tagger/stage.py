"""The steps that training from scratch and adapting share: growing the networks, and fitting them."""

import time
from collections import Counter
from dataclasses import dataclass

import torch

from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.tagger.characters import CharacterTagger
from dialect_norm.models.tagger.context import ContextNetwork
from dialect_norm.training.loop.fitting import Batches, fit
from dialect_norm.training.preparation.examples import Example, Kind, Pair
from dialect_norm.training.settings.loop import LoopSettings, RunSettings
from dialect_norm.training.settings.tagger import Hyperparameters
from dialect_norm.training.tagger.batches import ContextBatches, common_features

REWRITES = 350


def count_said(examples: list[Example]) -> Counter[tuple[str, str, int]]:
    """How often each word pair of dialect occurs under each label's row."""
    return Counter((*pair, e.dialect) for e in examples if e.kind is Kind.DIALECT for pair in e.pairs())


def said_by(said: Counter[tuple[str, str, int]]) -> dict[Pair, list[int]]:
    """Each distinct word pair of `count_said`, with the labels' rows that it occurs under."""
    rows: dict[Pair, list[int]] = {}
    for word, form, row in said:
        rows.setdefault((word, form), []).append(row)
    return rows


@dataclass
class Trainer:
    """One run's settings. `labels` is the number of trained labels."""

    hparams: Hyperparameters
    labels: int
    run: RunSettings
    mixed: bool = False  # whether the model is one of several sources
    earlier_seconds: float = 0.0  # spent before the run was resumed

    def grown_tagger(self, pieces: dict[Pair, list[str]], old: CharacterTagger | None) -> CharacterTagger:
        letters = sorted({character for word, _ in pieces for character in word})
        counts = Counter(
            piece
            for (word, _), row in pieces.items()
            for c, piece in zip(["", *word], row, strict=True)
            if piece != c
        )
        common = [piece for piece, count in counts.most_common(REWRITES) if count > 1]
        tagger = CharacterTagger(
            "".join(dict.fromkeys([*(old.characters if old else ""), *letters])),
            list(dict.fromkeys([*(old.rewrites if old else []), *common])),
            self.labels,
            *((old.width, len(old.grams)) if old else (self.hparams.tagger_width, self.hparams.grams)),
        )
        if old:
            torch.nn.init.constant_(tagger.output.bias, -5.0)  # a new rewrite starts out unlikely
            _copy_into(tagger, old)
        tagger.dropout = self.hparams.dropout
        return tagger

    def grown_context(self, examples: list[Example], old: ContextNetwork | None) -> ContextNetwork:
        features = list(
            dict.fromkeys([*(old.features if old else []), *common_features(examples, self.hparams.traits)])
        )
        shape = (old.size, old.width) if old else (self.hparams.trait_size, self.hparams.context_width)
        context = ContextNetwork(features, self.labels, *shape)
        if old:
            torch.nn.init.zeros_(context.embedding)  # a new feature changes nothing until it is trained
            _copy_into(context, old)
        context.dropout, context.agreement = self.hparams.dropout, self.hparams.agreement
        return context

    def context_batches(
        self,
        context: ContextNetwork,
        examples: list[Example],
        lexicon: TrainingLexicon,
        tagger: CharacterTagger,
    ) -> ContextBatches:
        # A small corpus is cut finer, or its epochs would have too few steps.
        size = min(self.hparams.batch, 32 + sum(len(example.words) for example in examples) // 50)
        return ContextBatches(context, examples, lexicon, tagger, size, self.mixed)

    def fit(
        self,
        network: torch.nn.Module,
        batches: Batches,
        name: str,
        epochs: float,
        rate: float,
        decay: float = 0.1,
    ) -> None:
        started = time.process_time()
        settings = LoopSettings(epochs, rate, decay, seed=self.hparams.seed)
        history = fit(network, batches, settings, name, run=self.run, identity=self.hparams.identity)
        self.earlier_seconds += max(0.0, history.cpu_seconds - (time.process_time() - started))


def _copy_into(network: torch.nn.Module, old: torch.nn.Module) -> None:
    """Give a network the weights of its smaller self. Its tables have grown at their ends."""
    weights = network.state_dict()
    for name, weight in old.state_dict().items():
        weights[name][: len(weight)] = weight
