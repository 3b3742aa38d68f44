import json

import pytest

from dialect_norm import Corpus, DialectNormError, Normalizer, Utterance
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import Predictions, leave_as_is, score_normalizer, score_predictions
from dialect_norm.models.baselines import MostFrequent

TRAIN = Corpus([Utterance(["mä", "mä", "mä", "Mä", "on"], ["me", "minä", "minä", "Me", "on"])])
TEST = Corpus(
    [
        Utterance(["mä", "on", "talos"], ["minä", "on", "talossa"], speaker="a", dialect_area="West"),
        Utterance(["Mä", "kala"], ["Me", "kala"], speaker="b", dialect_area="West"),
        Utterance(["tua"], ["tuo"]),
    ]
)


def test_baselines_and_parts():
    system = Predictions("mine", ["minä on talos", "Me kalaa", "tuo"])
    report = score_predictions(system, TEST, TRAIN).to_dict()
    assert json.loads(json.dumps(report, allow_nan=False)) == report
    assert report["scores"]["accuracy"] == pytest.approx(400 / 6)
    assert report["baselines"]["leave_as_is"]["accuracy"] == pytest.approx(200 / 6)
    assert report["baselines"]["most_frequent"]["error_reduction"] == 50
    assert report["confidence"] is None
    found = {
        kind: {name: (part["words"], round(part["accuracy"])) for name, part in parts.items()}
        for kind, parts in report["breakdown"].items()
    }
    assert found == {
        "vocabulary": {"seen": (3, 100), "unseen": (3, 33)},
        "area": {"West": (5, 60), "(unknown)": (1, 100)},
        "speaker": {"a": (3, 67), "b": (2, 50), "(unknown)": (1, 100)},
    }


def test_a_corpus_with_no_unseen_word_still_makes_json():
    report = score_predictions(leave_as_is(TRAIN), TRAIN, TRAIN)
    assert report.to_dict()["breakdown"]["vocabulary"]["unseen"]["accuracy"] is None
    assert "nan" not in report.tables()


def test_a_corpus_without_answers_is_refused():
    for corpus in Corpus([]), Corpus([Utterance(["mä"])]):
        with pytest.raises(DialectNormError, match="needs a standard form"):
            score_predictions(leave_as_is(corpus), corpus)


def test_a_model_is_scored_with_its_confidences(toy_corpus):
    train, test = Corpus(toy_corpus.utterances[:200]), Corpus(toy_corpus.utterances[200:])
    report = score_normalizer(Normalizer(MostFrequent.fit(train), name="toy"), test, train, labels=True)
    fields = report.to_dict(breakdown=False)
    assert fields["scores"] == fields["baselines"]["most_frequent"]
    low, high = fields["intervals"]["accuracy"]
    assert low < fields["scores"]["accuracy"] < high < 100
    # Only the ambiguous word is ever wrong, and the model doubts it.
    assert fields["confidence"]["errors_in_least_confident"] > 70
    assert list(fields["breakdown"]) == ["vocabulary"]
    assert "toy, with labels" in report.summary()


@pytest.mark.parametrize(
    ("first", "second", "significant"),
    [(range(50), range(50), False), (range(50), range(50, 102), False), (range(50), range(62), True)],
)
def test_the_test_is_paired(first, second, significant):
    corpus = Corpus([Utterance(["x"], ["a"])] * 200)
    ours, theirs = (
        Predictions("system", [["b" if i in wrong else "a"] for i in range(200)]) for wrong in (first, second)
    )
    difference = score_predictions(ours, corpus, other=theirs).comparison.differences["accuracy"]
    assert difference.value == pytest.approx((len(second) - len(first)) / 2)
    assert difference.p_value < 0.01 if significant else difference.p_value > 0.5
    assert (difference.interval[0] > 0) == significant


@pytest.mark.parametrize(("config", "expected"), [("archimob1a", [21.38, 83.68]), ("gos1a", [58.90, 84.19])])
def test_the_benchmarks_baselines(sources, config, expected):
    folder = sources / "Helsinki-NLP/dialect-to-standard/data" / config
    test, train = read_corpus(folder / "test.norm"), read_corpus(folder / "train.norm")
    baselines = score_predictions(leave_as_is(test), test, train, resamples=0).baselines
    assert [round(scores["accuracy"], 2) for scores in baselines.values()] == expected
