import random

import pytest

from dialect_norm import Corpus, DialectNormError, Utterance
from dialect_norm.core.corpus import Origin
from dialect_norm.models.leakage import check_held_out, fingerprint


def origin(corpus, config, split):
    return Origin(f"{config} {split}", corpus, config, split)


@pytest.mark.parametrize(
    ("trained", "scored", "refusal"),
    [
        (("skn", "skn1a", "train"), ("skn", "skn1a", "test"), None),
        (("skn", "skn1a", "train"), ("ndc", "ndc2a", "test"), None),
        (("skn", "skn1a", "train"), (None, None, None), None),
        (("skn", "skn1a", "train"), ("skn", "skn2a", "test"), "trained on skn1a"),
        (("skn", "skn1a", "train"), ("skn", "skn1a", "train"), "trained on this text"),
        (("skn", "skn1a", "all"), ("skn", "skn1a", "test"), "trained on this text"),
        (("archimob", "archimob-full", "train"), ("archimob", "archimob1a", "test"), "on archimob-full"),
        (("archimob", "archimob1a", "train"), ("archimob", "archimob-full", "train"), "on archimob1a"),
    ],
)
def test_configs_and_splits(trained, scored, refusal):
    arguments = (Corpus([], origin(*scored)), "it", [Origin("mine.csv"), origin(*trained)])
    if refusal is None:
        assert check_held_out(*arguments) is None
    else:
        with pytest.raises(DialectNormError, match=refusal):
            check_held_out(*arguments)


@pytest.mark.parametrize("length", [1, 12])
def test_text_is_known_under_any_name(length):
    chance = random.Random(0)
    words = [f"w{number}" for number in range(50)]
    everything = [Utterance(chance.choices(words, k=length)) for _ in range(12_000 // length)]
    cut = len(everything) // 2
    train, test = everything[:cut], everything[cut:]
    prints = [fingerprint(Corpus(train))]
    check_held_out(Corpus(test), "it", [], prints)
    check_held_out(Corpus(test + train[: cut // 50]), "it", [], prints)
    for seen in train, train[: cut // 10], everything:
        with pytest.raises(DialectNormError, match="trained on this text"):
            check_held_out(Corpus(seen), "it", [], prints)
