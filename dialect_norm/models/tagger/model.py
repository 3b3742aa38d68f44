"""The default model, and its files: safetensors and JSON."""

import gzip
import json
import zlib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch.overrides import TorchFunctionMode

from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError
from dialect_norm.models.base import Readings
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.models.ranking.ranker import Ranker
from dialect_norm.models.tagger.characters import CharacterTagger
from dialect_norm.models.tagger.context import ContextNetwork
from dialect_norm.models.tagger.corrections import Corrections
from dialect_norm.models.tagger.featurizer import Featurizer
from dialect_norm.models.tagger.search import Prefixes
from dialect_norm.models.tagger.usage import Usage


@dataclass
class TaggerModel:
    """Candidates and their evidence from the featurizer, probabilities from the ranker."""

    info: ModelInfo
    featurizer: Featurizer
    ranker: Ranker
    corrections: Corrections | None = None  # of a model that a user has adapted

    @property
    def known_words(self) -> Container[str]:
        return self.featurizer.lexicon.pairs

    @property
    def vocabulary(self) -> Container[str]:
        """The words of the standard language."""
        return self.featurizer.lexicon.vocabulary

    @property
    def networks(self) -> torch.nn.ModuleDict:
        return torch.nn.ModuleDict(
            {"tagger": self.featurizer.tagger, "context": self.featurizer.context, "ranker": self.ranker}
        )

    def predict(
        self,
        utterances: Sequence[Sequence[str]],
        dialects: Sequence[str | None],
        capitals: Sequence[Sequence[int]] | None = None,
    ) -> list[list[Readings]]:
        rows = {
            label: tuple(n + 1 for n in self.info.labels.members[label]) for label in set(dialects) if label
        }
        parts = self.featurizer.extract_in_parts(
            utterances, [rows[label] if label else () for label in dialects], capitals
        )
        words: Iterator[Readings] = chain.from_iterable(map(self.ranker.rank, parts))
        if self.corrections:
            words = map(self.corrections.revised, chain.from_iterable(utterances), words)
        return [list(islice(words, len(utterance))) for utterance in utterances]

    def save(self, folder: Path) -> None:
        save(self, folder)


LARGE = 16_000  # a matrix with more values is stored as int8, with a scale for each row
MOST_BYTES = 500_000_000  # of an unpacked JSON file; the largest bundled one has about 5 million
USAGE = ("sizes", "labels", "counts")

Tensors = dict[str, torch.Tensor]


def pack(weights: Tensors) -> Tensors:
    packed = {}
    for name, weight in weights.items():
        weight = weight.detach().cpu()
        if weight.ndim == 2 and weight.numel() > LARGE and not name.endswith("profiles"):
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            packed[f"{name}.scale"], weight = scale, (weight / scale).round().to(torch.int8)
        packed[name] = weight.contiguous()
    return packed


def unpack(packed: Tensors) -> Tensors:
    scales = {f"{name}.scale": name for name, weight in packed.items() if weight.dtype == torch.int8}
    plain = packed.keys() - scales.keys() - set(scales.values())
    weights = {name: packed[name].to(torch.float32, copy=True) for name in plain}
    # numpy asks for large pages, which makes a table quicker to fill and to read from.
    return weights | {
        name: torch.from_numpy(packed[name].numpy() * packed[scale].numpy()) for scale, name in scales.items()
    }


def save(model: TaggerModel, folder: Path) -> None:
    lexicon, tagger, context = model.featurizer.lexicon, model.featurizer.tagger, model.featurizer.context
    tensors = pack(model.networks.state_dict())
    tensors["prefixes"] = torch.from_numpy(tagger.prefixes.bits)
    for name in USAGE:
        array = getattr(model.featurizer.usage, name)
        tensors[f"usage.{name}"] = torch.from_numpy(array.astype(np.min_scalar_type(array.max())))
    save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})
    _write(folder / "lexicon.json.gz", lexicon.to_json())
    shapes = {
        "tagger": {
            "width": tagger.width,
            "grams": len(tagger.grams),
            "characters": tagger.characters,
            "rewrites": tagger.rewrites,
        },
        "context": {"size": context.size, "width": context.width, "traits": context.features},
        "mixed": model.featurizer.mixed,
        "ranker": {"width": model.ranker.width},
    }
    if model.corrections:
        _write(folder / "corrections.json.gz", model.corrections.stored())
        shapes["corrections"] = True
    if model.featurizer.speller:
        model.featurizer.speller.save(folder)
    _write(folder / "networks.json.gz", shapes | ({"speller": True} if model.featurizer.speller else {}))


class _Undrawn(TorchFunctionMode):
    """Leaves new weights undrawn, which saves time and memory, and leaves the caller's random numbers alone."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__name__", "") in ("normal_", "uniform_", "kaiming_uniform_"):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **(kwargs or {}))


@collector_paused()
def load(folder: Path, info: ModelInfo, device: str) -> TaggerModel:
    counts, shapes = _read(folder / "lexicon.json"), _read(folder / "networks.json")
    lexicon, labels = TrainingLexicon.from_json(counts), len(info.labels.trained)
    tensors = load_file(folder / "model.safetensors")
    said = [tensors.pop(f"usage.{name}").numpy() for name in USAGE]
    prefixes = Prefixes(tensors.pop("prefixes").numpy())
    weights = unpack(tensors)
    usage = Usage(lexicon, weights["context.dialects.profiles"].numpy(), *said)
    with _Undrawn():
        tagger = CharacterTagger(labels=labels, **shapes["tagger"])
        stored = shapes["context"]
        context = ContextNetwork(stored["traits"], labels, stored["size"], stored["width"])
        featurizer = Featurizer(lexicon, usage, tagger, context, mixed=shapes.get("mixed", False))
        model = TaggerModel(info, featurizer, Ranker(len(featurizer.prior), **shapes.get("ranker", {})))
    tagger.prefixes = prefixes
    if shapes.get("corrections"):
        model.corrections = Corrections.of_stored(_read(folder / "corrections.json"), lexicon)
    if shapes.get("speller"):
        from dialect_norm.models.csmt.speller import Speller  # Only such a model waits for numba to load.

        model.featurizer.speller = Speller.load(folder, lexicon)
    try:
        model.networks.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise ValueError("model.safetensors does not match networks.json.gz") from error
    try:
        model.networks.eval().to(device)
    except (RuntimeError, AssertionError) as error:
        raise DialectNormError(f'device "{device}" is not available to torch here. Use cpu.') from error
    return model


def _write(path: Path, content: Any) -> None:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def _read(path: Path) -> Any:
    """Format 1 has the plain file, and later ones compress it."""
    packed = path.with_suffix(".json.gz")
    if not packed.exists():
        return json.loads(path.read_bytes())
    try:
        with gzip.open(packed) as file:
            content = file.read(MOST_BYTES + 1)
    except (EOFError, zlib.error) as error:
        raise ValueError(f"{packed.name}: {error}") from error
    if len(content) > MOST_BYTES:
        raise ValueError(f"{packed.name} unpacks to more than {MOST_BYTES:,} bytes")
    return json.loads(content)
