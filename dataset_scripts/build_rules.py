"""Learn the bundled rules again.

dialect-norm benchmark build runs/benchmark
python dataset_scripts/build_rules.py runs/benchmark
"""

from pathlib import Path

import typer

from dialect_norm.generation.bundling import CONFIGS, bundle_rules


def main(dataset: Path) -> None:
    for name in CONFIGS:
        bundle_rules(dataset, name)


if __name__ == "__main__":
    typer.run(main)
