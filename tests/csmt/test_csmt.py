import gzip
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import wordfreq
from safetensors.numpy import load_file, save_file
from typer.testing import CliRunner

from dialect_norm import Corpus, DialectNormError, Normalizer, Utterance
from dialect_norm.cli import app
from dialect_norm.models.ranking.candidates import ProposerEnsemble
from dialect_norm.training import csmt
from dialect_norm.training.csmt import train_csmt
from dialect_norm.training.preparation.examples import Example
from dialect_norm.training.preparation.language import guess_language
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.run import run_recipe
from dialect_norm.training.settings.csmt import CsmtSettings
from dialect_norm.training.tagger.train import train_tagger

TEXT = "Mä oon talos, (.) mä ollaan tuakkas 12 ζ!"
STANDARD = "Minä olen talossa, (.) me olemme tuokkassa 12 ζ!"


def write(path, utterances):
    blocks = ("".join(f"{word}\t{form}\n" for word, form in u.pairs()) for u in utterances)
    path.write_text("\n".join(blocks), encoding="utf-8")
    return str(path)


@pytest.fixture(scope="module")
def model(toy_corpus):
    return train_csmt(toy_corpus)


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "csmt"
    Normalizer(model).save_pretrained(folder)
    return folder


def test_context_decides_with_and_without_the_ranker(model):
    assert Normalizer(model)(TEXT).text == STANDARD
    assert Normalizer(replace(model, ranker=None))("mä oon\nmä ollaan").text == "minä olen\nme olemme"


def test_a_saved_model_gives_the_same_answers(model, folder):
    assert Normalizer.from_pretrained(folder)(TEXT) == Normalizer(model)(TEXT)
    assert {path.suffix for path in folder.iterdir()} == {".json", ".safetensors", ".md", ".py"}


def test_it_takes_no_label(model):
    with pytest.raises(DialectNormError, match="no labels"):
        Normalizer(model)("mä", "s1")


@pytest.mark.parametrize("name", ["groups", "letter_ends", "forms_model", "features"])
def test_a_damaged_table_is_refused(folder, tmp_path, name):
    path = shutil.copytree(folder, tmp_path / "copy") / "speller.safetensors"
    arrays = load_file(path)
    save_file(arrays | {name: arrays[name][:-1] if name == "features" else arrays[name] * 7}, path)
    with pytest.raises(DialectNormError, match="damaged"):
        Normalizer.from_pretrained(tmp_path / "copy")


def test_the_command_scores_what_it_holds_out_and_then_learns_it(toy_corpus, tmp_path):
    corpus, out = write(tmp_path / "my.norm", toy_corpus), str(tmp_path / "model")
    arguments = ["train", corpus, "--method", "csmt", "--out", out, "--set", "rerank=false"]
    assert "most frequent" in CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    loaded = Normalizer.from_pretrained(out).model
    assert loaded.ranker is None and loaded.info.scores[0]["scores"]["accuracy"] > 95
    assert loaded.decoder.speller.lexicon.form_counts[:, 0].sum() == toy_corpus.token_count


def test_no_dev_utterance_is_both_tuned_on_and_scored(toy_corpus, tmp_path, monkeypatch):
    tuned = []
    monkeypatch.setattr(
        csmt, "train_csmt", lambda t, dev, *a, **k: tuned.append(dev) or train_csmt(t, dev, *a, **k)
    )
    dev = [Utterance([f"kiv{'i' * n}s"], [f"kiv{'i' * n}ssa"]) for n in range(1, 41)]
    files = {"corpus": write(tmp_path / "a.norm", toy_corpus), "dev": write(tmp_path / "b.norm", dev)}
    (report,) = run_recipe(
        Recipe(**files, out=str(tmp_path / "m"), method="csmt", settings={"rerank": False})
    )
    assert (tuned[0].token_count, report.words) == (20, 20)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"base": "gsw"}, "cannot go on"),
        ({"settings": {"beam": 0}}, "beam is 0"),
        ({"settings": {"tune": "often"}}, "true or false"),
    ],
)
def test_a_bad_recipe_is_refused_before_any_work(tmp_path, keys, message):
    with pytest.raises(DialectNormError, match=message):
        run_recipe(Recipe("missing.norm", str(tmp_path / "m"), method="csmt", **keys))


@pytest.mark.parametrize("pairs", [[("a", "b"), ("a", "b")], [("a", ""), ("語", "x y")]])
def test_two_words_are_enough_to_train_on(pairs):
    model = train_csmt(Corpus([Utterance([word], [form]) for word, form in pairs]))
    assert Normalizer(model)(pairs[1][0]).text == pairs[1][1]


def test_answers_to_one_prompt_are_held_out_together():
    # The two answers to each prompt are cut into words differently.
    cuts = (["a b", "c"], ["a", "b c"])
    examples = [Example(["x", "y", "z"], [*cut, str(n)], 0) for n in range(10) for cut in cuts]
    folds = csmt._folds(examples, CsmtSettings(), 1000)
    assert sum(len(held) for _, held in folds) == len(examples)
    assert not any({e.forms[-1] for e in kept} & {e.forms[-1] for e in held} for kept, held in folds)


@pytest.mark.parametrize("language", ["de", "sl", "nb", "da"])
def test_the_standard_language_is_recognized(language):
    words = wordfreq.top_n_list(language, 2000)[::10]
    assert guess_language(Corpus([Utterance(words, words)])) == language


def test_no_language_is_guessed_for_another_one():
    words = [word[::-1] + "q" for word in wordfreq.top_n_list("de", 200)]
    assert guess_language(Corpus([Utterance(words, words)])) is None


def test_a_small_tagger_keeps_its_speller_through_saving_and_adapting(tagger_folder):
    assert json.loads(gzip.decompress((tagger_folder / "networks.json.gz").read_bytes()))["speller"]
    base = Normalizer.from_pretrained(tagger_folder).model
    adapted = train_tagger(Corpus([Utterance(["þalo", "þiä"], ["talo", "tie"])]), base=base).featurizer
    assert adapted.speller.weights.tolist() == base.featurizer.speller.weights.tolist()
    (forms,) = ProposerEnsemble([adapted.tagger, adapted.speller]).propose(
        ["þuali"], np.zeros((1, 1), np.int64)
    )
    assert forms["tuoli"] > 0.2
