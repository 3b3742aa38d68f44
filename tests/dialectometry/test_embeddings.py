from dataclasses import replace

import numpy as np
import pytest

from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry import (
    Vectors,
    fact_effects,
    geography,
    label_effects,
    label_embeddings,
    leave_out,
    profiles,
    project,
)
from dialect_norm.models.folder import ModelInfo


@pytest.fixture(scope="module")
def tagger(tagger_folder):
    return Normalizer.from_pretrained(tagger_folder)


def test_a_taggers_vectors_are_a_profile_and_a_learned_part(tagger):
    whole, profile, learned = (
        label_embeddings(tagger, part=part) for part in ("whole", "profile", "learned")
    )
    assert [(site.name, site.location) for site in whole.sites] == [
        ("s1", "Ylä"),
        ("s2", "Ylä"),
        ("s3", "Ala"),
    ]
    assert whole.values.tolist() == np.hstack([profile.values, learned.values]).tolist()
    assert learned.distances[0, 1] > 0
    assert label_embeddings(tagger, by="location").values[1] == pytest.approx(whole.values[:2].mean(axis=0))


def test_facts_come_from_the_corpus(tagger, toy_corpus, country):
    placed = Corpus(
        [
            replace(u, latitude=60.0, longitude=25.0, facts={"sex": "fmf"[int(u.speaker[1]) - 1]})
            for u in toy_corpus
        ]
    )
    assert [(s.name, s.latitude) for s in label_embeddings(tagger, placed, where="sex=f").sites] == [
        ("s1", 60),
        ("s3", 60),
    ]
    with pytest.raises(DialectNormError, match="was trained on nobody"):
        label_embeddings(tagger, country)


@pytest.mark.parametrize("adapter", [False, True])
def test_a_seq2seq_models_vectors_are_its_label_tokens(toy_corpus, tmp_path, adapter):
    from dialect_norm.training.seq2seq.train import train_seq2seq
    from dialect_norm.training.settings.seq2seq import Seq2SeqSettings

    shape = {"width": 16, "feed_forward": 16, "encoder_layers": 1, "decoder_layers": 1}
    model = train_seq2seq(toy_corpus, Corpus([]), Seq2SeqSettings(epochs=1, labels=not adapter, **shape))
    if adapter:
        Normalizer(model).save_pretrained(tmp_path / "base")
        with pytest.raises(DialectNormError, match="has no embeddings to compare"):
            label_embeddings(Normalizer(model))
        settings = Seq2SeqSettings(epochs=1, lora=True, merge=False)
        model = train_seq2seq(toy_corpus, Corpus([]), settings, base=str(tmp_path / "base"))
    vectors = label_embeddings(Normalizer(model))
    model.merge()
    assert vectors.values[2] == pytest.approx(
        model.network.shared.weight[model.label_ids["speaker:s3"]].tolist()
    )
    with pytest.raises(DialectNormError, match="all learned"):
        label_embeddings(Normalizer(model), part="profile")


def test_a_model_with_no_vectors_says_so(lookup_folder):
    with pytest.raises(DialectNormError, match="a lookup model has no embeddings"):
        label_embeddings(Normalizer.from_pretrained(lookup_folder))


@pytest.mark.parametrize("method", ["pca", "mds", "t-SNE"])
def test_projections_keep_the_distances(survey, method):
    first, second = (project(profiles(survey), method) for _ in range(2))
    assert first.fit > 0.7 and first.points.tolist() == second.points.tolist()
    assert (first.rgb.min(), first.rgb.max()) == (0, 1)
    assert ("%" in first.axes[0]) == (method == "pca")


def test_what_vectors_encode(survey):
    chance = np.random.default_rng(0)
    values = [(10 * (site.facts["sex"] == "f"), site.latitude, 0) for site in survey.sites]
    vectors = Vectors("made", "speaker", survey.sites, values + chance.normal(0, 0.01, (32, 3)))
    effects = {row["fact"]: row for row in fact_effects(vectors).records()}
    assert effects["sex"]["pc1"] > 0.99 > 0.01 > effects["sex"]["pc2"] and effects["sex"]["beyond_area"] > 0.9
    assert effects["born"]["pc2"] > 0.95 and effects["longitude"]["p_value"] > 0.5
    placed = geography(
        replace(vectors, values=np.array([(2 * s.latitude, s.longitude) for s in survey.sites]))
    )
    assert placed.pearson > 0.99 and placed.p_value == 0.005 and len(placed.kilometres) == 32 * 30 // 2
    assert geography(replace(vectors, values=chance.normal(size=(32, 8)))).p_value > 0.05


class Southern:
    """Reads r as d when it is told that the speech is from the south."""

    known_words = None

    def __init__(self, corpus):
        self.info = ModelInfo("tagger").after(corpus)

    def predict(self, utterances, dialects):
        return [
            [[(word.replace("r", "d") if dialect == "area:South" else word, 1.0)] for word in words]
            for words, dialect in zip(utterances, dialects, strict=True)
        ]


def test_the_correspondences_that_a_label_changes():
    spoken = [
        Utterance(["sare", "kuori", "kare"], ["sade", "kuori", "kade"], dialect_area=a)
        for a in ("North", "South")
    ]
    model = Normalizer(Southern(Corpus([replace(u, dialect=["sade", "kuori", "rae"]) for u in spoken])))
    row = ["r", "r", "d", 3, 2, 1, "South (3)"]
    assert [found[:7] for found in label_effects(model, Corpus(spoken)).table().rows] == [row]
    assert len(label_effects(model, Corpus(spoken), "south").changes) == 6


def test_changes_in_training_text_are_not_scored(country):
    southern = Corpus([replace(u, speaker=None, location=None, dialect_area="South") for u in country])
    effects = label_effects(Normalizer(Southern(southern)), southern)
    assert effects.changes and effects.table().records()[0]["mended"] is None


def test_the_nearest_dialects_matter_most():
    # Along a road, each run of three villages has its own form of one word.
    road = [
        Utterance(
            ["talo" + "aeio"[n // 3]], ["talo"], location=f"v{n:02}", latitude=60 + n / 10, longitude=25.0
        )
        for n in range(12)
    ]
    found = leave_out(Corpus(road * 10), targets=["v00", "V11"], unseen=True)
    assert found.nearest[0] == ["v01", "v02", "v03", "v04", "v05"]
    assert found.accuracies.tolist() == [[100, 0, 100]] * 2
    assert leave_out(Corpus(road * 10), targets=3).accuracies.tolist() == [[100, 100, 100]] * 3
    with pytest.raises(DialectNormError, match="13 places or more"):
        leave_out(Corpus(road * 10), count=6)
