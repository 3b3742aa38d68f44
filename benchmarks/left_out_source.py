"""Word errors on a written source that a bundled model's recipe is trained without.

python benchmarks/left_out_source.py runs/benchmark gsw gsw-blogs [--epochs 0.5]

`--epochs` scales the recipe's. The source's test split is scored, or its validation split if it has none.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from dialect_norm import Normalizer, read_corpus
from dialect_norm.formats.dataset import read_manifest
from dialect_norm.metrics.running_text import word_errors
from dialect_norm.training.recipe import Recipe, SourceEntry
from dialect_norm.training.run import run_recipe

RECIPES = Path(__file__).parents[1] / "training"


def main(dataset: str, model: str, source: str, epochs: float = 1.0) -> None:
    split = "test" if "test" in read_manifest(dataset)[source].splits else "validation"
    corpus = read_corpus(dataset, config=source, split=split)
    with TemporaryDirectory() as scratch:
        recipe = Recipe.read(RECIPES / f"{model}.yaml", {"corpus": dataset, "out": f"{scratch}/model"})
        recipe.sources = [entry for entry in recipe.sources if SourceEntry.parse(entry).name != source]
        recipe.settings |= {
            name: epochs * recipe.settings[name] for name in ("tagger_epochs", "context_epochs")
        }
        run_recipe(recipe)
        print(
            model, "without", corpus.origin.name, word_errors(Normalizer.from_pretrained(recipe.out), corpus)
        )


if __name__ == "__main__":
    typer.run(main)
