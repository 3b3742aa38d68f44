"""Examples as batches of prompts and targets."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice

import numpy as np
import torch

from dialect_norm.models.labels import DialectLabels
from dialect_norm.models.seq2seq.model import Seq2SeqModel
from dialect_norm.models.seq2seq.standalone.generation import output_limit, padded
from dialect_norm.models.seq2seq.standalone.prompts import Piece
from dialect_norm.training.preparation.examples import Example, Kind
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings

IGNORED = -100  # transformers' label for padding
DRAWS = 6  # labels of an example, one of which each showing picks
POOL = 32  # batches' worth of examples that are sorted by length together


class PromptBatches:
    """A planned batch is an array of (example, label token) rows, where 0 is no label."""

    def __init__(
        self,
        examples: Sequence[Example],
        labels: DialectLabels,
        model: Seq2SeqModel,
        settings: Seq2SeqSettings,
    ) -> None:
        """`labels` are those that the examples' rows count."""
        prompts = self.prompts = model.prompts
        self.settings = settings
        self.examples: list[tuple[Piece, tuple[str, ...]]] = []
        self.too_long = 0  # words whose forms are longer than the model may write
        lengths, owners = [], []
        for number, example in enumerate(examples):
            for start, piece in prompts.pieces(example.words):
                forms = tuple(example.forms[start : start + len(piece.words)])
                source, target = prompts.source(piece), prompts.target(forms)
                if len(target) > output_limit(source):
                    self.too_long += len(forms)
                    continue
                self.examples.append((piece, forms))
                lengths.append((len(source), len(target)))
                owners.append(number)
        self.lengths = np.array(lengths, dtype=np.int64).reshape(-1, 2)
        self.labels = _label_draws(examples, labels, model.label_ids)[owners]
        weights = np.array([example.weight for example in examples], float)[owners]
        # Thinning by the dialect word, and not by the pair, keeps the odds between a word's forms.
        numbers: dict[tuple[str, ...], int] = {}
        words = np.array([numbers.setdefault(piece.words, len(numbers)) for piece, _ in self.examples], int)
        self.showings = weights * np.bincount(words, weights).clip(min=1)[words] ** -settings.downsample

    def plan(self, epoch: int) -> list[np.ndarray]:
        random = np.random.default_rng([self.settings.seed % 2**32, epoch])
        whole, chances = np.divmod(self.showings, 1)
        times = whole.astype(int) + (random.random(len(chances)) < chances)
        rows = random.permutation(np.repeat(np.arange(len(times)), times))
        if not len(rows):
            rows = np.arange(len(self.examples))
        labels = self.labels[rows, random.integers(DRAWS, size=len(rows))]
        labels[random.random(len(rows)) < self.settings.label_dropout] = 0
        sources, targets = self.lengths[rows, 0] + (labels > 0), self.lengths[rows, 1]
        batches = batches_by_length(sources, targets, self.settings.batch_tokens, random)
        examples = np.stack([rows, labels], 1)
        return [examples[batch] for batch in batches]

    def collate(self, batch: np.ndarray) -> dict[str, torch.Tensor]:
        sources, targets = [], []
        for row, label in batch.tolist():
            piece, forms = self.examples[row]
            sources.append(((label,) if label else ()) + self.prompts.source(piece))
            targets.append(self.prompts.target(forms))
        return padded_batch(sources, targets, self.prompts.tokenizer.pad_token_id)


def _label_draws(
    examples: Sequence[Example], labels: DialectLabels, ids: Mapping[str, int | None]
) -> np.ndarray:
    """[examples, DRAWS]: label tokens. At least half are the finest label, and the coarser ones share the rest."""
    families = [[], *([label, *coarser] for label, coarser in labels.trained.items())]
    draws = np.zeros((len(examples), DRAWS), np.int64)
    for number, example in enumerate(examples):
        names = dict.fromkeys([*families[example.dialect], f"language:{example.language}"])
        known = [token for name in names if (token := ids.get(name))] or [0]
        draws[number] = [known[0]] * (DRAWS // 2) + [*islice(cycle(known[1:] or known), DRAWS // 2)]
    # Standard text comes under any label, or else a label would tell the network that every word is dialect.
    dialect = np.array([example.kind is Kind.DIALECT for example in examples], bool)
    if dialect.any():
        draws[~dialect] = np.random.default_rng(0).choice(draws[dialect], (~dialect).sum())
    return draws


def batches_by_length(
    sources: np.ndarray, targets: np.ndarray, batch_tokens: int, random: np.random.Generator
) -> list[np.ndarray]:
    """Given the lengths of shuffled examples, their positions in batches of similar length."""
    pools = np.cumsum(sources + targets) // (POOL * batch_tokens)
    order = np.lexsort((sources, targets, pools))
    cuts, start, source_width, target_width = [], 0, 0, 0
    for end, (source, target) in enumerate(
        zip(sources[order].tolist(), targets[order].tolist(), strict=True)
    ):
        source_width, target_width = max(source_width, source), max(target_width, target)
        if end > start and (end + 1 - start) * (source_width + target_width) > batch_tokens:
            cuts.append(end)
            start, source_width, target_width = end, source, target
    batches = np.split(order, cuts) if len(order) else []
    return [batches[index] for index in random.permutation(len(batches))]


def padded_batch(
    sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]], padding: int
) -> dict[str, torch.Tensor]:
    ids = padded(sources, padding)
    return {"input_ids": ids, "attention_mask": ids != padding, "labels": padded(targets, IGNORED)}
