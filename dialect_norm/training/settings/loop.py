"""Settings of the training loop. Reading them needs no torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dialect_norm.core.errors import DialectNormError


def require(holds: bool, name: str, value: Any, wanted: str) -> None:
    """Refuse a setting's value, and say what is wanted."""
    if not holds:
        raise DialectNormError(f"{name} is {value!r}, and must be {wanted}.")


@dataclass(frozen=True)
class LoopSettings:
    """AdamW, with a learning rate that rises and then falls linearly to zero."""

    epochs: float
    learning_rate: float
    weight_decay: float = 0.01
    warmup: float = 0.03  # share of all steps
    seed: int = 0
    accumulation: int = 1  # batches that each process reads for one step
    check_every: float = 1.0  # epochs between dev scores
    patience: int | None = None  # dev scores without a new best before training stops

    def __post_init__(self) -> None:
        for name in ("epochs", "learning_rate", "accumulation", "check_every"):
            require(0 < getattr(self, name) < float("inf"), name, getattr(self, name), "above 0")
        require(self.weight_decay >= 0, "weight_decay", self.weight_decay, "0 or more")
        require(0 <= self.warmup < 1, "warmup", self.warmup, "from 0 to below 1")
        require(self.patience is None or self.patience > 0, "patience", self.patience, "above 0")


@dataclass(frozen=True)
class RunSettings:
    """The choices that belong to the machine, and not to the recipe."""

    checkpoints: Path | None = None  # a run resumes from this folder; each network has a subfolder
    checkpoint_minutes: float = 2.0
    trackers: tuple[Any, ...] = ()  # accelerate's names, such as "tensorboard", or its tracker objects
    tracker_folder: Path = Path("runs")
    precision: str = "auto"  # bf16 where the hardware has it, otherwise fp32
    device: str = "auto"  # the GPU that accelerate gives this process, otherwise the CPU

    def __post_init__(self) -> None:
        wanted = "auto, bf16 or fp32 (T5 models overflow in fp16)"
        require(self.precision in ("auto", "bf16", "fp32"), "precision", self.precision, wanted)
        wanted = "auto, cpu, cuda or mps (CUDA_VISIBLE_DEVICES picks among GPUs)"
        require(self.device in ("auto", "cpu", "cuda", "mps"), "device", self.device, wanted)
        require(self.checkpoint_minutes >= 0, "checkpoint_minutes", self.checkpoint_minutes, "0 or more")
