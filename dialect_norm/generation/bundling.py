"""The bundled rules, learned from the benchmark dataset."""

import lzma
from pathlib import Path

from dialect_norm.core.files import atomic_file
from dialect_norm.formats import read_corpus
from dialect_norm.generation.learning import learn_rules
from dialect_norm.generation.rule_reading import BUNDLED_RULES
from dialect_norm.generation.rule_writing import rules_text

# All splits of each, because more places and words make better rules, and these are never scored.
CONFIGS = {"fin": "skn1a", "nor": "ndc1a", "gsw": "archimob-full", "slv": "gos1a"}


def bundle_rules(dataset: Path, name: str) -> None:
    rules = learn_rules(read_corpus(dataset, config=CONFIGS[name], split="all"))
    with atomic_file(BUNDLED_RULES / f"{name}.rules.xz", overwrite=True) as scratch:
        scratch.write_bytes(lzma.compress(rules_text(rules).encode()))
