"""The context network: it reads an utterance word by word, and says how well each candidate fits its place."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np
import torch
from rapidfuzz.distance import Prefix
from torch import nn

from dialect_norm.models.tagger.layers import DialectVectors, drop_channels

BATCH_WORDS = 4096
CLOZE_WEIGHT = 0.3


def word_traits(word: str) -> tuple[str, ...]:
    """A dialect word as a bag of traits, so that an unseen word is read through its parts."""
    return ("w" + word, "e" + word[-1:], "f" + word[-2:], "g" + word[-3:], "h" + word[-5:], "b" + word[:2],
            "c" + word[:4])  # fmt: skip


def form_traits(form: str) -> tuple[str, ...]:
    """The same for a standard form."""
    return ("W" + form, "E" + form[-1:], "F" + form[-2:], "G" + form[-3:], "H" + form[-5:], "B" + form[:2],
            "C" + form[:5])  # fmt: skip


def change_traits(word: str, form: str) -> tuple[str, ...]:
    """What happens between the two, above all at the word's end."""
    shared = Prefix.similarity(word, form)
    return (f"p{word}\t{form}", f"q{word[shared:]}\t{form[shared:]}", f"r{word[-1:]}\t{form[-2:]}",
            f"s{word[-2:]}\t{form[-3:]}", f"t{word[-3:]}\t{form[-4:]}", f"u{word[:2]}\t{form[:2]}")  # fmt: skip


class ContextNetwork(nn.Module):
    """Two scores for a candidate: `choice` sees the word and its context, and `cloze` the context alone.

    A word's neighbours are read together with a first guess at their standard form, which lets all spellings of a
    word share what is learned. The word's own guess is hidden from it: in training that guess is too good.
    """

    def __init__(self, traits: Sequence[str], labels: int, size: int, width: int) -> None:
        super().__init__()
        self.traits, self.size, self.width = list(traits), size, width
        self.ids = {trait: number for number, trait in enumerate(traits, 1)}
        self.dropout = 0.0
        self.embedding = nn.Parameter(torch.empty(len(traits) + 1, size).normal_(std=0.05))
        self.dialects = DialectVectors(labels, size)
        self.edges = nn.Parameter(torch.zeros(2, 1, 1, size))
        self.reading = nn.Linear(2 * size, size)
        self.rightward = nn.LSTM(size, width, batch_first=True)
        self.leftward = nn.LSTM(size, width, batch_first=True)
        self.hidden = nn.Linear(2 * width + size, width)
        self.choice = nn.Linear(width, size)
        self.cloze = nn.Linear(2 * width, size)

    def encode(self, bags: Iterable[tuple[str, ...]]) -> np.ndarray:
        """Trait ids, with 0 for a trait that the network lacks: [bags, traits]."""
        bags = list(bags)
        ids = map(self.ids.get, chain.from_iterable(bags), repeat(0))
        return np.fromiter(ids, np.int64).reshape(len(bags), -1)

    def embed(self, bags: torch.Tensor) -> torch.Tensor:
        weights = (bags > 0).to(self.embedding.dtype)
        if self.training:
            weights = weights * (torch.rand_like(weights) >= self.dropout / 2) / (1 - self.dropout / 2)
        return nn.functional.embedding_bag(bags, self.embedding, mode="sum", per_sample_weights=weights)

    def queries(
        self, words: torch.Tensor, guesses: torch.Tensor, lengths: torch.Tensor, dialects: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The choice and cloze queries, [words, size] each, for utterances laid end to end."""
        positions = torch.arange(int(lengths.max()), device=words.device)
        present = positions < lengths[:, None]  # [utterances, positions]
        rows = ((lengths.cumsum(0) - lengths)[:, None] + positions) * present
        mirror = ((lengths[:, None] - 1 - positions) * present)[:, :, None]
        dialect = self.dialects(dialects)
        read = self.reading(torch.cat([words, guesses], 1))[rows] + dialect
        read = drop_channels(read, self.dropout, self.training)
        # Each direction starts from an edge and stops one word short, so no state has seen the word that it judges.
        edges = self.edges.expand(-1, len(lengths), -1, -1) + dialect
        before = self.rightward(torch.cat([edges[0], read[:, :-1]], 1))[0]
        after = self.leftward(torch.cat([edges[1], read.take_along_dim(mirror[:, :-1], 1)], 1))[0]
        around = torch.cat([before, after.take_along_dim(mirror, 1)], 2)
        around = drop_channels(around, self.dropout, self.training)[present]
        own = drop_channels(words[rows] + dialect, self.dropout, self.training)[present]
        return self.choice(nn.functional.gelu(self.hidden(torch.cat([around, own], 1)))), self.cloze(around)

    def forward(
        self,
        words: torch.Tensor,  # [words, traits], as are the guesses
        guesses: torch.Tensor,
        lengths: torch.Tensor,
        dialects: torch.Tensor,
        forms: torch.Tensor,  # [distinct candidates, traits], as are the changes
        changes: torch.Tensor,
        options: torch.Tensor,  # [words, options]: rows of `forms`, the right one first, -1 for none
        spoken: torch.Tensor,  # [distinct right forms, traits]
        answers: torch.Tensor,  # [words]: rows of `spoken`
    ) -> torch.Tensor:
        # One look-up for all the bags: each look-up makes a gradient as large as the whole table.
        bags = [words, guesses, forms, changes, spoken]
        most = max(bag.shape[1] for bag in bags)
        joined = torch.cat([nn.functional.pad(bag, (0, most - bag.shape[1])) for bag in bags])
        words, guesses, forms, changes, spoken = self.embed(joined).split([len(bag) for bag in bags])
        choice, cloze = self.queries(words, guesses, lengths, dialects)
        candidates = nn.functional.embedding(options.clamp(min=0), forms + changes)
        scores = (candidates * choice[:, None]).sum(-1).masked_fill(options < 0, -1e4)
        chosen = nn.functional.cross_entropy(scores, torch.zeros_like(answers))
        return chosen + CLOZE_WEIGHT * nn.functional.cross_entropy(cloze @ spoken.T, answers)
