"""The context network: it reads an utterance word by word, and says how well each candidate fits its place."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from dialect_norm.models.ranking.linear import Linear
from dialect_norm.models.ranking.spans import HashIndex, Joined, Spans
from dialect_norm.models.tagger.features import FeatureColumns
from dialect_norm.models.tagger.layers import DialectVectors, Lstm, drop_channels

BATCH_WORDS = 4096
CLOZE_WEIGHT = 0.3


class ContextNetwork(nn.Module):
    """Two scores for a candidate: `choice` sees the word and its context, and `cloze` the context alone.

    A word's neighbours are read together with a first guess at their standard form, which lets all spellings of a
    word share what is learned. The word's own guess is hidden from it: in training that guess is too good.
    """

    def __init__(self, features: Sequence[str], labels: int, size: int, width: int) -> None:
        super().__init__()
        self.features, self.size, self.width = list(features), size, width
        self._index = HashIndex(Spans.of(features).hashes)  # A feature's first letter is its kind.
        self.dropout, self.agreement = 0.0, 0.0
        self.embedding = nn.Parameter(torch.empty(len(features) + 1, size).normal_(std=0.05))
        self.dialects = DialectVectors(labels, size)
        self.edges = nn.Parameter(torch.zeros(2, 1, 1, size))
        self.reading = Linear(2 * size, size)
        self.rightward = Lstm(size, width, batch_first=True)
        self.leftward = Lstm(size, width, batch_first=True)
        self.hidden = Linear(2 * width + size, width)
        self.choice = Linear(width, size)
        self.cloze = Linear(2 * width, size)

    def encode(self, features: FeatureColumns) -> np.ndarray:
        """Feature ids, with 0 for a feature that the network lacks: [bags, kinds]."""
        found = [self._index.find(Joined(kind, column).hashes) for kind, column in features.items()]
        return np.stack(found, 1, dtype=np.int64) + 1

    def embed(self, bags: torch.Tensor) -> torch.Tensor:
        weights = (bags > 0).to(self.embedding.dtype)
        if self.training:
            weights = weights * (torch.rand_like(weights) >= self.dropout / 2) / (1 - self.dropout / 2)
        return nn.functional.embedding_bag(bags, self.embedding, mode="sum", per_sample_weights=weights)

    def queries(
        self,
        words: torch.Tensor,
        guesses: torch.Tensor,
        junctions: torch.Tensor,
        lengths: torch.Tensor,
        dialects: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The choice and cloze queries, [words, size] each, for utterances laid end to end."""
        positions = torch.arange(int(lengths.max()), device=words.device)
        present = positions < lengths[:, None]  # [utterances, positions]
        rows = ((lengths.cumsum(0) - lengths)[:, None] + positions) * present
        mirror = (lengths[:, None] - 1 - positions) * present
        utterances = torch.arange(len(lengths), device=words.device)[:, None]
        dialect = self.dialects(dialects)
        read = self.reading(torch.cat([words, guesses], 1))[rows] + dialect
        read = drop_channels(read, self.dropout, self.training)
        # Each direction starts from an edge and stops one word short, so no state has seen the word that it judges.
        edges = self.edges.expand(-1, len(lengths), -1, -1) + dialect
        before = self.rightward.states(torch.cat([edges[0], read[:, :-1]], 1))
        after = self.leftward.states(torch.cat([edges[1], read[utterances, mirror[:, :-1]]], 1))
        around = torch.cat([before, after[utterances, mirror]], 2)
        around = drop_channels(around, self.dropout, self.training)[present]
        own = drop_channels((words + junctions)[rows] + dialect, self.dropout, self.training)[present]
        return self.choice(nn.functional.gelu(self.hidden(torch.cat([around, own], 1)))), self.cloze(around)

    def forward(
        self,
        words: torch.Tensor,  # [words, features], as are the guesses and the junctions
        guesses: torch.Tensor,
        junctions: torch.Tensor,
        lengths: torch.Tensor,
        dialects: torch.Tensor,
        forms: torch.Tensor,  # [distinct candidates, features], as are the changes
        changes: torch.Tensor,
        options: torch.Tensor,  # [words, options]: rows of `forms`, the right one first, -1 for none
        spoken: torch.Tensor,  # [distinct right forms, features]
        answers: torch.Tensor,  # [words]: rows of `spoken`
    ) -> torch.Tensor:
        """The loss. With `agreement`, two passes with different dropout must also agree (R-Drop, Liang et al. 2021)."""
        # One look-up for all the bags: each look-up makes a gradient as large as the whole table.
        bags = [words, guesses, junctions, forms, changes, spoken] * (2 if self.agreement else 1)
        most = max(bag.shape[1] for bag in bags)
        joined = torch.cat([nn.functional.pad(bag, (0, most - bag.shape[1])) for bag in bags])
        vectors = iter(self.embed(joined).split([len(bag) for bag in bags]))
        losses, chances = [], []
        for words, guesses, junctions, forms, changes, spoken in zip(*[vectors] * 6, strict=True):
            choice, cloze = self.queries(words, guesses, junctions, lengths, dialects)
            candidates = nn.functional.embedding(options.clamp(min=0), forms + changes)
            scores = (candidates * choice[:, None]).sum(-1).float().masked_fill(options < 0, -1e4)
            chances.append(scores.log_softmax(1))
            guessed = nn.functional.cross_entropy(cloze @ spoken.T, answers)
            losses.append(CLOZE_WEIGHT * guessed - chances[-1][:, 0].mean())
        first, second = chances[0], chances[-1]
        divergence = ((first.exp() - second.exp()) * (first - second)).sum(1).mean() / 2
        return torch.stack(losses).mean() + self.agreement * divergence
