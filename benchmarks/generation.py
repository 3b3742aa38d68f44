"""CER of generated dialect at unseen places: `python benchmarks/generation.py DATASET CONFIG [SPLIT] [MODEL]`.

MODEL is one from `dialect-norm train DATASET --config CONFIG --reverse`.
"""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from rapidfuzz.distance import LCSseq

from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats import read_corpus
from dialect_norm.generation import Dialectalizer, RuleDialectalizer, learn_rules
from dialect_norm.generation.gazetteer import Gazetteer
from dialect_norm.generation.places import SurveyPoints
from dialect_norm.maps import Place
from dialect_norm.metrics import CER, Score

# Dialect text for utterances that were all spoken at one place.
System = Callable[[Sequence[Utterance], Place], Sequence[str]]


def standard_text(utterance: Utterance) -> str:
    return " ".join(filter(None, utterance.standard or ()))


def within_reach(corpus: Corpus, dialectalizer: Dialectalizer) -> Corpus:
    """The utterances that have coordinates for which the dialectalizer gives an answer."""
    kept = []
    for place, utterances in _by_place(corpus).items():
        with suppress(DialectNormError):
            dialectalizer.locate(place)
            kept += utterances
    return Corpus(kept, corpus.origin)


def score_system(system: System, corpus: Corpus) -> Score:
    """The character error rate of its dialect, against what was said."""
    generated, said = run_system(system, corpus)
    return CER().corpus_score(generated, [u.dialect for u in said])


def run_system(system: System, corpus: Corpus) -> tuple[list[str], list[Utterance]]:
    places = _by_place(corpus)
    generated = [text for place, utterances in places.items() for text in system(utterances, place)]
    return generated, [u for utterances in places.values() for u in utterances]


def vocabulary(utterances: Iterable[Utterance]) -> set[str]:
    return {word for u in utterances for word in _words(" ".join(u.dialect))}


def word_shares(
    generated: Sequence[str], said: Sequence[Utterance], attested: set[str]
) -> tuple[float, float]:
    """The percent of spoken words that were generated, in order, and of generated ones that are new.

    A new word is neither attested nor in the standard text.
    """
    right = spoken = new = written = 0
    for text, utterance in zip(generated, said, strict=True):
        words, gold = _words(text), _words(" ".join(utterance.dialect))
        standard = _words(standard_text(utterance))
        right, spoken = right + LCSseq.similarity(words, gold), spoken + len(gold)
        new += sum(word not in attested and word not in standard for word in words)
        written += len(words)
    return 100 * right / spoken, 100 * new / written


def _words(text: str) -> list[str]:
    return text.lower().replace("-", " ").split()


def _by_place(corpus: Corpus) -> dict[Place, list[Utterance]]:
    by_place = defaultdict(list)
    for utterance in corpus:
        by_place[Place("", utterance.latitude, utterance.longitude)].append(utterance)
    return by_place


def generating(dialectalizer: Dialectalizer, geography: bool = True) -> System:
    """The dialectalizer is given running text and coordinates, and nothing else."""
    return lambda utterances, place: [
        generated.text
        for generated in dialectalizer.stream(map(standard_text, utterances), place if geography else None)
    ]


def nearest_look_up(train: Corpus, fall_back: bool) -> System:
    """Each word's commonest form at the nearest training place.

    A word that was not heard there stays as it is, or with `fall_back` takes its commonest form anywhere.
    """
    survey, points = SurveyPoints.of(train)
    heard: dict[tuple[Place | None, str], Counter[str]] = defaultdict(Counter)
    for utterance, point in zip(train, points, strict=True):
        for dialect, standard in utterance.pairs():
            for place in (survey.places[point], None)[: 1 + fall_back]:
                heard[place, standard][dialect] += 1
    commonest = {key: forms.most_common(1)[0][0] for key, forms in heard.items()}

    def look_up(utterances: Sequence[Utterance], place: Place) -> list[str]:
        nearest = Gazetteer([survey], "").nearest(place)[0]
        return [
            " ".join(
                commonest.get((nearest, w)) or commonest.get((None, w), w) for w in u.standard or () if w
            )
            for u in utterances
        ]

    return look_up


def main(dataset: str, config: str, split: str = "test", model: str | None = None) -> None:
    train, whole = (read_corpus(dataset, config=config, split=name) for name in ("train", split))
    started = time.process_time()
    rules = learn_rules(train)
    print(f"Learning from {train.token_count:,} words: {time.process_time() - started:.0f} CPU s")
    scored = within_reach(whole, RuleDialectalizer(rules))
    places = {utterance.location for utterance in scored}
    seen = places & {utterance.location for utterance in train}
    print(
        f"Scored: {scored.token_count:,} of {whole.token_count:,} words, {len(places)} places, {len(seen)} in train"
    )
    systems: dict[str, System] = {
        "Leave as is": lambda utterances, _: list(map(standard_text, utterances)),
        "Look-up from the nearest training place": nearest_look_up(train, fall_back=False),
        "The same, then from all places": nearest_look_up(train, fall_back=True),
        "Rules without geography": generating(RuleDialectalizer(rules), geography=False),
        "Rules, from coordinates": generating(RuleDialectalizer(rules)),
    }
    if model:
        trained = Dialectalizer.from_pretrained(model)
        systems["Trained model without a label"] = generating(trained, geography=False)
        systems["Trained model, with the nearest place's label"] = generating(trained)
    print("\n| System | CER | Words right | New words | Words a CPU second |\n|---|---|---|---|---|")
    attested = vocabulary(train)
    for name, system in systems.items():
        started = time.process_time()
        generated, said = run_system(system, scored)
        speed = scored.token_count / (time.process_time() - started)
        rate = CER().corpus_score(generated, [u.dialect for u in said]).value
        right, new = word_shares(generated, said, attested)
        print(f"| {name} | {rate:.2f} | {right:.1f} | {new:.1f} | {speed:,.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
