from dialect_norm import Corpus, Normalizer, Utterance
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import score_normalizer, score_predictions
from dialect_norm.metrics.prediction_files import read_predictions
from dialect_norm.models.baselines import MostFrequent


def sentences(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text('dialect,standard\n"Jst, sm!","Jaz, sem!"\nSm jst.,Sem jaz.\n', encoding="utf-8")
    return read_corpus(path)


def test_a_model_is_scored_on_what_normalize_writes(tmp_path):
    names = [f"Bled{letter}" for letter in "abcdefghijklmnopqrstuvxyz"]
    train = Corpus([Utterance(["jst", "sm", *names], ["jaz", "sem", *map(str.lower, names)])])
    report = score_normalizer(Normalizer(MostFrequent.fit(train)), sentences(tmp_path))
    assert report.scores["accuracy"].value == 100


def test_punctuation_in_predictions_is_left_out_as_in_the_reference(tmp_path):
    corpus = sentences(tmp_path)
    (tmp_path / "predicted.txt").write_text("Jaz, sem!\nSem jaz.\n", encoding="utf-8")
    report = score_predictions(read_predictions(tmp_path / "predicted.txt", corpus), corpus)
    assert report.scores["accuracy"].value == 100
