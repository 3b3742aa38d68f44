"""The bundled rules on text that they were not learned from: `python -m benchmarks.generation_bundled DATASET`.

A language model wrote common_names.tsv, and the lists of names are not made from it.
"""

import csv
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from benchmarks.generation import standard_text, vocabulary, word_shares
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import collected_notices
from dialect_norm.formats import read_corpus
from dialect_norm.generation import Dialectalizer

SWISS = ("archimob-full", "gsw-news", "gsw-everyday", "gsw-blogs", "gsw-wiki")
# For each model: its names, some places, and sentences with a name at the start and inside.
MODELS = {
    "fin": ("fin", ("Lapinlahti", "Eurajoki", "Jurva"), ("{} on täällä.", "Se oli {} eilen.")),
    "nor": ("nor", ("Bergen", "Tromsø", "Trysil"), ("{} er her.", "Det var {} i går.")),
    "nno": ("nor", ("Bergen", "Valle", "Trysil"), ("{} er her.", "Det var {} i går.")),
    "gsw": ("gsw", ("Bern", "Zürich", "Basel"), ("{} ist hier.", "Das ist {} gewesen.")),
    "slv": ("slv", ("Ljubljana", "Maribor", "Ajdovščina"), ("{} je tu.", "To je {} danes.")),
}


def written_swiss(dataset: str) -> None:
    """The other half of the everyday sentences served for choices. A region that is no town's name is left out."""
    dialectalizer = Dialectalizer.from_pretrained("gsw")
    attested = vocabulary(u for config in SWISS for u in read_corpus(dataset, config=config, split="train"))
    print("| Text | Words | System | Words right | New words |\n|---|---|---|---|---|")
    for config, split, part in (
        ("gsw-news", "test", slice(None)),
        ("gsw-everyday", "validation", slice(1, None, 2)),
    ):
        generated, said = [], []
        for utterance in read_corpus(dataset, config=config, split=split).utterances[part]:
            with suppress(DialectNormError):
                generated.append(dialectalizer(standard_text(utterance), utterance.dialect_area).text)
                said.append(utterance)
        for system, texts in (("Leave as is", list(map(standard_text, said))), ("Rules", generated)):
            right, new = word_shares(texts, said, attested)
            print(
                f"| {config} | {sum(len(u.dialect) for u in said):,} | {system} | {right:.1f} | {new:.1f} |"
            )


def changed_names(
    dialectalizer: Dialectalizer, names: list[str], places: tuple[str, ...], frame: str
) -> float:
    """The percent of names that do not come out as they went in, over the places."""
    start = frame.index("{")
    changed = [
        any(w.dialect != w.standard for w in said.words if w.start < start + len(name) and w.end > start)
        for place in places
        for name, said in zip(names, dialectalizer.stream(map(frame.format, names), place), strict=True)
    ]
    return 100 * sum(changed) / len(changed)


def main(dataset: str) -> None:
    written_swiss(dataset)
    names = defaultdict(list)
    with Path(__file__).with_name("common_names.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            names[row["language"]] += row["names"].split(",")
    print("\n| Rules | Names | Changed at the start | Changed inside |\n|---|---|---|---|")
    for model, (language, places, frames) in MODELS.items():
        dialectalizer = Dialectalizer.from_pretrained(model)
        shares = (changed_names(dialectalizer, names[language], places, frame) for frame in frames)
        print(f"| {model} | {len(names[language])} | {' | '.join(f'{share:.1f}' for share in shares)} |")


if __name__ == "__main__":
    with collected_notices():
        main(*sys.argv[1:])
