"""Running a network on token ids."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from transformers import GenerationConfig, LogitsProcessor, LogitsProcessorList

Generated = tuple[list[int], list[float]]  # token ids, and the log probability of each
BATCH_TOKENS = 2048


def output_limit(source: Sequence[int]) -> int:
    """More tokens than a true answer needs. An output that runs into this limit is redone, never used."""
    return 2 * len(source) + 24


def padded(rows: Sequence[Sequence[int]], padding: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[padding] * (width - len(row))] for row in rows])


class _BestScores(LogitsProcessor):
    """Notes the log probability of each greedy choice; `output_scores` would keep the whole vocabulary's."""

    def __init__(self) -> None:
        self.steps: list[torch.Tensor] = []

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        self.steps.append(scores.amax(-1) - scores.logsumexp(-1))
        return scores


@dataclass
class Generator:
    """Calls `generate` on batches of similar length. Only greedy search gives log probabilities."""

    network: Any
    batch_size: int | None = None  # prompts; by default as many as make BATCH_TOKENS
    num_beams: int = 1

    def __call__(self, sources: Sequence[Sequence[int]]) -> list[Generated]:
        results: dict[int, Generated] = {}
        for batch in self._batches(sources):
            results.update(zip(batch, self.generate([sources[row] for row in batch]), strict=True))
        return [results[row] for row in range(len(sources))]

    def _batches(self, sources: Sequence[Sequence[int]]) -> Iterator[list[int]]:
        order = sorted(range(len(sources)), key=lambda row: -len(sources[row]))
        start = 0
        while start < len(order):
            size = self.batch_size or min(256, max(16, BATCH_TOKENS // len(sources[order[start]])))
            yield order[start : start + size]
            start += size

    def generate(self, sources: Sequence[Sequence[int]]) -> list[Generated]:
        """One batch, with its longest source first."""
        config, device = self.network.config, self.network.device
        ids, best = padded(sources, config.pad_token_id).to(device), _BestScores()
        search = GenerationConfig(
            max_new_tokens=output_limit(sources[0]),
            num_beams=self.num_beams,
            do_sample=False,
            decoder_start_token_id=config.decoder_start_token_id,
            eos_token_id=config.eos_token_id,
            pad_token_id=config.pad_token_id,
        )
        bf16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        with torch.inference_mode(), torch.autocast("cuda", torch.bfloat16) if bf16 else nullcontext():
            output = self.network.generate(
                input_ids=ids,
                attention_mask=ids != config.pad_token_id,
                generation_config=search,
                logits_processor=LogitsProcessorList([best] if self.num_beams == 1 else []),
            )[:, 1:]
        scores = torch.stack(best.steps, 1)[:, : output.shape[1]] if best.steps else torch.zeros(output.shape)
        # Each row keeps to its own limit, so that its batch makes no difference.
        rows = zip(output.tolist(), scores.tolist(), map(output_limit, sources), strict=True)
        return [(tokens[:limit], logs[:limit]) for tokens, logs, limit in rows]
