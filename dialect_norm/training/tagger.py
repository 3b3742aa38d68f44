"""Training the default model, from scratch or from a model that exists."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from random import Random

import torch

from dialect_norm.alignment.characters import CharacterAligner
from dialect_norm.corpus import Corpus
from dialect_norm.errors import DialectNormError
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.tagger.characters import CharacterTagger
from dialect_norm.models.tagger.context import ContextNetwork
from dialect_norm.models.tagger.evidence import FEATURES, PRIOR, Witnesses
from dialect_norm.models.tagger.layers import PROFILE_SIZE
from dialect_norm.models.tagger.lexicon import Lexicon, vocabulary_language
from dialect_norm.models.tagger.model import TaggerModel
from dialect_norm.models.tagger.ranker import Evidence, Ranker
from dialect_norm.models.tagger.storage import pack, unpack
from dialect_norm.training.csmt_settings import CsmtSettings
from dialect_norm.training.csmt_tables import count_speller, vocabulary_model
from dialect_norm.training.csmt_tuning import tune_spelling
from dialect_norm.training.examples import Example, Pair, examples_of
from dialect_norm.training.loop import Batches, fit
from dialect_norm.training.profiles import variant_profiles
from dialect_norm.training.settings import LoopSettings, RunSettings
from dialect_norm.training.tagger_batches import (
    CharacterBatches,
    ContextBatches,
    RankerBatches,
    common_traits,
)
from dialect_norm.training.tagger_settings import Effort, TaggerSettings

REWRITES = 500
REPLAYED = 4  # word pairs of the base model for each new one, so that adapting forgets little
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
    lexicon = base.witnesses.lexicon if base else Lexicon()
    lexicon = Lexicon(
        lexicon.pairs,
        dict(Counter(lexicon.text) + (standard_words or Counter())),
        vocabulary_language(language) if language else lexicon.language,
    )
    effort = (settings or TaggerSettings()).fitted(corpus.token_count)
    trainer = _Trainer(effort, len(info.labels.trained), run or RunSettings())
    if base:
        model = TaggerModel(
            info, trainer.adapt(examples, replace(base.witnesses, lexicon=lexicon)), base.ranker
        )
    else:
        model = TaggerModel(info, *trainer.from_scratch(examples, lexicon))
    # The model in hand is the one that loading will give.
    model.networks.load_state_dict(unpack(pack(model.networks.state_dict())))
    info.training = {
        "settings": asdict(effort),
        "parameters": sum(parameter.numel() for parameter in model.networks.parameters()),
        "cpu_minutes": (time.process_time() - started + trainer.earlier_seconds) / 60,
        "resources": [WORDFREQ] if lexicon.language else [],
    }
    return model


@dataclass
class _Trainer:
    effort: Effort
    labels: int
    run: RunSettings
    earlier_seconds: float = 0.0  # spent before the run was resumed

    def from_scratch(self, examples: list[Example], empty: Lexicon) -> tuple[Witnesses, Ranker]:
        examples = Random(self.effort.seed).sample(examples, len(examples))
        folds, rounds = self.effort.folds, []
        for number in range(min(self.effort.rounds, len(examples))):
            kept = [example for n, example in enumerate(examples) if n % folds != number]
            witnesses = self.stage(f"round {number + 1} of {self.effort.rounds}", kept, empty, None)
            rounds.append((witnesses, examples[number::folds]))
        last = self.stage("last stage", examples, empty, witnesses)
        if self.effort.speller:
            _add_spellers(rounds, last)
        return last, self.ranker(RankerBatches.of([part for round_ in rounds for part in _hear(*round_)]))

    def adapt(self, examples: list[Example], base: Witnesses) -> Witnesses:
        adapted = self.stage("adapting", examples, base.lexicon, base, gentle=True)
        if base.speller:
            counted = count_speller(adapted.lexicon, vocabulary_model(adapted.lexicon), CsmtSettings())
            adapted.speller = replace(counted, weights=base.speller.weights)
        return adapted

    def stage(
        self,
        name: str,
        examples: list[Example],
        before: Lexicon,
        start: Witnesses | None,
        gentle: bool = False,
    ) -> Witnesses:
        """Count the examples into the lexicon, and train both networks on them, going on from `start`."""
        effort = self.effort
        torch.manual_seed(effort.seed)
        lexicon = before.extended(pair for example in examples for pair in example.pairs())
        speakers: dict[Pair, dict[int, None]] = defaultdict(dict)
        for example in examples:
            for pair in example.pairs():
                speakers[pair][example.dialect] = None
        old = [(word, form) for word, forms in before.pairs.items() for form in forms]
        pairs = list(
            dict.fromkeys(
                [*speakers, *Random(effort.seed).sample(old, min(len(old), REPLAYED * len(speakers)))]
            )
        )
        pieces = dict(zip(pairs, CharacterAligner.fit(pairs).pieces(pairs), strict=True))
        rate = effort.learning_rate * (GENTLE if gentle else 1)

        tagger = self.grown_tagger(pieces, start.tagger if start else None)
        context = self.grown_context(examples, start.context if start else None)
        if start is None:
            profiles = torch.from_numpy(variant_profiles(examples, self.labels, PROFILE_SIZE))
            tagger.dialects.profiles, context.dialects.profiles = profiles, profiles.clone()

        characters = CharacterBatches(
            tagger, pieces, {p: list(rows) for p, rows in speakers.items()}, effort.batch
        )
        self.fit(tagger, characters, effort.tagger_epochs, rate, f"{name}, tagger")

        # A small corpus is cut finer, or its epochs would have too few steps.
        batch = min(effort.batch, 32 + sum(len(example.words) for example in examples) // 50)
        utterances = ContextBatches(context, examples, lexicon, tagger, batch)
        self.fit(context, utterances, effort.context_epochs, rate, f"{name}, context")
        return Witnesses(lexicon, tagger, context)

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
            old.width if old else self.effort.tagger_width,
        )
        if old:
            torch.nn.init.constant_(tagger.output.bias, -5.0)  # a new rewrite starts out unlikely
            _copy_into(tagger, old)
        tagger.dropout = self.effort.dropout
        return tagger

    def grown_context(self, examples: list[Example], old: ContextNetwork | None) -> ContextNetwork:
        traits = list(
            dict.fromkeys([*(old.traits if old else []), *common_traits(examples, self.effort.traits)])
        )
        shape = (old.size, old.width) if old else (self.effort.trait_size, self.effort.context_width)
        context = ContextNetwork(traits, self.labels, *shape)
        if old:
            torch.nn.init.zeros_(context.embedding)  # a new trait changes nothing until it is trained
            _copy_into(context, old)
        context.dropout = self.effort.dropout
        return context

    def ranker(self, batches: RankerBatches) -> Ranker:
        torch.manual_seed(self.effort.seed)
        ranker = Ranker(FEATURES)
        ranker.start_from(torch.from_numpy(batches.features), torch.tensor(PRIOR))
        self.fit(ranker, batches, 8, 0.005, "ranker")
        return ranker

    def fit(self, network: torch.nn.Module, batches: Batches, epochs: float, rate: float, name: str) -> None:
        started = time.process_time()
        settings = LoopSettings(epochs, rate, weight_decay=0.1, seed=self.effort.seed)
        history = fit(network, batches, settings, name, run=self.run, identity=repr(self.effort))
        self.earlier_seconds += max(0.0, history.cpu_seconds - (time.process_time() - started))


GENTLE = 0.1


def _copy_into(network: torch.nn.Module, old: torch.nn.Module) -> None:
    """Give a network the weights of its smaller self. Its tables have grown at their ends."""
    weights = network.state_dict()
    for name, weight in old.state_dict().items():
        weights[name][: len(weight)] = weight


def _add_spellers(rounds: list[tuple[Witnesses, list[Example]]], last: Witnesses) -> None:
    """Give all the witnesses a speller of their own lexicon, with weights that are tuned on the held-out folds."""
    everyone, vocabulary = [*(witnesses for witnesses, _ in rounds), last], vocabulary_model(last.lexicon)
    spellers = [count_speller(witnesses.lexicon, vocabulary, CsmtSettings()) for witnesses in everyone]
    weights = tune_spelling([(speller, held) for speller, (_, held) in zip(spellers, rounds, strict=False)])
    for witnesses, speller in zip(everyone, spellers, strict=True):
        witnesses.speller = replace(speller, weights=weights)


def _hear(witnesses: Witnesses, examples: Sequence[Example]) -> list[tuple[Evidence, list[str]]]:
    """The evidence for held-out examples, every other one with its label."""
    heard = []
    for start in range(0, len(examples), 1000):
        part = examples[start : start + 1000]
        dialects = [(example.dialect,) if example.dialect and n % 2 else () for n, example in enumerate(part)]
        evidence = witnesses.hear([example.words for example in part], dialects)
        heard.append((evidence, [form for example in part for form in example.forms]))
    return heard
