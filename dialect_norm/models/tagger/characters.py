"""The character tagger: it labels each dialect character with the standard string that it turns into."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from dialect_norm.core.arrays import code_points, spread
from dialect_norm.models.ranking.linear import Linear
from dialect_norm.models.tagger.layers import DialectVectors, Lstm, drop_channels
from dialect_norm.models.tagger.packing import pack_rows
from dialect_norm.models.tagger.search import ANYTHING, Pieces, best_forms

UNKNOWN, MARKER = 0, 1  # character ids; the marker stands before the word and takes what is inserted there
COPY = 0  # the label that keeps the character, whatever it is
IGNORED = -100
BEAM = 16
LABELS_TRIED = 6
BATCH_CHARACTERS = 3072
SEARCHED_TOGETHER = 3  # batches

SPANS = ((-1, 0), (0, 1), (-1, 1), (-3, 0), (0, 3), (-2, 1))  # the n-grams around a character
REACH = 3
GRAM_DROPOUT = 0.3
LINK_WIDTH = 48
ALONE_WEIGHT = 0.3  # of the loss; it teaches the scores that pick the labels to try


class CharacterTagger(nn.Module):
    """Reads one word at a time. A label is scored by the word's characters and by the label before it."""

    def __init__(self, characters: str, rewrites: Sequence[str], labels: int, width: int, grams: int) -> None:
        super().__init__()
        self.characters, self.rewrites, self.width = characters, list(rewrites), width
        self.ids = {character: number for number, character in enumerate(characters, MARKER + 1)}
        self.dropout, self.prefixes = 0.0, ANYTHING
        self.embedding = nn.Embedding(len(characters) + 2, width // 2)
        # Hashed n-grams remember stems and endings, which an LSTM would need more width and epochs for.
        self.grams = nn.Parameter(torch.empty(grams, width // 2).normal_(std=0.03))
        self.dialects = DialectVectors(labels, width // 2)
        self.lower = Lstm(width // 2, width, batch_first=True, bidirectional=True)
        self.upper = Lstm(2 * width, width, batch_first=True, bidirectional=True)
        self.lower_norm, self.upper_norm = nn.LayerNorm(2 * width), nn.LayerNorm(2 * width)
        self.output = Linear(2 * width, len(rewrites) + 1)
        self.link = nn.Linear(2 * width, LINK_WIDTH)
        self.previous = nn.Parameter(torch.empty(len(rewrites) + 1, LINK_WIDTH).normal_(std=0.3))
        self.following = nn.Linear(LINK_WIDTH, len(rewrites) + 1, bias=False)

    def states(
        self, characters: torch.Tensor, dialects: torch.Tensor, padding: torch.Tensor | None = None
    ) -> torch.Tensor:
        """[rows, positions, 2 * width]. Each word starts with the marker, and padding has the id of the unknown."""
        words = (characters == MARKER).flatten().cumsum(0).view_as(characters) - 1
        voices = nn.functional.embedding(words, self.dialects(dialects)[:, 0])
        states = self.embedding(characters) + self._grams(characters, words) + voices
        states = self.lower.states(drop_channels(states, self.dropout / 2, self.training), padding)
        states = self.lower_norm(states)
        upper = self.upper.states(drop_channels(states, self.dropout, self.training), padding)
        states = states.add(upper, alpha=2)
        return drop_channels(self.upper_norm(states) / 2, self.dropout, self.training)

    def _grams(self, characters: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
        around, owners = (
            nn.functional.pad(ids, (REACH, REACH)).unfold(1, 2 * REACH + 1, 1) for ids in (characters, words)
        )
        around = (around * (owners == words[:, :, None])).flatten(0, 1)
        offsets = range(-REACH, REACH + 1)
        factors = [
            [1009 ** (last - at) if first <= at <= last else 0 for at in offsets] for first, last in SPANS
        ]
        hashes = (around[:, None] * around.new_tensor(factors)).sum(-1)
        rows = (hashes + 7919 * torch.arange(len(SPANS), device=around.device)) % len(self.grams)
        weights = None
        if self.training:
            weights = (torch.rand(rows.shape, device=rows.device) >= GRAM_DROPOUT) / (1 - GRAM_DROPOUT)
        vectors = nn.functional.embedding_bag(rows, self.grams, mode="sum", per_sample_weights=weights)
        return vectors.unflatten(0, characters.shape)

    def linked(self, states: torch.Tensor, previous: torch.Tensor) -> torch.Tensor:
        """What the previous label means for the next one, as input to `following`."""
        return nn.functional.embedding(previous, self.previous).add_(self.link(states)).relu_()

    def forward(
        self, characters: torch.Tensor, dialects: torch.Tensor, targets: torch.Tensor, weight: torch.Tensor
    ) -> torch.Tensor:
        """The loss. `weight` keeps a batch of a few very long words from counting as much as a full one."""
        states = self.states(characters, dialects)
        alone = self.output(states)
        previous = nn.functional.pad(targets[:, :-1].clamp(min=COPY), (1, 0), value=COPY)
        after = alone + self.following(self.linked(states, previous))
        first, second = (
            nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="sum")
            for logits in (alone, after)
        )
        return weight * (ALONE_WEIGHT * first + (1 - ALONE_WEIGHT) * second) / targets.numel()

    @torch.inference_mode()
    def propose(self, words: Sequence[str], dialects: np.ndarray, beam: int = BEAM) -> list[dict[str, float]]:
        """For each word, standard forms with their probabilities. `dialects` is [words, members]."""
        proposals: list[dict[str, float]] = [{} for _ in words]
        sizes = np.fromiter(map(len, words), np.int64) + 1
        starts = np.cumsum(sizes) - sizes
        points, own = np.unique(code_points("".join(words)), return_inverse=True)
        letters, markers = list(map(chr, points.tolist())), starts - np.arange(len(words))
        ids = np.insert(np.array([self.ids.get(c, UNKNOWN) for c in letters], np.int64)[own], markers, MARKER)
        copies = np.insert(own + 1 + len(self.rewrites), markers, COPY)
        pieces = Pieces.of(["", *self.rewrites, *letters])
        grids = pack_rows(sizes, BATCH_CHARACTERS)
        for first in range(0, len(grids), SEARCHED_TOGETHER):
            some, lattices = grids[first : first + SEARCHED_TOGETHER], []
            for grid in some:
                rows = grid.sequences
                its_ids = ids[spread(starts[rows], sizes[rows])]
                lattices.append(self._lattice(its_ids, grid.cells(sizes[rows]), grid.shape, dialects[rows]))
            labels, scores = map(np.concatenate, zip(*lattices, strict=True))
            rows = np.concatenate([grid.sequences for grid in some])
            choices = np.where(labels == COPY, copies[spread(starts[rows], sizes[rows]), None], labels)
            found = best_forms(pieces, choices, scores, sizes[rows], self.prefixes, beam)
            its_proposals = [proposals[row] for row in rows.tolist()]
            for row, form, probability in found:
                forms = its_proposals[row]
                forms[form] = forms.get(form, 0.0) + probability
        return proposals

    def _lattice(
        self, ids: np.ndarray, cells: np.ndarray, shape: tuple[int, int], dialects: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The labels worth trying, [ids, tried], and their log probabilities after each previous one.

        The words are laid end to end, and each id has its cell in a grid of that shape.
        """

        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.from_numpy(array).to(self.previous.device)

        characters, padding = np.full(shape, UNKNOWN), np.ones(shape, bool)
        characters.flat[cells], padding.flat[cells] = ids, False
        states = self.states(tensor(characters), tensor(dialects), tensor(padding)).flatten(0, 1)
        logits = self.output(states).float().cpu().numpy()
        logits[cells[ids == UNKNOWN], COPY] = 1e4  # a letter that was never seen is never lost
        alone, labels = (best.take(cells, 0) for best in _largest(logits, min(LABELS_TRIED, logits.shape[1])))
        previous = np.where(ids[:, None] == MARKER, COPY, np.roll(labels, 1, 0))
        linked = self.linked(states.index_select(0, tensor(cells))[:, None], tensor(previous))
        following = nn.functional.embedding(tensor(labels), self.following.weight)
        scores = (tensor(alone)[:, None] + linked @ following.mT).movedim(-1, 0)  # A short last axis is slow.
        return labels, scores.log_softmax(0).movedim(0, -1).contiguous().cpu().numpy()


def _largest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Like `topk`, but for so few it is seven times as fast. It uses the values up."""
    rows = values.reshape(-1, values.shape[-1])
    numbers = np.arange(len(rows))
    largest, places = np.empty((len(rows), count), np.float32), np.empty((len(rows), count), np.int64)
    for rank in range(count):
        places[:, rank] = place = rows.argmax(1)
        largest[:, rank], rows[numbers, place] = rows[numbers, place], -np.inf
    return largest.reshape(*values.shape[:-1], count), places.reshape(*values.shape[:-1], count)
