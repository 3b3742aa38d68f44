import os
import random
from pathlib import Path

import pytest
from hypothesis import settings

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.core.corpus import Origin
from dialect_norm.models.baselines import MostFrequent

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sources():
    """The local mirror of the real data."""
    if not os.environ.get("DIALECT_NORM_SOURCES"):
        pytest.skip("needs the real data: set DIALECT_NORM_SOURCES to a local mirror")
    return Path(os.environ["DIALECT_NORM_SOURCES"])


TOY_STEMS = [
    "talo",
    "kala",
    "kivi",
    "suo",
    "tie",
    "kuori",
    "pieni",
    "nuori",
    "lumi",
    "vene",
    "sieni",
    "juoma",
]
TOY_SPEAKERS = {"s1": ("Ylä", "North"), "s2": ("Ylä", "North"), "s3": ("Ala", "South")}


@pytest.fixture(scope="session")
def toy_corpus():
    """A made-up dialect: uo is ua, ie is iä, and -ssa loses its end. `mä` is `minä` before `oon`, else `me`."""
    chance = random.Random(0)
    utterances = []
    for number in range(300):
        pairs = chance.choice([[("mä", "minä"), ("oon", "olen")], [("mä", "me"), ("ollaan", "olemme")], []])
        for stem in chance.choices(TOY_STEMS, k=chance.randint(1, 4)):
            spoken = stem.replace("uo", "ua").replace("ie", "iä")
            pairs = [*pairs, chance.choice([(spoken, stem), (spoken + "s", stem + "ssa")])]
        speaker = chance.choice(list(TOY_SPEAKERS))
        location, area = TOY_SPEAKERS[speaker]
        dialect, standard = map(list, zip(*pairs, strict=True))
        utterances.append(
            Utterance(dialect, standard, str(number), speaker=speaker, location=location, dialect_area=area)
        )
    return Corpus(utterances, Origin("toy"))


@pytest.fixture(scope="session")
def lookup_folder(toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "lookup"
    Normalizer(MostFrequent.fit(toy_corpus)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tagger_folder(toy_corpus, tmp_path_factory):
    from dialect_norm.training.settings.tagger import TaggerSettings
    from dialect_norm.training.tagger.train import train_tagger

    settings = TaggerSettings(rounds=1, tagger_width=24, context_width=16, trait_size=16)
    folder = tmp_path_factory.mktemp("models") / "tagger"
    Normalizer(train_tagger(toy_corpus, settings)).save_pretrained(folder)
    return folder
