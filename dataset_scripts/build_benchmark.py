"""Build the benchmark for release, and copy its card to model_cards/benchmark.md.

python dataset_scripts/build_benchmark.py DIR [--allow-unofficial] [--overwrite]
"""

import shutil
import sys
from pathlib import Path

import typer

from dialect_norm.benchmark.build import build_benchmark
from dialect_norm.benchmark.card import summary
from dialect_norm.core.errors import DialectNormError

CARD = Path(__file__).parent.parent / "model_cards" / "benchmark.md"


def main(folder: Path, allow_unofficial: bool = False, overwrite: bool = False) -> None:
    try:
        print(
            summary(
                build_benchmark(
                    folder, outside_track=True, allow_unofficial=allow_unofficial, overwrite=overwrite
                )
            )
        )
    except DialectNormError as error:
        sys.exit(str(error))
    shutil.copyfile(folder / "README.md", CARD)


if __name__ == "__main__":
    typer.run(main)
