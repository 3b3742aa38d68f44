"""A linear layer that multiplies with oneDNN, as torch's LSTM does."""

import torch
from torch import nn

LEAST_ROWS = 1024  # oneDNN compiles a kernel for each new shape, which fewer rows do not repay
_WIDE = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
_ONEDNN = getattr(torch.ops.mkldnn, "_linear_pointwise", None) if _WIDE else None


class Linear(nn.Linear):
    """In fp32 torch takes MKL, which leaves AVX-512 unused on AMD's processors and is then half as fast."""

    def __init__(self, inputs: int, outputs: int, gelu: bool = False) -> None:
        super().__init__(inputs, outputs)
        self.gelu = gelu  # whether that activation follows

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        fits = (
            input.is_cpu
            and input.dtype == self.weight.dtype
            and input.numel() >= LEAST_ROWS * self.in_features
        )
        if _ONEDNN and fits and torch.is_inference_mode_enabled():
            return _ONEDNN(input, self.weight, self.bias, "gelu" if self.gelu else "none", [], "none")
        return nn.functional.gelu(super().forward(input)) if self.gelu else super().forward(input)
