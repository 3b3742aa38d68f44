"""Training a T5-family model: in full, with LoRA, or from scratch."""

import hashlib
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.labels import DialectLabels
from dialect_norm.models.seq2seq.model import Base, Seq2SeqModel, label_token, load_base
from dialect_norm.models.seq2seq.network import add_labels, new_byte_model, weights_digest
from dialect_norm.models.seq2seq.standalone.prompts import SYNTAX, Prompts
from dialect_norm.training.loop.fitting import History, fit
from dialect_norm.training.loop.machine import start_accelerator
from dialect_norm.training.preparation.description import describe_sources
from dialect_norm.training.preparation.examples import Example
from dialect_norm.training.preparation.mixture import TrainingSource, mixed_examples, thinned
from dialect_norm.training.seq2seq.batches import PromptBatches
from dialect_norm.training.settings.loop import RunSettings
from dialect_norm.training.settings.seq2seq import SHAPE, Seq2SeqSettings
from dialect_norm.training.tagger.augmentation import varied

APACHE_FAMILIES = ("google/byt5-", "google/mt5-", "google/flan-t5-", "google-t5/t5-")


class Loss(torch.nn.Module):
    """A transformers model as the training loop calls it."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, **batch: torch.Tensor) -> torch.Tensor:
        return self.network(**batch, use_cache=False).loss


def train_seq2seq(
    train: Corpus,
    dev: Corpus,
    settings: Seq2SeqSettings,
    *,
    base: str | None = None,
    language: str | None = None,
    sources: Sequence[TrainingSource] = (),
    weight: float = 1.0,
    run: RunSettings | None = None,
) -> Seq2SeqModel:
    """Train from `base`, a folder or Hub id, or else from scratch. `dev` only decides when to stop.

    `train` gives the model its labels, and has `weight` among any further sources.
    """
    started = time.process_time()
    if base is not None and Path(base).expanduser().is_dir():
        base = str(Path(base).expanduser().resolve())
    network, tokenizer, earlier = _starting_network(settings, base)
    digest = weights_digest(network) if base else ""
    before = earlier.info if earlier else ModelInfo("seq2seq")
    info = replace(before.after(train), language=language or before.language, training=before.training)
    examples, labels = _examples(train, sources, info, weight, settings)
    info.labels = labels if settings.labels else before.labels
    rows = add_labels(network, tokenizer, _label_tokens(info, train, before.labels))
    prompts = _prompts(tokenizer, settings, base, earlier)
    if settings.lora:
        model = Seq2SeqModel(_with_lora(network, rows, settings), prompts, info, Base(str(base), digest))
    else:
        model = Seq2SeqModel(network, prompts, info)
    batches = PromptBatches(examples, labels, model, settings)
    sample = _dev_sample(dev, settings.dev_words)
    loop = settings.loop(pretrained=base is not None)
    identity = hashlib.sha256(repr((replace(settings, merge=True), digest, sample)).encode()).hexdigest()
    prepared = time.process_time() - started
    history = fit(
        Loss(model.network), batches, loop, "seq2seq", _dev_score(model, sample), run=run, identity=identity
    )
    if settings.merge:
        model.merge()
    model.network.to(start_accelerator(run or RunSettings()).device)  # for the scoring that follows
    used = replace(settings, context=model.prompts.context, learning_rate=loop.learning_rate)
    model.info.training = _record(model, used, base, history, batches.too_long)
    model.info.training["cpu_minutes"] = (prepared + history.cpu_seconds) / 60
    return model


def _starting_network(settings: Seq2SeqSettings, base: str | None) -> tuple[Any, Any, Seq2SeqModel | None]:
    """The network and its tokenizer, and the whole base too if it is one of ours."""
    if settings.lora and base is None:
        raise DialectNormError("LoRA adapts a trained model, and there is none. Give one with `base=`.")
    torch.manual_seed(settings.seed)
    if base is not None:
        return load_base(base, settings.dropout)
    shape = {name: getattr(settings, name) for name in SHAPE}
    return *new_byte_model(**shape, dropout=settings.dropout), None


def _examples(
    train: Corpus,
    sources: Sequence[TrainingSource],
    info: ModelInfo,
    weight: float,
    settings: Seq2SeqSettings,
) -> tuple[list[Example], DialectLabels]:
    """The mixture that a tagger would get, with the labels that its rows count. `info` records the sources."""
    examples, labels = mixed_examples(train, sources, info, weight if sources else 1.0)
    describe_sources(info, sources, examples)
    if sources:
        examples = thinned(examples, max(1.0, settings.epochs), settings.seed)
        examples += varied(examples[:], settings.seed)
    return examples, labels


def _label_tokens(info: ModelInfo, train: Corpus, before: DialectLabels) -> list[str]:
    """A token for each label. Languages are labels where there are several, and `info` then lists them all."""
    languages = {f"language:{utterance.language}" for utterance in train if utterance.language}
    languages |= {label for label in before.members if label.startswith("language:")}
    if len(languages) > 1:
        unlisted = sorted(languages - set(info.labels.members))
        info.labels = DialectLabels(info.labels.trained | {label: [] for label in unlisted})
    return [label_token(label) for label in info.labels.all if len(languages) > 1 or label not in languages]


def _prompts(
    tokenizer: Any, settings: Seq2SeqSettings, base: str | None, earlier: Seq2SeqModel | None
) -> Prompts:
    context = settings.context or (earlier.prompts.context if earlier else "window")
    prompts = Prompts(tokenizer, context, settings.max_characters)
    if lacking := [character for character in SYNTAX if not prompts.knows(character)]:
        raise DialectNormError(
            f"{base}: prompts need {' '.join(lacking)}, which its vocabulary lacks. Use another base."
        )
    return prompts


def _with_lora(network: Any, label_rows: list[int], settings: Seq2SeqSettings) -> Any:
    from peft import LoraConfig, get_peft_model

    # With an output head of its own, a plain list makes peft replace the head or leave the rows untrained.
    rows = label_rows if network.config.tie_word_embeddings else {"encoder.embed_tokens": label_rows}
    config = LoraConfig(
        task_type="SEQ_2_SEQ_LM",
        r=settings.lora_rank,
        lora_alpha=2 * settings.lora_rank,
        target_modules="all-linear",
        trainable_token_indices=rows if label_rows else None,
    )
    return get_peft_model(network, config)


def _dev_sample(dev: Corpus, most_words: int) -> list[tuple[list[str], list[str]]]:
    """Folded words and forms of utterances drawn from all over the dev corpus."""
    sample = []
    for utterance in random.Random(0).sample(dev.utterances, len(dev)):
        if most_words > 0 and utterance.standard:
            sample.append(([*map(fold, utterance.dialect)], [*map(fold, utterance.standard)]))
            most_words -= len(utterance.dialect)
    return sample


def _dev_score(model: Seq2SeqModel, sample: list[tuple[list[str], list[str]]]) -> Callable[[], float] | None:
    """Word accuracy in percent, without labels and with case folded."""

    def score() -> float:
        predicted = model.predict([words for words, _ in sample], [None] * len(sample))
        right = [
            readings[0][0] == form
            for row, (_, forms) in zip(predicted, sample, strict=True)
            for readings, form in zip(row, forms, strict=True)
        ]
        return 100 * sum(right) / len(right)

    return score if sample else None


def _record(
    model: Seq2SeqModel, settings: Seq2SeqSettings, base: str | None, history: History, too_long: int
) -> dict[str, Any]:
    """What the card tells of the training. A local base goes by its name, as its path is private."""
    unused = (*(SHAPE if base else ()), *(() if settings.lora else ("lora_rank", "merge")))
    hub_base = base if base and not Path(base).is_dir() else None
    resources = list(model.info.training.get("resources", ()))
    if base:
        terms = "Apache-2.0" if base.startswith(APACHE_FAMILIES) else None
        resources.append({"name": hub_base or Path(base).name, "license": terms})
    return {
        "base": base and resources[-1]["name"],
        "hub_base": hub_base,
        "adapter": model.base is not None,
        "parameters": sum(weight.numel() for weight in model.network.parameters()),
        "settings": {name: value for name, value in asdict(settings).items() if name not in unused},
        "steps": history.steps,
        "dev_scores": [round(score, 2) for score in history.dev_scores],
        "resources": resources,
        "notes": [f"Training left out {too_long} words with overlong standard forms."] if too_long else [],
    }
