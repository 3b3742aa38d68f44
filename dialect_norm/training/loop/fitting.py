"""The training loop that every network shares."""

import hashlib
import math
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, Protocol

import torch

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import progress
from dialect_norm.training.loop.checkpoint import Checkpoint, History, Weights, changing_weights, copy_weights
from dialect_norm.training.loop.machine import start_accelerator, uses_bf16
from dialect_norm.training.settings.loop import LoopSettings, RunSettings

__all__ = ["Batches", "History", "LoopSettings", "RunSettings", "fit"]

LOG_EVERY = 20  # steps


class Batches(Protocol):
    """Training data. Both methods give the same answer on every call and in every process."""

    def plan(self, epoch: int) -> Sequence[Any]:
        """The epoch's batches in their order, as something cheap, such as lists of row numbers."""

    def collate(self, batch: Any) -> dict[str, torch.Tensor]:
        """The network's keyword arguments for one planned batch. Draw random numbers from torch only."""


def fit(
    network: torch.nn.Module,
    batches: Batches,
    settings: LoopSettings,
    name: str,
    dev_score: Callable[[], float] | None = None,
    *,
    run: RunSettings | None = None,
    identity: str = "",
) -> History:
    """Train in place. `network(**batch)` gives the loss; the network is left on the CPU in eval mode.

    `dev_score` is called with the network in eval mode on its training device. Higher is better, and the
    weights with the best score are the ones that stay. A checkpoint is resumed only if the settings, the
    network's shape, the first epoch's batches and `identity`, which names anything else, are the same.
    """
    return _Fit(network, batches, settings, name, run or RunSettings()).train(dev_score, identity)


class _Fit:
    """One run of the loop. Batches are numbered through the epochs, and dealt to the processes in turn."""

    def __init__(
        self, network: torch.nn.Module, batches: Batches, settings: LoopSettings, name: str, run: RunSettings
    ) -> None:
        self.network, self.batches, self.settings, self.name, self.run = network, batches, settings, name, run
        self.accelerator = start_accelerator(run)
        self.device = self.accelerator.device
        self.bf16 = uses_bf16(run.precision, self.device)
        self.epoch, self.plan = 0, batches.plan(0)
        self.per_epoch = len(self.plan)
        if not self.per_epoch:
            raise DialectNormError(
                f"{name}: there is nothing to train on. Give a corpus with standard forms."
            )
        self.per_step = settings.accumulation * self.accelerator.num_processes
        self.steps = math.ceil(self.per_epoch * settings.epochs / self.per_step)
        self.prepared = self.accelerator.prepare_model(network)
        self.trainable = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self.optimizer = torch.optim.AdamW(
            self.trainable,
            settings.learning_rate,
            betas=(0.9, 0.98),
            weight_decay=settings.weight_decay,
            fused=True,
        )

    def train(self, dev_score: Callable[[], float] | None, identity: str) -> History:
        history, checkpoint = History(), None
        best: Weights = {}
        if self.run.checkpoints is not None:
            checkpoint = Checkpoint(self.run.checkpoints, self.name, self.fingerprint(identity))
            history, best = checkpoint.restore(self.network, self.optimizer)
        if not history.finished:
            self.accelerator.init_trackers(self.name, {"steps": self.steps, "bf16": self.bf16})
            try:
                self.loop(history, best, dev_score, checkpoint if self.accelerator.is_main_process else None)
            finally:
                for tracker in self.accelerator.trackers:
                    tracker.finish()
        self.accelerator.wait_for_everyone()
        self.network.cpu().eval()
        return history

    def loop(
        self,
        history: History,
        best: Weights,
        dev_score: Callable[[], float] | None,
        checkpoint: Checkpoint | None,
    ) -> None:
        check_every = max(1, round(self.per_epoch * self.settings.check_every / self.per_step))
        bar = progress(None, self.name, "steps", self.steps - history.steps)
        bar.disable = bar.disable or not self.accelerator.is_main_process
        started, saved = time.process_time() - history.cpu_seconds, time.monotonic()
        losses: list[float] = []
        shown: dict[str, float] = {}
        self.prepared.train()
        with bar:
            while not history.finished:
                losses.append(self.step(history.steps))
                history.steps += 1
                history.finished = history.steps == self.steps
                news = {}
                if history.finished or history.steps % LOG_EVERY == 0:
                    news["loss"] = sum(losses) / len(losses)
                    losses.clear()
                if dev_score and (history.finished or history.steps % check_every == 0):
                    news["dev_score"] = self.check(dev_score, history, best)
                if news:
                    self.accelerator.log(news, step=history.steps)
                    shown |= news
                    bar.set_postfix(shown, refresh=False)
                bar.update()
                if history.finished and best:
                    copy_weights(best, self.network)
                history.cpu_seconds = time.process_time() - started
                if checkpoint and (
                    history.finished or time.monotonic() - saved >= 60 * self.run.checkpoint_minutes
                ):
                    checkpoint.save(history, self.network, self.optimizer, best)
                    saved = time.monotonic()

    def step(self, step: int) -> float:
        """Update the weights once, and give the mean loss of all processes."""
        settings, accelerator = self.settings, self.accelerator
        rising = (step + 1) / (settings.warmup * self.steps + 1)
        falling = (self.steps - step) / self.steps / (1 - settings.warmup)
        for group in self.optimizer.param_groups:
            group["lr"] = settings.learning_rate * min(rising, falling)
        first = step * self.per_step + accelerator.process_index * settings.accumulation
        numbers = range(first, first + settings.accumulation)
        total = torch.zeros((), device=self.device)
        for number in numbers:
            batch = {key: value.to(self.device) for key, value in self.batch(number).items()}
            with nullcontext() if number == numbers[-1] else accelerator.no_sync(self.prepared):
                with torch.autocast(self.device.type, torch.bfloat16) if self.bf16 else nullcontext():
                    loss = self.prepared(**batch).float() / settings.accumulation
                loss.backward()
            total += loss.detach()
        # Both numbers are the same in every process, so all of them stop together.
        mean = (accelerator.reduce(total, "mean") if accelerator.num_processes > 1 else total).item()
        norm = torch.nn.utils.clip_grad_norm_(self.trainable, 1.0).item()
        if not math.isfinite(mean + norm):
            what = f"the gradient is {norm}" if math.isfinite(mean) else f"the loss is {mean}"
            raise DialectNormError(f"{self.name}: {what} at step {step + 1}. {self.cause(step, batch)}")
        self.optimizer.step()
        self.optimizer.zero_grad()
        return mean

    def batch(self, number: int) -> dict[str, torch.Tensor]:
        """Seeding each batch by its number makes resuming exact with no random state to store."""
        epoch, position = divmod(number, self.per_epoch)
        if epoch != self.epoch:
            self.epoch, self.plan = epoch, self.batches.plan(epoch)
        seed = (self.settings.seed * 1_000_000_007 + number) % 2**32
        (torch.default_generator.manual_seed if self.device.type == "cpu" else torch.manual_seed)(seed)
        return self.batches.collate(self.plan[position % len(self.plan)])

    def check(self, dev_score: Callable[[], float], history: History, best: Weights) -> float:
        """Score the network, keep its weights if they are the best, and finish when patience runs out."""
        self.prepared.eval()
        with torch.no_grad():
            score = float(dev_score())
        self.prepared.train()
        if self.accelerator.num_processes > 1:
            score = self.accelerator.reduce(torch.tensor(score, device=self.device), "mean").item()
        if score >= max(history.dev_scores, default=-math.inf):
            best |= {
                name: tensor.to("cpu", copy=True) for name, tensor in changing_weights(self.network).items()
            }
        history.dev_scores.append(score)
        since_best = len(history.dev_scores) - 1 - history.dev_scores.index(max(history.dev_scores))
        if self.settings.patience is not None and since_best >= self.settings.patience:
            history.finished = True
        return score

    def cause(self, step: int, batch: dict[str, torch.Tensor]) -> str:
        """Why a step's numbers are not finite, and what to do."""
        for key, tensor in batch.items():
            if tensor.isnan().any():
                return f'The input "{key}" holds NaN. Check the training data.'
        if step > 0:
            other = ", or train in fp32" if self.bf16 else ""
            return (
                f"Training has diverged. Lower the learning rate from {self.settings.learning_rate:g}{other}."
            )
        for key, weight in self.network.named_parameters():
            if not weight.isfinite().all():
                return f'The starting weight "{key}" is not finite. Copy or download the base model again.'
        return "Nothing is trained yet, so the starting weights overflow or the batch has no target."

    def fingerprint(self, identity: str) -> str:
        shapes = [(name, tuple(tensor.shape)) for name, tensor in changing_weights(self.network).items()]
        digest = hashlib.sha256(repr((self.settings, self.per_step, self.steps, shapes, identity)).encode())
        for number in range(min(self.per_epoch, self.steps * self.per_step)):
            for _, tensor in sorted(self.batch(number).items()):
                digest.update(tensor.cpu().numpy().tobytes())
        return digest.hexdigest()
