"""The figures that the documentation gives for ArchiMob, SKN and NDC."""

from collections import defaultdict
from functools import cache

import pytest

from dialect_norm import Normalizer
from dialect_norm import dialectometry as dm
from dialect_norm.benchmark.build import build_benchmark
from dialect_norm.demo.counting import bundled_summary
from dialect_norm.maps import read_atlas


@pytest.fixture(scope="module")
def dataset(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dialectometry") / "benchmark"
    build_benchmark(folder, ["archimob-full", "skn2a", "ndc2a"], allow_unofficial=True)
    return folder


@pytest.fixture(scope="module")
def whole(dataset):
    return cache(lambda config: dm.Survey.of(dm.read_speech(dataset, config=config)))


def test_the_bundled_summary_has_the_corpus_s_own_counts(whole):
    surveys = bundled_summary("gsw"), whole("archimob-full")
    assert surveys[0].pairs == surveys[1].pairs
    assert dm.letter_variants(surveys[0], "d").table() == dm.letter_variants(surveys[1], "d").table()


def test_ck_is_as_scherrer_found(whole):
    found = dm.letter_variants(whole("archimob-full"), "ck")
    assert found.probability("1048", "gg") == pytest.approx(0.885, abs=0.1)
    assert found.probability("1244", "k") == pytest.approx(0.915, abs=0.1)


@pytest.mark.parametrize(
    ("config", "known"),
    [
        ("archimob-full", {("ll", "u"), ("au", "ui"), ("nn", "n"), ("ck", "gg")}),
        ("skn2a", {("d", "∅"), ("d", "l"), ("d", "r")}),
    ],
)
def test_known_features_are_discovered(whole, config, known):
    assert known <= {(feature.standard, feature.variant) for feature in dm.discover(whole(config)).features}


def test_the_corpus_agrees_with_the_atlas(whole, sources):
    folder = sources / "yvesscherrer/geolinguistik/handson/data"
    atlas = read_atlas(folder / "4168_nicht_mehr_categ.txt", folder / "sds-ortsnetz.txt")
    assert dm.compare_with_atlas(dm.word_variants(whole("archimob-full"), "nicht mehr"), atlas).p_value < 0.05


@pytest.mark.parametrize(("config", "k", "least"), [("skn2a", 8, 0.85), ("ndc2a", 4, 0.72)])
def test_clusters_match_the_traditional_areas(whole, config, k, least):
    assert dm.cluster(dm.profiles(whole(config)), k, rounds=0).agreement().v_measure >= least


def test_500_words_of_a_new_speaker_give_the_area(dataset):
    locator = dm.Locator(dm.Survey.of(dm.read_speech(dataset, config="skn2a", split="train"), "location"))
    spoken = defaultdict(list)
    for utterance in dm.read_speech(dataset, config="skn2a", split="test"):
        if utterance.speaker:
            spoken[utterance.speaker, utterance.dialect_area] += utterance.dialect
    right = [locator(words[:500]).area == area for (_, area), words in spoken.items()]
    assert sum(right) >= 0.9 * len(right) > 0


@pytest.mark.parametrize("model", ["fin", "nor"])
def test_bundled_embeddings_keep_a_places_speakers_together(model):
    vectors = dm.label_embeddings(Normalizer.from_pretrained(model))
    mates, anyone = dm.cluster(vectors, 8, rounds=0).place_mates()
    assert mates >= 0.9 and anyone < 0.25
