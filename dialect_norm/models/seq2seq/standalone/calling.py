"""What the pipeline of every dialect-norm model takes and gives."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import islice, repeat
from typing import Any

import torch
from transformers import Pipeline

Output = dict[str, str]
READ_AHEAD = 4096  # texts
# Callers of this task pass these out of habit. They have no effect here, as nothing is ever cut.
LENGTH_LIMITS = ("max_length", "max_new_tokens", "truncation")


class TextPipeline(Pipeline):
    """Dialect texts in, one `{"generated_text": ...}` for each out.

    The base class pads and batches text by text. Here a model cuts texts up and sorts the pieces by length,
    so `__call__` hands it many texts at a time.
    """

    _load_tokenizer: Any = False
    _load_processor: Any = False
    _load_feature_extractor: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    options: tuple[str, ...] = ("dialect",)

    def __init__(self, model: Any, device: Any = None, **options: Any) -> None:
        # Among several processes, the base class ignores `device` and leaves the model where it is.
        if isinstance(device, str | torch.device):
            model.to(device)
        super().__init__(model, device=device, **options)

    @abstractmethod
    def normalize(self, texts: list[str], dialects: list[str | None], **options: Any) -> Iterable[str]:
        """The standard text for each dialect text."""

    def __call__(self, inputs: Any, **options: Any) -> list[Output] | Iterator[Output]:  # type: ignore[override]
        """Take a text, a row, or many of them. An input without a length is read, and answered, lazily."""
        batch_size = options.pop("batch_size", None) or self._batch_size
        if batch_size is not None and batch_size < 1:
            raise ValueError(f"batch_size is {batch_size}, and must be 1 or more.")
        options = self._forward_params | self._sanitize_parameters(**options)[1]
        if isinstance(inputs, str | Mapping) or not (
            isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")
        ):
            inputs = [inputs]
        dialect = options.pop("dialect", None)
        if isinstance(dialect, Iterable) and not isinstance(dialect, str):
            labelled = _one_label_each(inputs, dialect)
        else:
            labelled = zip(inputs, repeat(dialect))
        rows = (self.preprocess(row, dialect=label) for row, label in labelled)
        lazy = not isinstance(inputs, Sized)
        size = batch_size if lazy and batch_size else READ_AHEAD
        outputs = (
            self.postprocess(text)
            for chunk in iter(lambda: list(islice(rows, size)), [])
            for text in self._forward(chunk, batch_size=batch_size, **options)
        )
        return outputs if lazy else list(outputs)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict, dict, dict]:
        for name in options:
            if name not in (*self.options, *LENGTH_LIMITS):
                raise ValueError(
                    f'no option "{name}". This pipeline takes batch_size, {", ".join(self.options)}.'
                )
        return {}, {name: value for name, value in options.items() if name in self.options}, {}

    def preprocess(self, row: Any, dialect: Any = None) -> Any:  # type: ignore[override]
        if isinstance(row, Mapping):
            if "text" not in row:
                columns = ", ".join(map(str, row))
                raise ValueError(
                    f'a row has no "text", only: {columns}. Pass one column, as dataset["name"].'
                )
            row, dialect = row["text"], dialect if row.get("dialect") is None else row["dialect"]
        if not isinstance(row, str):
            raise ValueError(f"an input is {type(row).__name__}, and must be text. Give an empty cell as ''.")
        return row, None if dialect in (None, "") else str(dialect)

    def _forward(self, rows: Any, **options: Any) -> Any:  # type: ignore[override]
        return self.normalize([text for text, _ in rows], [dialect for _, dialect in rows], **options)

    def postprocess(self, text: Any, **_: Any) -> Output:  # type: ignore[override]
        return {"generated_text": text}


def _one_label_each(rows: Iterable[Any], dialects: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    labels, end = iter(dialects), object()
    for row in rows:
        if (label := next(labels, end)) is end:
            raise ValueError(
                "there are more texts than dialect labels. Give one label, or one for each text."
            )
        yield row, label
    if next(labels, end) is not end:
        raise ValueError("there are more dialect labels than texts. Give one label, or one for each text.")
