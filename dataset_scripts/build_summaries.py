"""Count the demo's summaries again.

dialect-norm benchmark build runs/benchmark
python dataset_scripts/build_summaries.py runs/benchmark
"""

from pathlib import Path

import typer

from dialect_norm.demo.counting import bundle_summary
from dialect_norm.models.folder import BUNDLED


def main(dataset: Path) -> None:
    for name in BUNDLED:
        bundle_summary(dataset, name)


if __name__ == "__main__":
    typer.run(main)
