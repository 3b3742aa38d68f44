"""The statistical model on disk: safetensors and JSON."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import load_file
from safetensors.numpy import save as serialize

from dialect_norm.models.csmt.context import Trigrams
from dialect_norm.models.csmt.model import FEATURES, UNTUNED, CsmtModel, Decoder
from dialect_norm.models.csmt.ngrams import checked
from dialect_norm.models.csmt.speller import Speller
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.tagger.lexicon import Lexicon
from dialect_norm.models.tagger.ranker import Ranker

CONTEXT_MODELS = ("words", "endings")


def save(model: CsmtModel, folder: Path) -> None:
    decoder, lexicon = model.decoder, model.decoder.speller.lexicon
    decoder.speller.save(folder)
    trigrams = {name: getattr(decoder, name) for name in CONTEXT_MODELS}
    arrays = {name: trigram.ngrams for name, trigram in trigrams.items()}
    if model.ranker:
        arrays |= {f"ranker.{name}": weight.numpy() for name, weight in model.ranker.state_dict().items()}
    (folder / "model.safetensors").write_bytes(serialize(arrays))
    weights = dict(zip(UNTUNED, decoder.weights.tolist(), strict=True))
    contents: dict[str, Any] = {
        "lexicon": {"language": lexicon.language, "pairs": lexicon.pairs, "text": lexicon.text},
        "context": {"weights": weights} | {name: trigram.words for name, trigram in trigrams.items()},
    }
    for name, content in contents.items():
        (folder / f"{name}.json").write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")


def load(folder: Path, info: ModelInfo, device: str) -> CsmtModel:
    """The model runs on the CPU, whatever the device."""
    lexicon, context = (json.loads((folder / name).read_bytes()) for name in ("lexicon.json", "context.json"))
    arrays = load_file(folder / "model.safetensors")
    words, endings = (Trigrams(context[name], checked(arrays.pop(name))) for name in CONTEXT_MODELS)
    weights = np.array([context["weights"][name] for name in UNTUNED], np.float64)
    decoder = Decoder(Speller.load(folder, Lexicon(**lexicon)), words, endings, weights)
    return CsmtModel(info, decoder, _ranker(arrays) if arrays else None)


def _ranker(arrays: dict[str, np.ndarray]) -> Ranker:
    with torch.random.fork_rng(devices=[]):  # loading a model leaves the caller's random numbers alone
        ranker = Ranker(FEATURES)
    try:
        ranker.load_state_dict({name.removeprefix("ranker."): torch.tensor(a) for name, a in arrays.items()})
    except RuntimeError as error:
        raise ValueError("model.safetensors holds another ranker") from error
    return ranker.eval()
