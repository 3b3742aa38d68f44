"""Make the bundled rules and the demo's summaries again, from one text.

dialect-norm benchmark build runs/benchmark --outside
python dataset_scripts/build_rules_and_summaries.py runs/benchmark [MODEL ...]
"""

import lzma
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.files import atomic_file
from dialect_norm.demo.counting import SUMMARIES
from dialect_norm.dialectometry import Survey, save_summary
from dialect_norm.formats import read_corpus
from dialect_norm.formats.tables.files import write_table
from dialect_norm.generation import learn_rules, rules_text
from dialect_norm.generation.rule_reading import BUNDLED_RULES

# All splits of each, because more places and words make better rules, and these are never scored.
CONFIGS = {"fin": "skn1a", "nor": "ndc1a", "nno": "lia", "gsw": "archimob-full", "slv": "gos1a"}
FACTS = ("dialect_group", "residence_region", "transcriber", "transcription_phase", "sex", "age_group")


def bundle_summary(corpus: Corpus, name: str, folder: Path) -> None:
    survey = Survey.of(corpus)
    with TemporaryDirectory() as scratch:
        save_summary(survey, plain := Path(scratch, "summary.json"), aligned=True)
        write_packed(folder / f"{name}.json.xz", plain.read_bytes())
    facts = [fact for fact in FACTS if any(fact in site.facts for site in survey.sites)]
    rows = [[site.name, *map(site.facts.get, facts)] for site in survey.sites]
    write_table(folder / f"{name}.speakers.tsv", ["speaker", *facts], rows, overwrite=True)


def write_packed(path: Path, data: bytes) -> None:
    with atomic_file(path, overwrite=True) as scratch:
        scratch.write_bytes(lzma.compress(data, preset=9 | lzma.PRESET_EXTREME))


def main(dataset: Path, models: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for name in models or CONFIGS:
        corpus = read_corpus(dataset, config=CONFIGS[name], split="all")
        bundle_summary(corpus, name, SUMMARIES)
        if name == "nno":  # Most places of LIA have no coordinates, and so no rules of their own.
            corpus = corpus.with_utterances([utterance for utterance in corpus if utterance.latitude])
        write_packed(BUNDLED_RULES / f"{name}.rules.xz", rules_text(learn_rules(corpus)).encode())


if __name__ == "__main__":
    typer.run(main)
