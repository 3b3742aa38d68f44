"""The ranker: it weighs the evidence for a word's candidates, and gives each a probability."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from dialect_norm.models.base import Readings
from dialect_norm.models.ranking.linear import Linear

LEAST_SHOWN = 0.005  # a less likely candidate is no alternative
WIDTH = 64
BATCH_ROWS = 2048  # so few stay in the processor's cache


@dataclass
class Evidence:
    """A row for each candidate of each running word."""

    sizes: np.ndarray  # [words]
    forms: np.ndarray  # [rows] of str
    features: np.ndarray  # [rows, features]


def gaps(evidence: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """How far each value of [candidates, features] falls below the best among that word's candidates."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    best = np.full((evidence.shape[1], len(sizes)), -np.inf, evidence.dtype)
    for largest, column in zip(best, evidence.T, strict=True):
        np.maximum.at(
            largest, owners, column
        )  # For such short runs, it is several times as fast as `reduceat`.
    return evidence - best.take(owners, 1).T


def with_gaps(evidence: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([evidence, gaps(evidence, sizes)], axis=1)


def likely_forms(evidence: Evidence, probabilities: np.ndarray) -> Iterator[Readings]:
    """Each word's forms that are worth showing, best first."""
    owners = np.repeat(np.arange(len(evidence.sizes)), evidence.sizes)
    best = np.maximum.reduceat(probabilities, np.cumsum(evidence.sizes) - evidence.sizes)
    shown = np.flatnonzero(probabilities >= np.minimum(best, LEAST_SHOWN)[owners])
    shown = shown[np.argsort(2.0 * owners[shown] - probabilities[shown], kind="stable")]
    readings = list(zip(evidence.forms[shown].tolist(), probabilities[shown].tolist(), strict=True))
    ends = np.cumsum(np.bincount(owners[shown])).tolist()
    return map(readings.__getitem__, map(slice, [0, *ends], ends))


class Ranker(nn.Module):
    """A softmax over a word's candidates and "none of them", whose share keeps the confidences honest."""

    mean: torch.Tensor
    scale: torch.Tensor

    def __init__(self, features: int, width: int = WIDTH) -> None:
        super().__init__()
        self.width = width
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        hidden = Linear(features, width, gelu=True), Linear(width, width, gelu=True)
        self.layers = nn.Sequential(
            OrderedDict(zip("024", [*hidden, nn.Linear(width, 1)], strict=True))
        )  # as stored
        self.direct = nn.Linear(features, 1)

    @torch.no_grad()
    def start_from(self, evidence: torch.Tensor, weights: torch.Tensor) -> None:
        """Take the evidence's scale, and start out as a weighted sum of it."""
        self.mean.copy_(evidence.mean(0))
        self.scale.copy_(evidence.std(0, correction=0) + 0.1)
        self.direct.weight.copy_(weights * self.scale)
        self.direct.bias.fill_(3 + weights @ self.mean)

    def log_probabilities(
        self, evidence: torch.Tensor, sizes: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Of each candidate, [candidates], and of none of a word's candidates, [words]."""
        scaled = ((part - self.mean).div_(self.scale) for part in evidence.split(BATCH_ROWS))
        scores = torch.cat([self.layers(part) + self.direct(part) for part in scaled])[:, 0].float()
        owners = torch.repeat_interleave(sizes)
        none = scores.new_zeros(len(sizes))
        top = none.scatter_reduce(0, owners, scores.detach(), "amax")
        total = top + (none - top).exp().index_add(0, owners, (scores - top[owners]).exp()).log()
        return scores - total[owners], none - total

    @torch.inference_mode()
    def rank(self, evidence: Evidence) -> Iterator[Readings]:
        """Each word's likely forms, best first."""
        inputs = (
            torch.from_numpy(array).to(self.mean.device) for array in (evidence.features, evidence.sizes)
        )
        return likely_forms(evidence, self.log_probabilities(*inputs)[0].exp().cpu().numpy())

    def forward(self, evidence: torch.Tensor, sizes: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
        candidates, none = self.log_probabilities(evidence, sizes)
        missed = torch.ones_like(none).index_add(0, torch.repeat_interleave(sizes), -right)
        return -(candidates @ right + none @ missed) / len(sizes)
