"""The default model on disk: safetensors and JSON."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from dialect_norm.errors import DialectNormError
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.tagger.characters import CharacterTagger
from dialect_norm.models.tagger.context import ContextNetwork
from dialect_norm.models.tagger.evidence import FEATURES, Witnesses
from dialect_norm.models.tagger.lexicon import Lexicon
from dialect_norm.models.tagger.model import TaggerModel
from dialect_norm.models.tagger.ranker import Ranker

LARGE = 20_000  # a matrix with more values is stored as int8, with a scale for each row

Tensors = dict[str, torch.Tensor]


def pack(weights: Tensors) -> Tensors:
    packed = {}
    for name, weight in weights.items():
        weight = weight.detach().cpu()
        if weight.ndim == 2 and weight.numel() > LARGE:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            packed[f"{name}.scale"], weight = scale, (weight / scale).round().to(torch.int8)
        packed[name] = weight.contiguous()
    return packed


def unpack(packed: Tensors) -> Tensors:
    scales = {f"{name}.scale": name for name, weight in packed.items() if weight.dtype == torch.int8}
    weights = {name: weight for name, weight in packed.items() if name not in scales}
    return weights | {name: packed[name] * packed[scale] for scale, name in scales.items()}


def save(model: TaggerModel, folder: Path) -> None:
    lexicon, tagger, context = model.witnesses.lexicon, model.witnesses.tagger, model.witnesses.context
    save_file(pack(model.networks.state_dict()), folder / "model.safetensors", metadata={"format": "pt"})
    _write(
        folder / "lexicon.json", {"language": lexicon.language, "pairs": lexicon.pairs, "text": lexicon.text}
    )
    shapes = {
        "tagger": {"width": tagger.width, "characters": tagger.characters, "rewrites": tagger.rewrites},
        "context": {"size": context.size, "width": context.width, "traits": context.traits},
    }
    if model.witnesses.speller:
        model.witnesses.speller.save(folder)
    _write(folder / "networks.json", shapes | ({"speller": True} if model.witnesses.speller else {}))


def load(folder: Path, info: ModelInfo, device: str) -> TaggerModel:
    lexicon, shapes = (json.loads((folder / name).read_bytes()) for name in ("lexicon.json", "networks.json"))
    labels = len(info.labels.trained)
    with torch.random.fork_rng(devices=[]):  # loading a model leaves the caller's random numbers alone
        tagger = CharacterTagger(labels=labels, **shapes["tagger"])
        context = ContextNetwork(labels=labels, **shapes["context"])
        model = TaggerModel(info, Witnesses(Lexicon(**lexicon), tagger, context), Ranker(FEATURES))
    if shapes.get("speller"):
        from dialect_norm.models.csmt.speller import Speller  # Only such a model waits for numba to load.

        model.witnesses.speller = Speller.load(folder, model.witnesses.lexicon)
    try:
        model.networks.load_state_dict(unpack(load_file(folder / "model.safetensors")))
    except RuntimeError as error:
        raise ValueError("model.safetensors does not match networks.json") from error
    try:
        model.networks.eval().to(device)
    except (RuntimeError, AssertionError) as error:
        raise DialectNormError(f'device "{device}" is not available to torch here. Use cpu.') from error
    return model


def _write(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
