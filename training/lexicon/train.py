"""Train the multi-way models of the lexicon experiment into DATA/models, or only the named stages.

accelerate launch training/lexicon/train.py runs/lexicon [STAGE]...
"""

from pathlib import Path
from typing import Annotated

import typer

from dialect_norm.lexicon.experiments.experiment import STAGES, train_stage


def main(data: Path, stages: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for stage in stages or STAGES:
        train_stage(stage, data, Path(__file__).parent, data / "models")


if __name__ == "__main__":
    typer.run(main)
