"""`Normalizer` in the shape that `transformers.pipeline` loads. A model folder's stub imports it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from transformers import PreTrainedConfig, PreTrainedModel

from dialect_norm.models.folder import MODEL_FILES
from dialect_norm.models.seq2seq.standalone.calling import TextPipeline
from dialect_norm.normalizer import Normalizer


class DialectNormConfig(PreTrainedConfig):
    model_type = "dialect-norm"


class DialectNormModel(PreTrainedModel):
    """Only finds the folder. The pipeline loads the weights, once it has settled on a device."""

    config_class = DialectNormConfig

    def __init__(self, config: DialectNormConfig, folder: Path) -> None:
        super().__init__(config)
        self.folder = folder
        # transformers reads a model's device and dtype from its first parameter.
        self.anchor = torch.nn.Parameter(torch.zeros(()), requires_grad=False)

    @classmethod
    def from_pretrained(cls, name: Any, *_: Any, config: Any = None, **options: Any) -> "DialectNormModel":  # type: ignore[override]
        if not Path(name).is_dir():
            hub = {
                key: options[key]
                for key in ("revision", "token", "cache_dir", "local_files_only")
                if key in options
            }
            name = snapshot_download(name, allow_patterns=MODEL_FILES, **hub)
        return cls(config or DialectNormConfig(), Path(name))


class DialectNormPipeline(TextPipeline):
    """Gives exactly what `Normalizer` gives."""

    def __init__(self, model: DialectNormModel, **options: Any) -> None:
        super().__init__(model, **options)
        self.normalizer = Normalizer.from_pretrained(
            model.folder, device=str(self.device), allow_reverse=True
        )

    def normalize(self, texts: list[str], dialects: list[str | None], **_: Any) -> Iterable[str]:
        return (result.text for result in self.normalizer.stream(texts, dialects))

    def save_pretrained(self, save_directory: Any, **options: Any) -> None:
        self.normalizer.save_pretrained(save_directory, **options)
