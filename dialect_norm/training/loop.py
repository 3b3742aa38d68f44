"""The training loop that every network shares."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import torch
from accelerate import Accelerator

from dialect_norm.errors import DialectNormError
from dialect_norm.progress import progress


class Batches(Protocol):
    """Training data. Both methods give the same answer on every call and in every process."""

    def plan(self, epoch: int) -> Sequence[Any]:
        """The epoch's batches in their order, as something cheap, such as lists of row numbers."""

    def collate(self, batch: Any) -> dict[str, torch.Tensor]:
        """The network's keyword arguments for one planned batch. Draw random numbers from torch only."""


@dataclass(frozen=True)
class LoopSettings:
    """AdamW, with a learning rate that rises and then falls linearly to zero."""

    epochs: float
    learning_rate: float
    weight_decay: float = 0.01
    warmup: float = 0.03  # share of all steps
    seed: int = 0


def fit(
    network: torch.nn.Module,
    batches: Batches,
    settings: LoopSettings,
    name: str,
    dev_score: Callable[[], float] | None = None,
) -> None:
    """Train in place. `network(**batch)` gives the loss; the network is left on the CPU in eval mode."""
    accelerator = Accelerator()
    torch.manual_seed(settings.seed)
    per_epoch = len(batches.plan(0))
    steps = math.ceil(per_epoch * settings.epochs)
    trainable = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(
        trainable, settings.learning_rate, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True
    )
    prepared, optimizer = accelerator.prepare(network, optimizer)
    prepared.train()
    for step in progress(range(steps), name, "steps"):
        epoch, position = divmod(step, per_epoch)
        if position == 0:
            plan = batches.plan(epoch)
        rate = min((step + 1) / (settings.warmup * steps + 1), (steps - step) / steps / (1 - settings.warmup))
        for group in optimizer.param_groups:
            group["lr"] = settings.learning_rate * rate
        batch = batches.collate(plan[position % len(plan)])
        loss = prepared(**{key: value.to(accelerator.device) for key, value in batch.items()})
        if not torch.isfinite(loss):
            raise DialectNormError(f"{name}: the loss is {loss.item()} at step {step}. Lower the learning rate.")
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(trainable, 1.0)
        optimizer.step()
        optimizer.zero_grad()
    network.cpu().eval()
