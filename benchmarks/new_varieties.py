"""`dialect-norm train` with no option on sentence pairs: `python benchmarks/new_varieties.py MIRROR`.

MIRROR holds the repositories ConseggioLigure/data and kltm/kansaibenkyou.net. The scores are on the tenth of each
corpus that `train` holds out.
"""

import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from dialect_norm.training.recipe import Recipe
from dialect_norm.training.run import run_recipe


def kansai(mirror: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(mirror.glob("kltm/kansaibenkyou.net/data/conversations/*.yaml")):
        for turn in yaml.safe_load(path.read_bytes())["stanzas"]:
            if turn.get("kansai") and turn.get("standard"):
                yield turn["kansai"], turn["standard"]


def ligurian(mirror: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(mirror.glob("ConseggioLigure/data/normalization/*.raw")):
        old, modern = (side.read_text("utf-8").splitlines() for side in (path, path.with_suffix(".norm")))
        yield from zip(old, modern, strict=True)


def main(mirror: str) -> None:
    for pairs in (kansai, ligurian):
        with tempfile.TemporaryDirectory() as scratch:
            table = Path(scratch, f"{pairs.__name__}.csv")
            with table.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("dialect", "standard"), *pairs(Path(mirror))])
            for report in run_recipe(Recipe(str(table), str(Path(scratch, "model")))):
                print(report.summary(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
