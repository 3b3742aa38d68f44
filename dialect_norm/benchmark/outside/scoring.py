"""The sets of outside text that each bundled model is scored on."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from dialect_norm.benchmark.outside.slovene import DIALECTAL
from dialect_norm.benchmark.outside.splits import speakers_who_change
from dialect_norm.core.corpus import Utterance
from dialect_norm.formats import read_corpus
from dialect_norm.metrics.running_text import word_errors
from dialect_norm.models.leakage import check_held_out
from dialect_norm.normalizer import Normalizer

STANDARD, WRITTEN = "Standard text", "Written dialect"


class ScoredSet(NamedTuple):
    kind: str
    test: tuple[str, ...]  # configs, or CONFIG:SPLIT where the config has no test split
    validation: tuple[str, ...] = ()  # by default the same configs
    least_changed: float = 0.0  # of a speaker's words


def _standard(code: str) -> ScoredSet:
    return ScoredSet(STANDARD, (f"ud-{code}",), (f"ntrex-{code}",))


SETS = {
    "fin": [_standard("fin"), ScoredSet(WRITTEN, ("fin-forum",))],
    "nor": [_standard("nob"), ScoredSet(WRITTEN, ("nor-tweets",)), ScoredSet("New places", ("cans",))],
    "nno": [
        ScoredSet(STANDARD, ("ntrex-nno:validation",)),
        ScoredSet(WRITTEN, ("nno-tweets:validation",)),
        ScoredSet("New places", ("lia",)),
    ],
    "gsw": [_standard("deu"), ScoredSet(WRITTEN, ("gsw-news", "gsw-blogs"))],
    "slv": [
        _standard("slv"),
        ScoredSet(WRITTEN, ("janes",)),
        ScoredSet("New speakers", ("artur-n",)),
        ScoredSet("New speakers, strongly dialectal", ("gos-rest",), least_changed=DIALECTAL),
    ],
}


def outside_sets(
    normalizer: Normalizer, dataset: str, model: str, split: str = "test"
) -> Iterator[tuple[str, str, list[Utterance]]]:
    """The kind, name and utterances of each set of that bundled model. Text that the normalizer has seen is refused."""
    for scored in SETS[model]:
        corpora = []
        for name in scored.validation if split == "validation" and scored.validation else scored.test:
            config, _, own_split = name.partition(":")
            corpora.append(read_corpus(dataset, config=config, split=own_split or split))
            check_held_out(
                corpora[-1], normalizer.name, normalizer.info.trained_on, normalizer.info.fingerprints
            )
        utterances = [utterance for corpus in corpora for utterance in corpus]
        names = ", ".join(corpus.origin.name for corpus in corpora)
        yield scored.kind, names, speakers_who_change(utterances, scored.least_changed)


def outside_scores(
    normalizer: Normalizer, dataset: str, model: str, split: str = "test"
) -> list[dict[str, Any]]:
    return [
        {"kind": kind, "name": name, **word_errors(normalizer, utterances)}
        for kind, name, utterances in outside_sets(normalizer, dataset, model, split)
    ]
