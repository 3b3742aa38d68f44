"""`dialect-norm train` from few tokens: `python benchmarks/small_corpora.py HISTNORM TOKENS [PART ...]`.

HISTNORM is a checkout of github.com/coastalcph/histnorm. A PART is the start, middle or end of the train file.
Tokens are lower-cased and punctuation is left out, as in Bollmann (2019). Scores are word accuracy.
"""

import sys
import tempfile
import unicodedata
from pathlib import Path

from dialect_norm import Normalizer
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import score_normalizer
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.run import run_recipe

CORPORA = {"RIDGES": "german/german-ridges", "Bohorič": "slovene/slovene-goo300k-bohoric"}
PARTS = ("start", "middle", "end")


def is_word(token: str) -> bool:
    return any(unicodedata.category(character)[0] != "P" for character in token)


def token_lines(path: Path) -> list[str]:
    """The lines with a word on both sides, and the blank ones that end sentences."""
    lines = unicodedata.normalize("NFC", path.read_text(encoding="utf-8").lower()).split("\n")
    return [line for line in lines if not line.strip() or all(map(is_word, line.partition("\t")[::2]))]


def main(histnorm: str, tokens: str, *parts: str) -> None:
    for part in parts or PARTS:
        for name, stem in CORPORA.items():
            train, *held_out = (
                token_lines(Path(histnorm, f"datasets/historical/{stem}.{split}.txt"))
                for split in ("train", "dev", "test")
            )
            places = [place for place, line in enumerate(train) if line.strip()]
            first = PARTS.index(part) * (len(places) - int(tokens) - 1) // 2
            with tempfile.TemporaryDirectory() as scratch:
                train_file, test_file, out = (Path(scratch, file) for file in ("a.norm", "b.norm", "model"))
                train_file.write_text("\n".join(train[places[first] : places[first + int(tokens)]]), "utf-8")
                run_recipe(Recipe(str(train_file), str(out)))
                normalizer = Normalizer.from_pretrained(out)
                print(f"{name}, {part}: {normalizer.info.training['cpu_minutes']:.1f} CPU minutes")
                for split, lines in zip(("dev", "test"), held_out, strict=True):
                    test_file.write_text("\n".join(lines), "utf-8")
                    report = score_normalizer(normalizer, read_corpus(test_file))
                    print(f"  {split}: {report.scores['accuracy']}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
