import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from dialect_norm import Corpus, DialectNormError, Normalizer, Utterance
from dialect_norm.cli import app
from dialect_norm.training.preparation.holdout import hold_out
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.tagger import batches as tagger_batches

SMALL = ["--set", "rounds=1", "--set", "tagger_width=24", "--set", "context_width=16"]


def train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)], catch_exceptions=False)


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("speaker", "dialect", "standard"), *rows])
    return path


@pytest.fixture
def table(toy_corpus, tmp_path):
    rows = [(u.speaker, " ".join(u.dialect) + ".", " ".join(u.standard) + ".") for u in toy_corpus]
    return write(tmp_path / "my.csv", rows)


def test_a_table_of_sentences_trains_and_prints_its_score(table, tmp_path):
    (tmp_path / "standard.txt").write_text("Tuoli, tuolissa.", encoding="utf-8")
    result = train(table, "--out", tmp_path / "model", "--standard-text", tmp_path / "standard.txt", *SMALL)
    assert "leave as is" in result.stdout and "most frequent" in result.stdout
    normalizer = Normalizer.from_pretrained(tmp_path / "model")
    assert normalizer("Mä oon talos!", "s1").text == "Minä olen talossa!"
    assert normalizer.info.scores[0]["scores"]["accuracy"] > 95
    lexicon = normalizer.model.featurizer.lexicon
    assert set(lexicon.vocabulary) == {"tuoli", "tuolissa"}
    # What was held out for the score is learned in the end.
    words = sum(len(line.split(",")[1].split()) for line in table.read_text("utf-8").splitlines()[1:])
    assert lexicon.form_counts[:, 0].sum() == words
    assert not (tmp_path / "model.checkpoints").exists()


def test_a_base_learns_new_speakers_and_characters(tagger_folder, tmp_path):
    rows = [("s9", "mæ oon þalos", "minä olen talossa"), ("s9", "þiä", "tie")]
    train(write(tmp_path / "new.csv", rows), "--base", tagger_folder, "--out", tmp_path / "adapted")
    normalizer = Normalizer.from_pretrained(tmp_path / "adapted")
    assert normalizer("þalos þiä", "s9").text == "talossa tie"
    assert normalizer("mä ollaan kuaris", "s1").text == "me olemme kuorissa"
    assert [origin.name for origin in normalizer.info.trained_on] == ["toy", "new.csv"]


def test_a_killed_run_resumes_to_the_same_weights(table, tmp_path, monkeypatch):
    quick = [*SMALL, "--set", "tagger_epochs=2", "--set", "context_epochs=1"]
    train(table, "--out", tmp_path / "whole", *quick)
    with monkeypatch.context() as patch:
        patch.setattr(tagger_batches, "Ranker", None)
        with pytest.raises(TypeError):
            train(table, "--out", tmp_path / "resumed", *quick)
    assert any((tmp_path / "resumed.checkpoints").iterdir())
    train(table, "--out", tmp_path / "resumed", *quick)
    whole, resumed = ((tmp_path / name / "model.safetensors").read_bytes() for name in ("whole", "resumed"))
    assert whole == resumed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--method", "moses"], "The methods are"),
        (["--set", "epochs=3"], 'has no "epochs"'),
        (["--set", "folds=many"], "whole number"),
        (["--lora"], 'has no "lora"'),
        (["--language", "not a language"], "not a language code"),
        (["--dev", "{table}"], "trained on this text"),
    ],
)
def test_faults_are_named_before_training(table, tmp_path, arguments, message):
    with pytest.raises(DialectNormError, match=message):
        train(table, "--out", tmp_path / "model", *(argument.format(table=table) for argument in arguments))
    assert not (tmp_path / "model").exists()


def test_options_overrule_a_recipe(tmp_path):
    path = tmp_path / "recipe.yaml"
    path.write_text("corpus: a\nout: b\nlanguage: no\nsettings: {seed: 1, learning_rate: 1e-3}")
    recipe = Recipe.read(path, {"out": "c", "dev": None}, ["seed=2"])
    assert (recipe.corpus, recipe.out, recipe.language) == ("a", "c", "no")
    assert (recipe.method_settings().seed, recipe.method_settings().learning_rate) == (2, 0.001)


@given(st.lists(st.integers(0, 30), min_size=1, max_size=100))
def test_holding_out_loses_nothing_and_keeps_a_prompts_answers_together(prompts):
    corpus = Corpus([Utterance([str(n)] * 4, [str(prompt)] * 4) for n, prompt in enumerate(prompts)])
    kept, aside = hold_out(corpus, 0.3, 1000)
    assert sorted(u.dialect for u in [*kept, *aside]) == sorted(u.dialect for u in corpus)
    assert not {u.standard[0] for u in kept} & {u.standard[0] for u in aside}
    assert aside.token_count <= 0.3 * corpus.token_count
