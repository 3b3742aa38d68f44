"""The context network: it reads an utterance word by word, and says how well each candidate fits its place."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from dialect_norm.models.ranking.linear import Linear
from dialect_norm.models.ranking.spans import HashIndex, Joined, hashes_of
from dialect_norm.models.tagger.features import FeatureColumns
from dialect_norm.models.tagger.layers import DialectVectors, Lstm, drop_channels
from dialect_norm.models.tagger.packing import Grid

BATCH_WORDS = 6144
CLOZE_WEIGHT = 0.3


class ContextNetwork(nn.Module):
    """Two scores for a candidate: `choice` sees the word and its context, and `cloze` the context alone.

    A word's neighbours are read together with a first guess at their standard form, which lets all spellings of a
    word share what is learned. The word's own guess is hidden from it: in training that guess is too good.
    """

    def __init__(self, features: Sequence[str], labels: int, size: int, width: int) -> None:
        super().__init__()
        self.features, self.size, self.width = list(features), size, width
        self._index = HashIndex(hashes_of(features))  # A feature's first letter is its kind.
        self.dropout, self.agreement = 0.0, 0.0
        self.embedding = nn.Parameter(torch.empty(len(features) + 1, size).normal_(std=0.05))
        self.dialects = DialectVectors(labels, size)
        self.edges = nn.Parameter(torch.zeros(2, 1, 1, size))
        self.reading = nn.Linear(2 * size, size)
        self.rightward = Lstm(size, width, batch_first=True)
        self.leftward = Lstm(size, width, batch_first=True)
        self.hidden = Linear(2 * width + size, width, gelu=True)
        self.choice = nn.Linear(width, size)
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
        grid: Grid | None = None,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The choice and cloze queries, [words, size] each, for utterances laid end to end.

        The LSTMs read them as the `grid` has them, and by default each in a row of its own.
        """
        owners = torch.repeat_interleave(lengths)
        numbers = torch.arange(len(words), device=words.device)
        positions = numbers - (lengths.cumsum(0) - lengths)[owners]
        dialect = self.dialects(dialects)[:, 0]
        voices = dialect.index_select(0, owners)
        read = self.reading(torch.cat([words, guesses], 1)) + voices
        read = drop_channels(read, self.dropout, self.training, lengths)
        # Each direction starts from an edge and stops one word short, so no state has seen the word that it judges.
        (height, width), rows, starts = (len(lengths), int(lengths.max())), owners, torch.zeros_like(owners)
        if grid:
            height, width = grid.shape
            rows, starts = (owners.new_tensor(places)[owners] for places in (grid.rows, grid.starts))
        states = []
        for lstm, edge, steps, back in (
            (self.rightward, self.edges[0, 0], positions, -1),
            (self.leftward, self.edges[1, 0], lengths[owners] - 1 - positions, 1),
        ):
            cells = (
                starts + steps
            ) * height + rows  # in [width, height], which is how the LSTM lays them out
            sources = torch.where(steps == 0, len(words) + owners, numbers + back)
            sources = (
                numbers.new_full((width * height,), -1).index_copy(0, cells, sources).view(width, height)
            )
            inputs = nn.functional.embedding(sources.clamp(min=0), torch.cat([read, edge + dialect]))
            found = lstm.states(inputs.transpose(0, 1), sources.T < 0 if grid else None)
            states.append(found.transpose(0, 1).flatten(0, 1).index_select(0, cells))
        around = drop_channels(torch.cat(states, 1), self.dropout, self.training, lengths)
        own = drop_channels(words + junctions + voices, self.dropout, self.training, lengths)
        return self.choice(self.hidden(torch.cat([around, own], 1))), self.cloze(around)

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
