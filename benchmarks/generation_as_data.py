"""What generated dialect adds to a small corpus: `python benchmarks/generation_as_data.py DATASET [CONFIG]`.

A normalizer learns from the first 2,000 words of the train split, with and without dialect that is generated
from the standard side of the next 6,000. It is scored on about 8,000 words of the validation split.
"""

import sys
import tempfile
from pathlib import Path

from generation import standard_text

from dialect_norm import Normalizer
from dialect_norm.core.corpus import Corpus
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import score_normalizer
from dialect_norm.training.generating import add_generated
from dialect_norm.training.methods import TRAINERS, Job
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.settings.loop import RunSettings

REAL, GENERATED, SCORED = 2_000, 6_000, 8_000


def main(dataset: str, config: str = "skn3a") -> None:
    train, dev = (read_corpus(dataset, config=config, split=name) for name in ("train", "validation"))
    real, standard, words = [], [], 0
    for utterance in train:
        if words < REAL:
            real.append(utterance)
        elif words < REAL + GENERATED:
            standard.append(standard_text(utterance))
        words += len(utterance.dialect)
    dev = Corpus(dev.utterances[:: max(1, dev.token_count // SCORED)], dev.origin)
    print("| Training data | Word accuracy | CER |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "standard.txt")
        text.write_text("\n".join(standard), encoding="utf-8")
        for name, generate in (("Real", []), ("Real and generated", [str(text)])):
            recipe = Recipe(dataset, folder, generate=generate)
            job = Job(
                recipe, recipe.method_settings(), Corpus(real, train.origin), [dev], False, RunSettings()
            )
            if generate:
                add_generated(job, None)
            report = score_normalizer(Normalizer(TRAINERS[recipe.method](job).model), dev).to_dict()
            print(
                f"| {name} | {report['scores']['accuracy']:.2f} | {report['scores']['cer']:.2f} |", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
