"""Training the multi-way model, on sentences or on dictionary entries, with the shared loop."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.lexicon.dictionary import Dictionary
from dialect_norm.lexicon.evaluation.scoring import curve
from dialect_norm.lexicon.neural.copying import start_by_copying
from dialect_norm.lexicon.neural.model import INFO_FILE, MultiWayInfo, MultiWayModel, label_tokens
from dialect_norm.models.seq2seq.network import add_labels, load_pretrained, new_byte_model
from dialect_norm.training.loop.fitting import fit
from dialect_norm.training.seq2seq.batches import batches_by_length, padded_batch
from dialect_norm.training.seq2seq.train import Loss
from dialect_norm.training.settings.loop import RunSettings
from dialect_norm.training.settings.seq2seq import SHAPE, Seq2SeqSettings

HELD_BACK = 25  # one word in so many is kept out of training, to choose the threshold
FEWEST_HELD_BACK = 30


class PairBatches:
    """Every pair of texts in both directions."""

    def __init__(self, model: MultiWayModel, texts: Sequence[Dictionary], settings: Seq2SeqSettings) -> None:
        self.settings, self.padding = settings, model.prompts.tokenizer.pad_token_id
        self.examples = [
            (labels + model.encode(text), model.encode(translation))
            for pairs in texts
            for turned in (pairs, pairs.reversed())
            for labels in [model.labels(turned.source, turned.target)]
            for text, translation in sorted(set(zip(turned.source_words, turned.target_words, strict=True)))
        ]
        self.lengths = np.array([list(map(len, example)) for example in self.examples]).reshape(-1, 2)

    def plan(self, epoch: int) -> list[np.ndarray]:
        random = np.random.default_rng([self.settings.seed % 2**32, epoch])
        rows = random.permutation(len(self.examples))
        sources, targets = self.lengths[rows].T
        return [
            rows[batch] for batch in batches_by_length(sources, targets, self.settings.batch_tokens, random)
        ]

    def collate(self, batch: np.ndarray) -> dict[str, torch.Tensor]:
        sources, targets = zip(*(self.examples[row] for row in batch), strict=True)
        return padded_batch(sources, targets, self.padding)


def train_multiway(
    sentences: Sequence[Dictionary] = (),
    dictionaries: Sequence[Dictionary] = (),
    settings: Seq2SeqSettings | None = None,
    *,
    base: str | None = None,
    run: RunSettings | None = None,
) -> MultiWayModel:
    """One stage of training: from scratch, or on from `base`, a multi-way model or any T5-family one."""
    settings = settings or Seq2SeqSettings()
    if settings.lora:
        raise DialectNormError("a multi-way model is trained in full. Leave out the setting lora.")
    model, ours = _starting_model(settings, base, [*sentences, *dictionaries])
    parts = [_hold_back(dictionary) for dictionary in dictionaries]
    choosing = sum(len(held) for _, held in parts) >= FEWEST_HELD_BACK
    texts = [*sentences, *([kept for kept, _ in parts] if choosing else dictionaries)]
    short = [_shorter_than(pairs, settings.max_characters) for pairs in texts]
    if left_out := sum(map(len, texts)) - sum(map(len, short)):
        notice(
            f"Left out {left_out:,} pairs that are longer than max_characters ({settings.max_characters})."
        )
    if not any(short):
        raise DialectNormError(
            "there is nothing to train on. Give dictionaries, or sentences with `sentences=`."
        )
    batches = PairBatches(model, short, settings)
    loop = settings.loop(pretrained=base is not None and not ours)
    history = fit(Loss(model.network), batches, loop, "multi-way", run=run, identity=repr(model.info))
    stage = {
        "sentences": {f"{d.source}-{d.target}": len(d) for d in short[: len(sentences)]},
        "entries": {f"{d.source}-{d.target}": len(d) for d in short[len(sentences) :]},
        "epochs": settings.epochs,
        "steps": history.steps,
        "parameters": sum(weight.numel() for weight in model.network.parameters()),
        "cpu_minutes": round(history.cpu_seconds / 60, 2),
    }
    if choosing:
        stage["held_back"] = _choose_threshold(model, dictionaries, [held for _, held in parts])
    model.info.stages.append(stage)
    taught = {*map(tuple, model.info.taught), *(tuple(sorted((d.source, d.target))) for d in dictionaries)}
    model.info.taught = sorted(map(list, taught))
    return model


def _starting_model(
    settings: Seq2SeqSettings, base: str | None, texts: Sequence[Dictionary]
) -> tuple[MultiWayModel, bool]:
    """The model with labels for its new languages, and whether its base is a multi-way model."""
    torch.manual_seed(settings.seed)
    info, ours = MultiWayInfo(), base is not None and (Path(base) / INFO_FILE).exists()
    if base is None:
        shape = {name: getattr(settings, name) for name in SHAPE}
        network, tokenizer = new_byte_model(**shape, dropout=settings.dropout)
        start_by_copying(network)
    elif ours:
        earlier = MultiWayModel.from_pretrained(base, settings.dropout)
        network, tokenizer, info = earlier.network, earlier.prompts.tokenizer, earlier.info
    else:
        network, tokenizer = load_pretrained(base, settings.dropout)
    languages = sorted({*info.languages, *(code for d in texts for code in (d.source, d.target))})
    add_labels(network, tokenizer, [token for code in languages for token in label_tokens(code, code)])
    return MultiWayModel(network, tokenizer, replace(info, languages=languages)), ours


def _shorter_than(pairs: Dictionary, characters: int) -> Dictionary:
    rows = (row for row in pairs.rows() if max(len(row[0]), len(row[2])) <= characters)
    return Dictionary.of(pairs.source, pairs.target, rows)


def _hold_back(dictionary: Dictionary) -> tuple[Dictionary, Dictionary]:
    """A word's spelling decides its part, so that it is held back in every dictionary and every stage."""
    parts: tuple[list, list] = ([], [])
    for row in dictionary.rows():
        parts[zlib.crc32(fold(row[0]).encode()) % HELD_BACK == 0].append(row)
    kept, held = (Dictionary.of(dictionary.source, dictionary.target, rows) for rows in parts)
    return kept, held


def _choose_threshold(
    model: MultiWayModel, dictionaries: Sequence[Dictionary], held_back: Sequence[Dictionary]
) -> dict[str, float]:
    """Set the threshold with the best F1 on the held-back entries, and give its scores."""
    entries, gold = [], set()
    for number, (dictionary, held) in enumerate(zip(dictionaries, held_back, strict=True)):
        words = {(word, pos) for word, pos, _, _ in held.rows()}
        lemmas = {(lemma, pos) for _, _, lemma, pos in dictionary.rows()}
        # The number keeps apart the same word in two dictionaries.
        found = model.translate(words, held.source, held.target, lemmas).entries
        entries += [entry._replace(source=f"{number} {entry.source}") for entry in found]
        gold |= {(f"{number} {word}", lemma, pos) for word, lemma, pos in held.triples()}
    points = curve(entries, gold)
    if not any(point.correct for point in points):
        return {"entries": len(gold), "precision": 0.0, "recall": 0.0}
    best = max(points, key=lambda point: point.f1)
    model.info.threshold = best.threshold
    return {"entries": len(gold), "precision": round(best.precision, 3), "recall": round(best.recall, 3)}
