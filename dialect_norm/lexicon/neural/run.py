"""One stage of training, from files to a saved model."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dialect_norm.core.files import check_folder_writable
from dialect_norm.lexicon.neural.model import INFO_FILE, MultiWayModel
from dialect_norm.lexicon.neural.training import train_multiway
from dialect_norm.lexicon.readers.files import read_dictionaries
from dialect_norm.lexicon.readers.sentences import read_sentences
from dialect_norm.training.loop.machine import start_accelerator
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.settings.loop import RunSettings

# Where they differ from a normalizer's. Dropout is slow on a CPU, so weight decay stands in for it.
DEFAULTS = {"epochs": 5, "batch_tokens": 1024, "dropout": 0, "weight_decay": 0.1}


def run_stage(
    out: Path,
    *,
    dictionaries: Sequence[Path] = (),
    sentences: Sequence[Path] = (),
    base: str | None = None,
    recipe: Path | None = None,
    settings: Sequence[str] = (),
    encoding: str | None = None,
    run: RunSettings | None = None,
    overwrite: bool = False,
) -> MultiWayModel:
    """`recipe` and the NAME=VALUE `settings` are those of the seq2seq method. A run that was killed resumes."""
    check_folder_writable(out, overwrite, INFO_FILE)
    read = Recipe.read(
        recipe, {"corpus": "dictionaries", "out": str(out), "method": "seq2seq", "base": base}, settings
    )
    chosen = replace(read, settings=DEFAULTS | read.settings).method_settings()
    checkpoints = out.resolve().with_name(f"{out.resolve().name}.checkpoints")
    run = replace(run or RunSettings(), checkpoints=checkpoints)
    entries = read_dictionaries(dictionaries, encoding) if dictionaries else []
    model = train_multiway(read_sentences(sentences, encoding), entries, chosen, base=read.base, run=run)
    if start_accelerator(run).is_main_process:
        model.save_pretrained(out, overwrite)
        shutil.rmtree(checkpoints, ignore_errors=True)
    return model
