"""Score a recipe's model on its test split, and write its card: `python training/seq2seq/card.py DATASET DIR`.

The folder is named after the recipe. The weights stay where they are.
"""

import sys
from pathlib import Path

from dialect_norm import Normalizer
from dialect_norm.benchmark.running import measure
from dialect_norm.models.cards import model_card


def main(dataset: str, folder: str) -> None:
    normalizer = Normalizer.from_pretrained(folder)
    name, info = normalizer.name, normalizer.info
    info.scores = measure(normalizer, dataset, name)["reports"]
    command = f"dialect-norm train --recipe training/seq2seq/{name}.yaml"
    info.training["notes"].append(f"The weights are not distributed: `{command}` makes them.")
    card = Path(__file__).parents[2] / "model_cards" / f"{name}.md"
    card.write_text(model_card(info, f"runs/{name}"), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
