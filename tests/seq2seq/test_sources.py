"""A seq2seq model of several sources, trained once on made-up text."""

import random
from collections import Counter
from pathlib import Path

import pytest
import yaml
from transformers import pipeline

from dialect_norm import Corpus, DialectNormError, Normalizer, Utterance, train
from dialect_norm.core.catalog import MODELS
from dialect_norm.dialectometry import label_embeddings
from dialect_norm.formats.dataset import ConfigInfo, SplitInfo, split_path, write_manifest, write_parquet
from dialect_norm.models.folder import ModelInfo
from dialect_norm.training.preparation.mixture import TrainingSource, mixed_examples
from dialect_norm.training.recipe import Recipe
from dialect_norm.training.seq2seq.batches import PromptBatches
from dialect_norm.training.settings.seq2seq import Seq2SeqSettings

RECIPES = Path(__file__).parents[2] / "training"
NOUNS = ["Talo", "Kala", "Kivi", "Lumi", "Vene", "Tie", "Suo"]
QUICK = {"batch_tokens": 640, "dropout": 0, "learning_rate": 0.008, "check_every": 1000, "epochs": 40}


@pytest.fixture(scope="module")
def folder(bases, toy_corpus, tmp_path_factory):
    """In the dialect, a last -s is -ssa. The standard text has `vanhus`, and gives its nouns capitals."""
    root, chance = tmp_path_factory.mktemp("sources"), random.Random(1)
    chat = [Utterance(["mie", "oon"], ["minä", "olen"]), Utterance(["mie"], ["minä"])] * 20
    lines = [["Se", chance.choice(NOUNS), "on", "vanhus", "minä"] for _ in range(2100)]
    configs = {
        "archimob1a": ("archimob", "cc-by-nc-sa-4.0", toy_corpus.utterances),
        "gsw-everyday": ("gsw-everyday", "cc-by-4.0", chat),
        "tatoeba-deu": ("tatoeba-deu", "cc-by-2.0", [Utterance(line, line) for line in lines]),
    }
    manifest = {}
    for name, (corpus, terms, utterances) in configs.items():
        write_parquet(root / "data" / split_path(name, "train"), utterances, {})
        manifest[name] = ConfigInfo(corpus, terms, {"train": SplitInfo(len(utterances), 1, 3, 0, "")})
    write_manifest(root / "data", manifest)
    train(
        root / "data",
        root / "model",
        config="archimob1a",
        method="seq2seq",
        base=bases["byt5"],
        sources=["gsw-everyday=2", "tatoeba-deu=0.04"],
        text_forms={"olemme": "ollaan me"},
        settings=QUICK | {"context": "word"},
    )
    return root / "model"


@pytest.fixture(scope="module")
def model(folder):
    return Normalizer.from_pretrained(folder)


LINES = {
    "mie oon": "minä olen",
    "oon kalas": "olen kalassa",
    "Se Vene on vanhus.": "Se Vene on vanhus.",
    "ollaan sua": "ollaan me Suo",
}


@pytest.mark.parametrize("label", [None, "s1"])
def test_running_text_follows_every_source_and_the_conventions(model, folder, label):
    assert [result.text for result in model(list(LINES), label)] == list(LINES.values())
    normalize = pipeline("text2text-generation", model=str(folder), trust_remote_code=True, dialect=label)
    assert [output["generated_text"] for output in normalize(list(LINES))] == list(LINES.values())


def test_scoring_keeps_the_corpus_s_forms(model):
    (tokens,) = model.stream_tokens([["ollaan", "sua"]], as_corpus=True)
    assert [token.standard for token in tokens] == ["olemme", "suo"]


def test_only_the_main_corpus_gives_labels_and_embeddings(model):
    assert not any("source" in label for label in model.info.labels.members)
    assert [site.name for site in label_embeddings(model).sites] == ["s1", "s2", "s3"]


def test_the_card_lists_the_sources_and_their_licences(folder):
    card = (folder / "README.md").read_text("utf-8")
    assert "archimob1a train; gsw-everyday train; tatoeba-deu train" in card and "no running text" not in card
    for credit in ("Swiss German, CC BY 4.0", "CC BY 2.0 FR: Tatoeba", "license: cc-by-nc-sa-4.0"):
        assert credit in card


def test_an_epoch_shows_each_source_by_its_weight(model):
    main, heavy, light = (Corpus([Utterance([word], [word + "n"])] * 2000) for word in "abc")
    sources = [TrainingSource(heavy, 2.5), TrainingSource(light, 0.1)]
    mixture = mixed_examples(main, sources, ModelInfo("seq2seq").after(main), 1.0)
    batches = PromptBatches(*mixture, model.model, Seq2SeqSettings(downsample=0))
    shown = Counter(batches.examples[row][0].words[0] for batch in batches.plan(0) for row, _ in batch)
    assert shown == pytest.approx({"a": 2000, "b": 5000, "c": 200}, abs=60)


def test_a_source_that_holds_the_dev_text_is_refused(tmp_path):
    lines = [" ".join(f"sana{a}{b}" for b in "abcdefghi") for a in "abcdefghi"]
    for name, rows in {"c": ["mä oon"], "dev": lines, "copy": lines}.items():
        (tmp_path / f"{name}.csv").write_text(
            "\n".join(["dialect,standard", *(f"{r},{r}" for r in rows)]), "utf-8"
        )
    given = {"dev": str(tmp_path / "dev.csv"), "sources": [str(tmp_path / "copy.csv")]}
    with pytest.raises(DialectNormError, match="was trained on this text"):
        train(tmp_path / "c.csv", tmp_path / "m", method="seq2seq", **given)


@pytest.mark.parametrize("name", MODELS)
def test_byt5_gets_the_data_of_each_bundled_model(name):
    tagger = Recipe.read(RECIPES / f"{name}.yaml", {})
    byt5 = Recipe.read(RECIPES / f"seq2seq/byt5-small-{name}.yaml", {})
    given = Recipe.read(RECIPES / f"{name}.yaml", {"method": "seq2seq"}, ["epochs=2"])
    assert {key for key, value in vars(byt5).items() if value != vars(tagger)[key]} == {
        "method",
        "base",
        "out",
        "settings",
    }
    assert (given.sources, given.method_settings()) == (tagger.sources, Seq2SeqSettings(epochs=2))


def test_a_recipe_extends_another(tmp_path):
    def recipe(name, **keys):
        (tmp_path / name).write_text(yaml.safe_dump(keys))
        return tmp_path / name

    first = recipe("a", corpus="c", out="o", settings={"epochs": 1, "seed": 1})
    assert Recipe.read(first, {"method": "seq2seq"}).settings == {"epochs": 1, "seed": 1}
    second = Recipe.read(recipe("b", extends="a", out="p", settings={"seed": 2}), {})
    assert (second.corpus, second.out, second.settings) == ("c", "p", {"epochs": 1, "seed": 2})
    for parent, message in (("b", "extends itself"), (["b"], "the path of one recipe")):
        with pytest.raises(DialectNormError, match=message):
            Recipe.read(recipe("a", extends=parent), {})
