"""Small pieces that the tagger and the context network share."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import nn

PROFILE_SIZE = 16


def drop_channels(states: torch.Tensor, rate: float, training: bool) -> torch.Tensor:
    """Dropout with one mask per sequence: on a CPU, a mask per position costs as much as the LSTM."""
    if not training or not rate:
        return states
    kept = torch.rand(len(states), 1, states.shape[-1], device=states.device) >= rate
    return states * (kept / (1 - rate))


class Lstm(nn.LSTM):
    """On CUDA it stays in fp32: autocast would run cuDNN in fp16, even if asked for bf16, with no loss scaling."""

    def states(self, inputs: torch.Tensor) -> torch.Tensor:
        if not inputs.is_cuda:
            return self(inputs)[0]
        with torch.autocast("cuda", enabled=False):
            return self(inputs.float())[0]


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
