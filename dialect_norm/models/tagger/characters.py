"""The character tagger: it labels each dialect character with the standard string that it turns into."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from dialect_norm.models.tagger.layers import DialectVectors, drop_channels

UNKNOWN, MARKER = 0, 1  # character ids; the marker stands before the word and takes what is inserted there
COPY = 0  # the label that keeps the character, whatever it is
IGNORED = -100
BEAM = 48
LABELS_TRIED = 6
BEAM_DEPTH = 14.0  # forms this far below the best log probability are not spelled out
BATCH_CHARACTERS = 4096


class CharacterTagger(nn.Module):
    """Reads one word at a time, so a word is tagged once however often it occurs."""

    def __init__(self, characters: str, rewrites: Sequence[str], labels: int, width: int) -> None:
        super().__init__()
        self.characters, self.rewrites, self.width = characters, list(rewrites), width
        self.ids = {character: number for number, character in enumerate(characters, MARKER + 1)}
        self.dropout = 0.0
        self.embedding = nn.Embedding(len(characters) + 2, width // 2)
        self.dialects = DialectVectors(labels, width // 2)
        self.lower = nn.LSTM(width // 2, width, batch_first=True, bidirectional=True)
        self.upper = nn.LSTM(2 * width, width, batch_first=True, bidirectional=True)
        self.output = nn.Linear(2 * width, len(rewrites) + 1)

    def encode(self, words: Sequence[str]) -> torch.Tensor:
        """Character ids for words of one length: [words, length + 1]."""
        return torch.tensor([[MARKER, *(self.ids.get(c, UNKNOWN) for c in word)] for word in words])

    def logits(self, characters: torch.Tensor, dialects: torch.Tensor) -> torch.Tensor:
        states = self.embedding(characters) + self.dialects(dialects)
        states = self.lower(drop_channels(states, self.dropout / 2, self.training))[0]
        states = states + self.upper(drop_channels(states, self.dropout, self.training))[0]
        return self.output(drop_channels(states, self.dropout, self.training))

    def forward(
        self, characters: torch.Tensor, dialects: torch.Tensor, targets: torch.Tensor, weight: torch.Tensor
    ) -> torch.Tensor:
        """The loss. `weight` keeps a batch of a few very long words from counting as much as a full one."""
        logits = self.logits(characters, dialects).flatten(0, 1)
        return (
            weight * nn.functional.cross_entropy(logits, targets.flatten(), reduction="sum") / targets.numel()
        )

    @torch.inference_mode()
    def propose(self, words: Sequence[str], dialects: np.ndarray, beam: int = BEAM) -> list[dict[str, float]]:
        """For each word, standard forms with their probabilities. `dialects` is [words, members]."""
        by_length = defaultdict(list)
        for number, word in enumerate(words):
            by_length[len(word)].append(number)
        proposals: list[dict[str, float]] = [{} for _ in words]
        device = self.output.weight.device
        for length, numbers in by_length.items():
            size = BATCH_CHARACTERS // (length + 1) + 1
            for start in range(0, len(numbers), size):
                batch = numbers[start : start + size]
                spellings = [words[number] for number in batch]
                characters = self.encode(spellings).to(device)
                logits = self.logits(characters, torch.from_numpy(dialects[batch]).to(device)).float()
                logits[characters == UNKNOWN, COPY] = 1e4  # a letter that was never seen is never lost
                for row, form, probability in self._search(spellings, logits.log_softmax(-1).cpu(), beam):
                    forms = proposals[batch[row]]
                    forms[form] = forms.get(form, 0.0) + probability
        return proposals

    def _search(self, words: list[str], scores: torch.Tensor, beam: int) -> list[tuple[int, str, float]]:
        """The best label sequences of words of one length, as (word's row, form, probability)."""
        scores, labels = scores.topk(min(LABELS_TRIED, scores.shape[-1]))  # [words, positions, tried]
        count, positions, tried = scores.shape
        totals, steps = torch.zeros(count, 1), []
        for position in range(positions):
            extended = (totals[:, :, None] + scores[:, None, position]).flatten(1)
            totals, step = extended.topk(min(beam, extended.shape[1]))
            steps.append(step.numpy())
        pieces = np.array(["", *self.rewrites], object)[labels.numpy()]
        letters = np.array([["", *word] for word in words], object)
        pieces = np.where(labels.numpy() == COPY, letters[:, :, None], pieces)
        rows, ranks = np.nonzero((totals > totals[:, :1] - BEAM_DEPTH).numpy())
        probabilities = totals.double().exp().numpy()[rows, ranks].tolist()
        columns = []
        for position in reversed(range(positions)):
            ranks, choices = np.divmod(steps[position][rows, ranks], tried)
            columns.append(pieces[rows, position, choices].tolist())
        forms = map("".join, zip(*reversed(columns), strict=True))
        return list(zip(rows.tolist(), forms, probabilities, strict=True))
