"""The bundled summaries: each speaker's word counts and a few facts, and no running text."""

import lzma
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from dialect_norm.core.bundled import DATA
from dialect_norm.core.files import atomic_file
from dialect_norm.dialectometry import Survey, load_summary, save_summary
from dialect_norm.formats import read_corpus
from dialect_norm.formats.tables.files import read_table, write_table
from dialect_norm.generation.bundling import CONFIGS

SUMMARIES = DATA / "summaries"
FACTS = ("dialect_group", "residence_region", "transcriber", "transcription_phase", "sex", "age_group")


def bundle_summary(dataset: Path, name: str) -> None:
    """From the same text as the bundled rules, so that every tab speaks of the same places."""
    survey = Survey.of(read_corpus(dataset, config=CONFIGS[name], split="all"))
    with TemporaryDirectory() as folder, atomic_file(SUMMARIES / f"{name}.json.xz", overwrite=True) as packed:
        save_summary(survey, plain := Path(folder, "summary.json"))
        packed.write_bytes(lzma.compress(plain.read_bytes()))
    facts = [fact for fact in FACTS if any(fact in site.facts for site in survey.sites)]
    rows = [[site.name, *map(site.facts.get, facts)] for site in survey.sites]
    write_table(SUMMARIES / f"{name}.speakers.tsv", ["speaker", *facts], rows, overwrite=True)


def bundled_summary(name: str) -> Survey:
    with TemporaryDirectory() as folder:
        plain = Path(folder, "summary.json")
        plain.write_bytes(lzma.decompress((SUMMARIES / f"{name}.json.xz").read_bytes()))
        survey = load_summary(plain)
    (_, *names), *rows = read_table(SUMMARIES / f"{name}.speakers.tsv").rows
    facts = {row[0]: {fact: cell for fact, cell in zip(names, row[1:], strict=False) if cell} for row in rows}
    return replace(survey, sites=[replace(s, facts=s.facts | facts[s.name]) for s in survey.sites])
