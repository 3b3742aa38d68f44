"""A corpus as batches of prompts and targets."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.folding import fold
from dialect_norm.models.labels import labels_of
from dialect_norm.models.seq2seq.standalone.generation import output_limit, padded
from dialect_norm.models.seq2seq.standalone.prompts import Piece, Prompts
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings

IGNORED = -100  # transformers' label for padding
POOL = 32  # batches' worth of examples that are sorted by length together


class PromptBatches:
    """A planned batch is an array of (example, label token) rows, where 0 is no label."""

    def __init__(
        self, corpus: Corpus, prompts: Prompts, label_ids: Mapping[str, int | None], settings: Seq2SeqSettings
    ) -> None:
        self.prompts, self.settings = prompts, settings
        self.examples: list[tuple[Piece, tuple[str, ...]]] = []
        self.too_long = 0  # words whose forms are longer than the model may write
        folded = {text: fold(text) for pair in set(corpus.pairs()) for text in pair}
        lengths, labels = [], []
        for utterance in corpus:
            if utterance.standard is None:
                continue
            known = [token for label in labels_of(utterance) if (token := label_ids.get(label))] or [0]
            # Of six draws, at least three give the finest label, and the coarser ones share the rest.
            coarser = known[1:] or known
            draws = (known[0],) * 3 + tuple(coarser[i % len(coarser)] for i in range(3))
            for start, piece in prompts.pieces([folded[word] for word in utterance.dialect]):
                forms = tuple(folded[form] for form in utterance.standard[start : start + len(piece.words)])
                source, target = prompts.source(piece), prompts.target(forms)
                if len(target) > output_limit(source):
                    self.too_long += len(forms)
                    continue
                self.examples.append((piece, forms))
                lengths.append((len(source), len(target)))
                labels.append(draws)
        self.lengths = np.array(lengths, dtype=np.int64).reshape(-1, 2)
        self.labels = np.array(labels, dtype=np.int64).reshape(-1, 6)
        # Thinning by the dialect word, and not by the pair, keeps the odds between a word's forms.
        counts = Counter(piece.words for piece, _ in self.examples)
        self.chances = (
            np.array([counts[piece.words] for piece, _ in self.examples], float) ** -settings.downsample
        )

    def plan(self, epoch: int) -> list[np.ndarray]:
        random = np.random.default_rng([self.settings.seed % 2**32, epoch])
        rows = random.permutation(np.flatnonzero(random.random(len(self.chances)) < self.chances))
        if not len(rows):
            rows = np.arange(len(self.examples))
        labels = self.labels[rows, random.integers(6, size=len(rows))]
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
