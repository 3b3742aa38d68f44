"""ByT5, mT5 and other T5-family models."""

from pathlib import Path

from dialect_norm.models.base import WordModel
from dialect_norm.models.folder import ModelInfo


def load(folder: Path, info: ModelInfo, device: str = "cpu") -> WordModel:
    """The seq2seq model in a folder. Only now are torch and transformers imported."""
    from dialect_norm.models.seq2seq.model import Seq2SeqModel

    return Seq2SeqModel.load(folder, info, device)
