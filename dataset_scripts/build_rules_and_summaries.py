"""Make the bundled rules and the demo's summaries again, from one text.

dialect-norm benchmark build runs/benchmark --outside
python dataset_scripts/build_rules_and_summaries.py runs/benchmark [MODEL ...] [--no-rules] [--no-summaries]
"""

import json
import lzma
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.files import atomic_file, write_file
from dialect_norm.demo.counting import SUMMARIES
from dialect_norm.demo.variety import bundled_varieties, discovery_of
from dialect_norm.dialectometry import Survey, save_summary
from dialect_norm.formats import read_corpus
from dialect_norm.formats.tables.files import write_table
from dialect_norm.generation import learn_rules, rules_text
from dialect_norm.generation.rule_reading import BUNDLED_RULES
from dialect_norm.normalizer import Normalizer

# All splits of each, because more places and words make better rules, and these are never scored.
CONFIGS = {"fin": "skn1a", "nor": "ndc1a", "nno": "lia", "gsw": "archimob-full", "slv": "gos1a"}
FACTS = ("dialect_group", "residence_region", "transcriber", "transcription_phase", "sex", "age_group")
# On held-out text, more caution than this costs accuracy.
CAUTION = {"fin": 0.05, "nor": 0.15, "nno": 0.15, "gsw": 0.25, "slv": 0.1}
WRITTEN_SWISS = ("gsw-news", "gsw-everyday", "gsw-blogs", "gsw-wiki")
# The town that stands for each region of the written text. Blogs and Wikipedia name none.
TOWNS = {
    "aargau": ("Aarau", 47.3925, 8.0442),
    "basel": ("Basel", 47.559, 7.5888),
    "bern": ("Bern", 46.9484, 7.44),
    "grisons": ("Chur", 46.8499, 9.5329),
    "lucerne": ("Luzern", 47.0539, 8.3099),
    "stgallen": ("St. Gallen", 47.4239, 9.3748),
    "valais": ("Brig", 46.3167, 7.9833),
    **dict.fromkeys(("zurich", "zürich"), ("Zürich", 47.3695, 8.5388)),
}
SWISS_REACH = 41  # km, that of ArchiMob alone; more places are not to shorten it
LEAST_CONFIDENCE = 0.7  # of a model's standard form that rules learn from


def bundle_rules(corpus: Corpus, name: str, dataset: Path) -> None:
    if name == "nno":  # Most places of LIA have no coordinates, and so no rules of their own.
        corpus = corpus.with_utterances([utterance for utterance in corpus if utterance.latitude])
    if name == "gsw":
        corpus = corpus.with_utterances(renormalized(corpus) + written_swiss(dataset))
    # Written text has many everyday words only once.
    rules = replace(learn_rules(corpus, 1 if name == "gsw" else None), caution=CAUTION[name])
    if name == "gsw":
        rules.survey.reach = SWISS_REACH
    write_packed(BUNDLED_RULES / f"{name}.rules.xz", rules_text(rules).encode())


def renormalized(archimob: Corpus) -> list[Utterance]:
    """The bundled model errs far less than the one that made most of ArchiMob's standard layer."""
    manual = [u for u in archimob if (u.facts or {})["manual_normalization"]]
    automatic = [u for u in archimob if not (u.facts or {})["manual_normalization"]]
    results = Normalizer.from_pretrained("gsw").stream_tokens(u.dialect for u in automatic)
    return manual + [
        replace(u, standard=[t.standard if t.confidence >= LEAST_CONFIDENCE else "?" for t in tokens])
        for u, tokens in zip(automatic, results, strict=True)
    ]


def written_swiss(dataset: Path) -> list[Utterance]:
    utterances = []
    for config in WRITTEN_SWISS:
        for u in read_corpus(dataset, config=config, split="train"):
            town, latitude, longitude = (
                TOWNS[u.dialect_area.lower()] if u.dialect_area else (None, None, None)
            )
            utterances.append(replace(u, speaker=None, location=town, latitude=latitude, longitude=longitude))
    return utterances


def bundle_summary(corpus: Corpus, name: str, folder: Path) -> None:
    survey = Survey.of(corpus)
    with TemporaryDirectory() as scratch:
        save_summary(survey, plain := Path(scratch, "summary.json"), aligned=True)
        write_packed(folder / f"{name}.json.xz", plain.read_bytes())
    facts = [fact for fact in FACTS if any(fact in site.facts for site in survey.sites)]
    rows = [[site.name, *map(site.facts.get, facts)] for site in survey.sites]
    write_table(folder / f"{name}.speakers.tsv", ["speaker", *facts], rows, overwrite=True)


def bundle_features(name: str) -> None:
    """From the bundled summary. Finding them at each start of the demo would take seconds."""
    found = discovery_of(replace(bundled_varieties()[name], features_source=None)).features
    rows = ",\n".join(json.dumps(feature._asdict(), ensure_ascii=False) for feature in found)
    write_file(SUMMARIES / f"{name}.features.json", f"[\n{rows}\n]\n", overwrite=True)


def write_packed(path: Path, data: bytes) -> None:
    with atomic_file(path, overwrite=True) as scratch:
        scratch.write_bytes(lzma.compress(data, preset=9 | lzma.PRESET_EXTREME))


def main(
    dataset: Path,
    models: Annotated[list[str] | None, typer.Argument()] = None,
    rules: bool = True,
    summaries: bool = True,
) -> None:
    for name in models or CONFIGS:
        corpus = read_corpus(dataset, config=CONFIGS[name], split="all")
        if summaries:
            bundle_summary(corpus, name, SUMMARIES)
            bundle_features(name)
        if rules:
            bundle_rules(corpus, name, dataset)


if __name__ == "__main__":
    typer.run(main)
