"""Setting up accelerate for the processes, device and precision of a run."""

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.tracking import get_available_trackers

from dialect_norm.core.errors import DialectNormError
from dialect_norm.training.settings.loop import RunSettings


def start_accelerator(run: RunSettings) -> Accelerator:
    """Join the other processes of the run, if there are any. It may be called many times."""
    installed = [str(tracker) for tracker in get_available_trackers()] if run.trackers else []
    for tracker in run.trackers:
        if isinstance(tracker, str) and tracker not in installed:
            raise DialectNormError(
                f'tracker "{tracker}" is unknown or not installed. Install one that accelerate supports, '
                f"such as tensorboard. Installed now: {', '.join(installed) or 'none'}."
            )
    gpu = torch.accelerator.current_accelerator(check_available=True)
    if run.device not in ("auto", "cpu", gpu and gpu.type):
        raise DialectNormError(f'device "{run.device}" is not available to torch here. Use cpu or auto.')
    accelerator = Accelerator(
        # Without this, processes that torchrun starts on a CPU each train alone.
        cpu=run.device == "cpu" or gpu is None,
        # The loop casts by itself: accelerate fixes one precision for the process, and may be set to fp16.
        mixed_precision="no",
        log_with=list(run.trackers) or None,
        project_dir=run.tracker_folder,
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    if accelerator.distributed_type in ("DEEPSPEED", "FSDP", "MEGATRON_LM"):
        raise DialectNormError(
            f"accelerate is set to {accelerator.distributed_type}, which shards the weights. "
            "Launch with plain data parallelism (--multi_gpu)."
        )
    return accelerator


def uses_bf16(precision: str, device: torch.device) -> bool:
    """Whether to compute in bf16. Emulated bf16 is slower than fp32, so `auto` asks for the hardware."""
    if precision != "auto":
        return precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
