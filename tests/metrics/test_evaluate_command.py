import json
import unicodedata
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from dialect_norm import Corpus, DialectNormError, Normalizer
from dialect_norm.cli import app
from dialect_norm.formats import read_corpus
from dialect_norm.formats.dataset import ConfigInfo, SplitInfo, split_path, write_manifest, write_parquet
from dialect_norm.models.baselines import MostFrequent

GOLD = "mä\tminä\nettei\tettä ei\n\t\ntalos\ttalossa\nkala\tkala\n"
NORM = "mä\tminä\nettei\tettä ei\n\t\ntalos\ttalos\nkala\tkala\n"
SENTENCES = "minä että ei\ntalos kala\n"


def run(*arguments):
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def report(*arguments):
    return json.loads(run(*arguments, "--json"))


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def write_norm(path, utterances):
    return write(path, "\t\n".join("".join(f"{a}\t{b}\n" for a, b in u.pairs()) for u in utterances))


def save_model(corpus, folder):
    Normalizer(MostFrequent.fit(corpus)).save_pretrained(folder)
    return folder


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.norm", GOLD)


@pytest.fixture(scope="module")
def dataset(toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    splits = {"train": toy_corpus.utterances[:200], "test": toy_corpus.utterances[200:]}
    info = ConfigInfo(
        "skn", "cc-by-4.0", {name: SplitInfo(len(u), 0, 3, 0, "") for name, u in splits.items()}
    )
    for config in "skn1a", "skn2a":
        for name, utterances in splits.items():
            write_parquet(folder / split_path(config, name), utterances, {})
    write_manifest(folder, {"skn1a": info, "skn2a": info})
    return folder


@pytest.fixture(scope="module")
def model(dataset, tmp_path_factory):
    train = read_corpus(dataset, config="skn1a", split="train")
    return save_model(train, tmp_path_factory.mktemp("models") / "toy")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (NORM, "utf-8"),
        (NORM.replace("\n\t\n", "\n"), "utf-8"),
        ("\n" + NORM.replace("\n", " \r\n") + "\r\n\r\n", "utf-8-sig"),
        (unicodedata.normalize("NFD", NORM), "utf-16"),
        (SENTENCES, "utf-8"),
        (SENTENCES.rstrip(), "utf-8"),
        (SENTENCES.replace("\n", "\t\r\n") + "\r\n", "utf-16"),
    ],
)
def test_predictions_as_people_save_them(gold, tmp_path, text, encoding):
    scores = report(gold, "--predictions", write(tmp_path / "out", text, encoding))["scores"]
    assert (scores["accuracy"], scores["wer"]) == (75, 20)


def test_an_empty_line_is_an_empty_prediction(gold, tmp_path):
    assert (
        report(gold, "--predictions", write(tmp_path / "out", "\ntalossa kala"))["scores"]["accuracy"] == 50
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "out, line 1: the file has 0 lines, and gold.norm has 2 utterances"),
        (SENTENCES + "lisää\n", "out, line 3: the file has 3 lines"),
        (
            NORM.replace("talos\ttalos\n", ""),
            r'line 4: has the token "kala" where .* "talos" \(utterance 2\)',
        ),
        (NORM.replace("kala\tkala\n", ""), 'line 5: the file ends where gold.norm has "kala"'),
        (NORM + "on\ton\n", 'line 6: has the token "on" where gold.norm has ended'),
    ],
)
def test_a_mismatch_names_the_place(gold, tmp_path, text, message):
    with pytest.raises(DialectNormError, match=message):
        run(gold, "--predictions", write(tmp_path / "out", text))


def test_a_dataset_is_scored_on_test_with_baselines_from_train(dataset, model):
    found = report(dataset, "--config", "skn1a", "--model", model)
    assert (found["corpus"]["split"], found["train"]["split"], found["utterances"]) == ("test", "train", 100)
    assert found["scores"] == found["baselines"]["most_frequent"]
    assert not found["labels"]
    assert list(found["breakdown"]["speaker"]) == ["s1", "s2", "s3"]
    assert report(dataset, "--config", "skn1a", "--model", model, "--labels")["labels"]


def test_tables_and_a_second_system(dataset, model, toy_corpus, tmp_path):
    unchanged = write(
        tmp_path / "same.txt", "\n".join(" ".join(u.dialect) for u in toy_corpus.utterances[200:])
    )
    printed = run(dataset, "--config", "skn1a", "--model", model, "--compare", unchanged, "--by", "area")
    rows = {line[:14].strip(): line[14:].split() for line in printed.splitlines()}
    assert rows["same.txt"] == rows["leave as is"]
    assert rows["p, paired"] == ["0.001"] * 6
    assert "North" in printed and "s1" not in printed
    same = report(dataset, "--config", "skn1a", "--model", model, "--compare", model)["comparison"]
    assert same["differences"]["cer"] == {"value": 0, "interval": [0, 0], "p_value": 1}


def test_files_take_their_baseline_from_train(gold, tmp_path):
    arguments = (gold, "--predictions", write(tmp_path / "out", NORM))
    assert list(report(*arguments)["baselines"]) == ["leave_as_is"]
    found = report(*arguments, "--train", write(tmp_path / "mine.norm", "mä\tminä\n"))
    assert found["baselines"]["most_frequent"]["accuracy"] == 50


def test_another_config_is_refused(dataset, model, toy_corpus, tmp_path):
    with pytest.raises(DialectNormError, match="trained on skn1a"):
        run(dataset, "--config", "skn2a", "--model", model)
    with pytest.raises(DialectNormError, match="trained on skn1a"):
        run(write_norm(tmp_path / "skn2a" / "test.norm", toy_corpus.utterances[200:]), "--model", model)


def test_an_official_file_finds_its_train_file(model, toy_corpus, tmp_path):
    write_norm(tmp_path / "skn1a" / "train.norm", toy_corpus.utterances[:200])
    found = report(
        write_norm(tmp_path / "skn1a" / "test.norm", toy_corpus.utterances[200:]), "--model", model
    )
    assert found["scores"] == found["baselines"]["most_frequent"]


def test_training_text_is_refused(dataset, model, toy_corpus, tmp_path):
    with pytest.raises(DialectNormError, match="trained on this text"):
        run(dataset, "--config", "skn1a", "--split", "train", "--model", model)
    mine = write_norm(tmp_path / "renamed.norm", toy_corpus)
    with pytest.raises(DialectNormError, match='"mine" was trained on this text'):
        run(mine, "--model", save_model(toy_corpus, tmp_path / "mine"))
    with pytest.raises(DialectNormError, match=r"the baseline from renamed\.norm was trained on this text"):
        run(mine, "--predictions", mine, "--train", mine)


def test_options_that_make_no_sense(gold, toy_corpus, tmp_path):
    unlabelled = Corpus([replace(u, speaker=None, location=None, dialect_area=None) for u in toy_corpus])
    for arguments, message in [
        ([], "either --model"),
        (["--model", "fin", "--predictions", gold], "either --model"),
        (["--predictions", gold, "--labels"], "--labels is for a model"),
        (["--model", save_model(unlabelled, tmp_path / "plain"), "--labels"], "no speaker, location or area"),
    ]:
        with pytest.raises(DialectNormError, match=message):
            run(gold, *arguments)


@pytest.mark.parametrize(("column", "models"), [("text_standard_by_fin", ["fin"]), ("standard", [])])
def test_a_reference_that_a_model_wrote_is_pointed_out(tmp_path, column, models):
    arguments = write(tmp_path / "a.csv", f"text,{column}\nmä oon,minä olen\n"), "--predictions"
    predictions = write(tmp_path / "out.txt", "minä olen\n")
    text = run(*arguments, predictions)
    assert "1 utterance, 2 words" in text and ("a model wrote (fin)" in text) == bool(models)
    assert report(*arguments, predictions)["reference_models"] == models
