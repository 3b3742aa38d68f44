"""A T5-family network as a `WordModel`, and its folder.

A merged or fully trained model is a plain transformers checkpoint. A LoRA adapter lies in `adapter/`:
at the top of the folder, transformers would load it onto a base that has no rows for the labels.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.core.versions import stored_fields
from dialect_norm.models.base import Readings
from dialect_norm.models.folder import INFO_FILE, ModelInfo, model_path
from dialect_norm.models.seq2seq.network import (
    cached_if_offline,
    grow_vocabulary,
    load_checkpoint,
    load_pretrained,
    load_tokenizer,
    quietly,
    weights_digest,
)
from dialect_norm.models.seq2seq.standalone.decoding import Generate, decode
from dialect_norm.models.seq2seq.standalone.generation import Generator
from dialect_norm.models.seq2seq.standalone.prompts import Prompts
from dialect_norm.models.seq2seq.translator import Translator

FORMAT_VERSION = 1
LAYOUT_FILE = "seq2seq.json"
ADAPTER = "adapter"


def label_token(label: str) -> str:
    return f"<{label}>"


@dataclass(frozen=True)
class Base:
    """The model that an adapter belongs on."""

    name: str  # a Hub id or an absolute path
    digest: str


class Seq2SeqModel:
    """`network` is a transformers model, or a peft model if `base` is given."""

    known_words = None

    def __init__(self, network: Any, prompts: Prompts, info: ModelInfo, base: Base | None = None) -> None:
        self.network, self.prompts, self.info, self.base = network, prompts, info, base
        self.generate: Generate = Generator(network)
        added = prompts.tokenizer.get_added_vocab()
        # The language of a one-language model is a label that says nothing, and has no token.
        self.label_ids = {label: added.get(label_token(label)) for label in info.labels.all}

    def predict(
        self, utterances: Sequence[Sequence[str]], dialects: Sequence[str | None]
    ) -> list[list[Readings]]:
        labels = [None if dialect is None else self.label_ids[dialect] for dialect in dialects]
        readings = decode(utterances, labels, self.prompts, self.generate, set(self.info.characters))
        return [[[reading] for reading in row] for row in readings]

    def merge(self) -> None:
        """Fold a LoRA adapter into the weights. The model then saves as a plain checkpoint."""
        if self.base is not None:
            self.network, self.base = self.network.merge_and_unload(), None
            self.generate = Generator(self.network)
            self.info.training["adapter"] = False

    def save(self, folder: Path) -> None:
        layout = {"context": self.prompts.context, "max_characters": self.prompts.max_characters}
        base = self.base and vars(self.base)
        text = json.dumps({"format_version": FORMAT_VERSION, **layout, "base": base}, indent=2)
        (folder / LAYOUT_FILE).write_text(text + "\n", encoding="utf-8")
        with quietly():
            if self.base is None:
                self.network.config.dialect_norm = layout | self._pipeline_facts()
                self.network.save_pretrained(folder)
            else:
                folder /= ADAPTER
                self.network.save_pretrained(folder, save_embedding_layers=False)
                (folder / "README.md").unlink(missing_ok=True)  # peft's empty form
            self.prompts.tokenizer.save_pretrained(folder)

    def _pipeline_facts(self) -> dict[str, Any]:
        """What the folder's own pipeline reads from config.json, as it cannot import this package."""
        labels = {}
        for label in self.info.labels.members:
            for name in (label, label.partition(":")[2]):
                with suppress(DialectNormError):  # An ambiguous name needs its kind in front.
                    labels[fold(name)] = self.label_ids[self.info.labels.resolve(name)]
        return {
            "labels": labels,
            "characters": self.info.characters,
            "spellings": self.info.casing.after_lower,
            "text_forms": self.info.text_forms,
            "nouns": self.info.nouns,
        }

    @classmethod
    def load(
        cls, folder: Path, info: ModelInfo, device: str = "cpu", dropout: float | None = None
    ) -> "Seq2SeqModel":
        context, max_characters, base = _read_layout(folder / LAYOUT_FILE)
        if base is None:
            network, tokenizer = load_checkpoint(folder, dropout)
        else:
            network, tokenizer = _load_adapter(folder / ADAPTER, base, dropout)
        model = cls(network.eval(), Prompts(tokenizer, context, max_characters), info, base)
        if device == "ctranslate2":
            model.merge()
            model.generate = Translator(model.network, tokenizer)
            return model
        try:
            network.to(device)
        except (RuntimeError, AssertionError) as error:  # torch asserts that it is built with CUDA.
            raise DialectNormError(f'device "{device}" is not available to torch here. Use cpu.') from error
        return model


load = Seq2SeqModel.load


def load_base(name: str, dropout: float | None = None) -> tuple[Any, Any, Seq2SeqModel | None]:
    """A plain network and its tokenizer, and the whole model too if it is one of ours."""
    source = cached_if_offline(name)
    folder = _own_folder(source)
    if folder is None:
        return *load_pretrained(source, dropout), None
    info = ModelInfo.load(folder)
    if info.method != "seq2seq":
        raise DialectNormError(
            f"{name}: is a {info.method} model, and cannot be the base of a seq2seq model."
        )
    model = Seq2SeqModel.load(folder, info, dropout=dropout)
    model.merge()
    return model.network.requires_grad_(), model.prompts.tokenizer, model


def _own_folder(name: str) -> Path | None:
    """The folder of a dialect-norm model. Of any other Hub repository, transformers downloads less."""
    path = Path(name)
    if len(path.parts) == 2 and not name.startswith(("/", ".", "~")) and not path.parent.is_dir():
        from huggingface_hub import hf_hub_download

        try:
            hf_hub_download(name, INFO_FILE)
        except (OSError, ValueError):
            return None
    folder = model_path(name)
    return folder if (folder / INFO_FILE).exists() else None


def _read_layout(path: Path) -> tuple[str, int, Base | None]:
    with stored_fields(path, FORMAT_VERSION, "Copy or train the model again.") as layout:
        return layout["context"], layout["max_characters"], layout["base"] and Base(**layout["base"])


def _load_adapter(folder: Path, base: Base, dropout: float | None) -> tuple[Any, Any]:
    from peft import PeftModel

    if not (folder / "adapter_model.safetensors").is_file():  # peft would fall back on a pickle, or the Hub.
        raise DialectNormError(f"{folder}: has no adapter_model.safetensors. Copy or train the model again.")
    try:
        network, _, _ = load_base(base.name, dropout)
    except DialectNormError as error:
        raise DialectNormError(f"{folder}: this adapter needs its base model. {error}") from error
    if weights_digest(network) != base.digest:
        raise DialectNormError(
            f"{folder}: its base {base.name} has changed. Restore the base, or train again."
        )
    try:
        tokenizer = load_tokenizer(folder)
        grow_vocabulary(network, len(tokenizer))
        return PeftModel.from_pretrained(network, folder, torch_device="cpu"), tokenizer
    except (OSError, ValueError, SafetensorError) as error:
        raise DialectNormError(f"{folder}: damaged ({error!r}). Copy or train the model again.") from error
