"""The bundled summaries: each speaker's word counts and a few facts, and no running text."""

import json
import lzma
from dataclasses import replace

from dialect_norm.core.bundled import DATA
from dialect_norm.dialectometry import Survey, load_summary
from dialect_norm.dialectometry.variation.discovery import Feature
from dialect_norm.formats.tables.files import read_table

SUMMARIES = DATA / "summaries"


def bundled_features(name: str) -> list[Feature]:
    """What `discover` finds in the summary."""
    return [Feature(**row) for row in json.loads((SUMMARIES / f"{name}.features.json").read_bytes())]


def bundled_summary(name: str) -> Survey:
    path = SUMMARIES / f"{name}.json.xz"
    survey = load_summary(path, lzma.decompress(path.read_bytes()))
    (_, *names), *rows = read_table(SUMMARIES / f"{name}.speakers.tsv").rows
    facts = {row[0]: {fact: cell for fact, cell in zip(names, row[1:], strict=False) if cell} for row in rows}
    return replace(survey, sites=[replace(s, facts=s.facts | facts[s.name]) for s in survey.sites])
