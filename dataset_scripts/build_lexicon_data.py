"""Build the data of the lexicon experiment. docs/lexicon-results.md says what SOURCES must hold.

python dataset_scripts/build_lexicon_data.py SOURCES runs/lexicon [--overwrite]
"""

import sys
from pathlib import Path

import typer

from dialect_norm.core.errors import DialectNormError
from dialect_norm.lexicon.experiments.experiment import build_data


def main(sources: Path, folder: Path, overwrite: bool = False) -> None:
    try:
        build_data(sources, folder, overwrite)
    except DialectNormError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
