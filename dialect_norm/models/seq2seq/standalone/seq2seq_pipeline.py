"""The `text2text-generation` pipeline of a seq2seq checkpoint."""

import difflib
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from transformers.utils import cached_file

from .calling import TextPipeline
from .decoding import Reading, decode
from .generation import Generator
from .noun_model import NounModel
from .prompts import Prompts
from .running_text import find_words, fold, recased, rewrite, with_nouns
from .text_forms import TextForms

MODULES = (
    "calling", "decoding", "generation", "noun_model", "prompts", "running_text", "seq2seq_pipeline", "text_forms"
)  # fmt: skip


class Seq2SeqPipeline(TextPipeline):
    """Normalizes the words of each text, and keeps the rest of it."""

    _load_tokenizer = True
    options = ("dialect", "num_beams")

    def __init__(self, model: Any, **options: Any) -> None:
        super().__init__(model, **options)
        self.facts = model.config.dialect_norm
        self.prompts = Prompts(self.tokenizer, self.facts["context"], self.facts["max_characters"])
        self.text_forms = TextForms(self.facts["text_forms"])
        self.nouns = NounModel(self.facts["nouns"]) if self.facts["nouns"] else None

    def normalize(self, texts: list[str], dialects: list[str | None], **options: Any) -> Iterator[str]:
        split = [[(line, find_words(line)) for line in text.splitlines(keepends=True)] for text in texts]
        labels = [
            label for lines, label in zip(split, map(self._label, dialects), strict=True) for _ in lines
        ]
        utterances = [[fold(word[0]) for word in words] for lines in split for _, words in lines]
        generate = Generator(self.model, **options)
        readings = iter(decode(utterances, labels, self.prompts, generate, set(self.facts["characters"])))
        for lines in split:
            yield "".join(
                self._standard(line, words, own)
                for (line, words), own in zip(lines, islice(readings, len(lines)), strict=True)
            )

    def _standard(self, line: str, words: list[Any], readings: list[Reading]) -> str:
        forms = []
        for word, reading in zip(words, readings, strict=True):
            [(form, _)] = self.text_forms.readings(fold(word[0]), [reading])
            forms.append(recased(word[0], form, self.facts["spellings"]))
        return rewrite(line, words, with_nouns(line, words, forms, self.nouns) if self.nouns else forms)

    def _label(self, dialect: str | None) -> int | None:
        if dialect is None:
            return None
        labels, typed = self.facts["labels"], fold(dialect.strip())
        if typed not in labels:
            near = [label for label in labels if label.endswith(f":{typed}")]
            near = near or difflib.get_close_matches(typed, labels, 5, 0)
            hint = f"The nearest labels are: {', '.join(near)}." if near else "This model has no labels."
            raise ValueError(f'unknown or ambiguous dialect "{dialect}". {hint}')
        return labels[typed]

    def save_pretrained(self, save_directory: Any, **options: Any) -> None:
        """Save the checkpoint with the files that transformers knows nothing of."""
        source = str(self.model.name_or_path)
        super().save_pretrained(save_directory, **options)
        for name in ("dialect_norm.json", "seq2seq.json", *(f"{module}.py" for module in MODULES)):
            path, copy = Path(str(cached_file(source, name))), Path(save_directory, name)
            if path.resolve() != copy.resolve():
                shutil.copyfile(path, copy)
