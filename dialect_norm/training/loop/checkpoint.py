"""The state of a training run, kept in one safetensors file so that a kill never leaves half of it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import quote

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import atomic_file
from dialect_norm.core.versions import check_version

FORMAT_VERSION = 1
Weights = dict[str, torch.Tensor]


@dataclass
class History:
    """How far a run has come, over all its starts."""

    steps: int = 0
    dev_scores: list[float] = field(default_factory=list)
    cpu_seconds: float = 0.0  # of the main process
    finished: bool = False


def changing_weights(network: torch.nn.Module) -> Weights:
    """The tensors that training changes. They share their memory with the network."""
    trainable = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    return {name: tensor.detach() for name, tensor in (trainable | dict(network.named_buffers())).items()}


def copy_weights(source: Weights, network: torch.nn.Module) -> None:
    for name, tensor in changing_weights(network).items():
        tensor.copy_(source[name])


class Checkpoint:
    """One network's latest state. `fingerprint` stands for the data and settings that it belongs to."""

    def __init__(self, folder: Path, name: str, fingerprint: str) -> None:
        self.path = folder / quote(name, safe="") / "checkpoint.safetensors"
        self.fingerprint = fingerprint

    def save(
        self, history: History, network: torch.nn.Module, optimizer: torch.optim.Optimizer, best: Weights
    ) -> None:
        parts = {"weights": changing_weights(network)}
        if not history.finished:
            parts["best"] = best
            parts |= {str(index): state for index, state in optimizer.state_dict()["state"].items()}
        tensors = {
            f"{part}/{name}": tensor.cpu().contiguous()
            for part, named in parts.items()
            for name, tensor in named.items()
        }
        metadata = {
            "format_version": str(FORMAT_VERSION),
            "fingerprint": self.fingerprint,
            "history": json.dumps(asdict(history)),
        }
        for leftover in self.path.parent.glob(".*"):  # of a run that was killed while it saved
            leftover.unlink()
        with atomic_file(self.path, overwrite=True) as scratch:
            save_file(tensors, scratch, metadata)

    def restore(self, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> tuple[History, Weights]:
        """Load the saved state, if there is one. Gives the history, and the best weights so far."""
        if not self.path.exists():
            return History(), {}
        way_out = "Delete it to start afresh, or choose another checkpoint folder."
        parts: dict[str, Weights] = {}
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
                if not metadata.get("format_version", "").isdecimal():
                    raise DialectNormError(f"{self.path}: not a checkpoint. {way_out}")
                check_version(self.path, int(metadata["format_version"]), FORMAT_VERSION)
                if metadata["fingerprint"] != self.fingerprint:
                    raise DialectNormError(
                        f"{self.path}: belongs to other data, settings or number of processes. {way_out}"
                    )
                for key in file.keys():  # noqa: SIM118 (the file is not a dict)
                    part, _, name = key.partition("/")
                    parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
        except SafetensorError as error:
            raise DialectNormError(f"{self.path}: damaged ({error}). {way_out}") from error
        copy_weights(parts.pop("weights"), network)
        best = parts.pop("best", {})
        state = {int(index): tensors for index, tensors in parts.items()}
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        return History(**json.loads(metadata["history"])), best
