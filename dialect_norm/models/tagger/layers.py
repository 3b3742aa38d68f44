"""Small pieces that the tagger and the context network share."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain

import numpy as np
import torch
from torch import nn

PROFILE_SIZE = 16
SHUT = -1e4  # the input of a gate that lets nothing through


def drop_channels(
    states: torch.Tensor, rate: float, training: bool, lengths: torch.Tensor | None = None
) -> torch.Tensor:
    """Dropout with one mask per sequence: on a CPU, a mask per position costs as much as the LSTM.

    The sequences are padded, or else laid end to end and of these `lengths`.
    """
    if not training or not rate:
        return states
    kept = (
        torch.rand(len(states if lengths is None else lengths), states.shape[-1], device=states.device)
        >= rate
    )
    mask = kept / (1 - rate)
    return states * (mask[:, None] if lengths is None else mask.repeat_interleave(lengths, 0))


class Lstm(nn.LSTM):
    """On CUDA it stays in fp32: autocast would run cuDNN in fp16, even if asked for bf16, with no loss scaling."""

    def states(self, inputs: torch.Tensor, padding: torch.Tensor | None = None) -> torch.Tensor:
        """For [rows, positions, inputs]. A row may hold several sequences, with `padding` between them."""
        with torch.autocast("cuda", enabled=False) if inputs.is_cuda else nullcontext():
            inputs = inputs.float() if inputs.is_cuda else inputs
            return self(inputs)[0] if padding is None else self._padded(inputs, padding)

    def _padded(self, inputs: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        """One more input shuts all gates on padding, so each sequence is met with no state, from either side."""
        weights = [
            nn.functional.pad(weight, (0, 1), value=SHUT) if name.startswith("weight_ih") else weight
            for name, weight in self.named_parameters()
        ]
        steps = torch.cat([inputs.transpose(0, 1), padding.T[:, :, None].to(inputs.dtype)], 2)
        start = [inputs.new_zeros(1 + self.bidirectional, len(inputs), self.hidden_size)] * 2
        return torch.lstm(steps, start, weights, True, 1, 0.0, False, self.bidirectional, False)[0].transpose(
            0, 1
        )


def padded(rows: Sequence[Sequence[int]]) -> np.ndarray:
    """Rows of ids as a matrix, filled up with zeros."""
    sizes = np.fromiter(map(len, rows), np.int64, len(rows))
    matrix = np.zeros((len(rows), sizes.max(initial=1)), np.int64)
    matrix[np.arange(matrix.shape[1]) < sizes[:, None]] = np.fromiter(chain.from_iterable(rows), np.int64)
    return matrix


def likeness(profiles: np.ndarray, others: np.ndarray, sharpness: float) -> np.ndarray:
    """[profiles, others]: 1 for profiles that point the same way, and quickly less as they part."""
    first, second = (p / (np.linalg.norm(p, axis=1, keepdims=True) + 1e-9) for p in (profiles, others))
    return np.exp(sharpness * (first @ second.T - 1))


def quantiles(weights: np.ndarray, draws: int) -> np.ndarray:
    """[rows, draws]: columns drawn in proportion to each row's weights, evenly and so always alike."""
    sums = weights.cumsum(1)
    return np.stack([(sums < sums[:, -1:] * ((n + 0.5) / draws)).sum(1) for n in range(draws)], 1)


class DialectVectors(nn.Module):
    """A vector for each trained label: its fixed variant profile, and a learned part. Row 0, for no label, is zero."""

    profiles: torch.Tensor

    def __init__(self, labels: int, width: int) -> None:
        super().__init__()
        self.register_buffer("profiles", torch.zeros(labels + 1, PROFILE_SIZE))
        self.learned = nn.Embedding(labels + 1, PROFILE_SIZE, padding_idx=0)
        self.widen = nn.Linear(2 * PROFILE_SIZE, width, bias=False)
        nn.init.zeros_(self.learned.weight)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        """For [n, members] rows, the mean of each one's members: [n, 1, width]."""
        return self.widen(torch.cat([self.profiles[rows], self.learned(rows)], 2).mean(1))[:, None]
