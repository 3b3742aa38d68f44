"""Whether a dialect dictionary's confidences hold: `python benchmarks/dialect_dictionary.py DATASET CONFIG...`.

The dictionary is counted on train. Each word of the test split is translated from its place to the standard, and back.
"""

import sys
from collections import defaultdict

import numpy as np

from dialect_norm.formats import read_corpus
from dialect_norm.lexicon.dialects import STANDARD, DialectDictionary

BANDS = {"1": (1, 1), "2": (2, 2), "3 to 9": (3, 9), "10 or more": (10, np.inf)}


def outcomes(train: DialectDictionary, test: DialectDictionary, from_standard: bool) -> np.ndarray:
    """For each test word that train has at its place: the count, the share, the confidence and the truth."""
    rows = []
    for place in set(train.places) & set(test.places):
        heard, said = defaultdict(dict), defaultdict(dict)
        for table, dictionary in ((heard, train), (said, test)):
            for word, variants in dictionary.counts[place].items():
                for form, count in variants.items():
                    table[word if from_standard else form][form if from_standard else word] = count
        ends = (STANDARD, place) if from_standard else (place, STANDARD)
        entries = sorted(
            train.translate(*ends, said, threshold=0).entries, key=lambda entry: entry.confidence
        )
        for entry in {entry.source: entry for entry in entries}.values():
            total = sum(heard[entry.source].values())
            for answer, count in said[entry.source].items():
                share = heard[entry.source][entry.target] / total
                rows += [(total, share, entry.confidence, answer == entry.target)] * count
    return np.array(rows)


def main(dataset: str, *configs: str) -> None:
    print("| Config | Direction | Heard | Words | Plain share | Confidence | Right |\n" + "|---" * 7 + "|")
    for config in configs:
        train, test = (
            DialectDictionary.of(read_corpus(dataset, config=config, split=s)) for s in ("train", "test")
        )
        for direction in ("to the standard", "to the place"):
            rows = outcomes(train, test, direction == "to the place")
            for name, (least, most) in BANDS.items():
                band = rows[(least <= rows[:, 0]) & (rows[:, 0] <= most)]
                means = " | ".join(f"{mean:.2f}" for mean in band[:, 1:].mean(axis=0))
                print(f"| {config} | {direction} | {name} | {len(band):,} | {means} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
