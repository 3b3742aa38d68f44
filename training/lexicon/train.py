"""Train the multi-way models of the lexicon experiment into DATA/models, or only the named stages.

accelerate launch training/lexicon/train.py runs/lexicon [STAGE]...
"""

from pathlib import Path
from typing import Annotated

import typer

from dialect_norm.lexicon.neural.run import run_stage

STAGES = ("sentences", "curated", "cycle", "path")


def train_stage(stage: str, data: Path, recipes: Path, models: Path) -> None:
    """Every later stage goes on from the sentence model. A model that exists is kept."""
    if (models / stage).exists():
        return
    files, recipe = sorted((data / stage).iterdir()), recipes / f"{stage}.yaml"
    if stage == "sentences":
        run_stage(models / stage, sentences=files, recipe=recipe)
    else:
        run_stage(models / stage, dictionaries=files, base=str(models / "sentences"), recipe=recipe)


def main(data: Path, stages: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for stage in stages or STAGES:
        train_stage(stage, data, Path(__file__).parent, data / "models")


if __name__ == "__main__":
    typer.run(main)
