"""A model of several sources, trained once on made-up text."""

import random
import shutil
from pathlib import Path

import pytest

from dialect_norm import DialectNormError, Normalizer, train
from dialect_norm.dialectometry import label_embeddings
from dialect_norm.training.recipe import Recipe, SourceEntry

QUICK = {
    "folds": 3,
    "rounds": 1,
    "tagger_epochs": 6,
    "context_epochs": 4,
    "tagger_width": 24,
    "speller": False,
}
NOUNS = ["talo", "kala", "kivi", "lumi", "vene", "tie", "suo"]


def table(path, rows, header="dialect,standard"):
    path.write_text("\n".join([header, *map(",".join, rows)]) + "\n", "utf-8")
    return str(path)


@pytest.fixture(scope="module")
def model(tmp_path_factory, toy_corpus):
    """In the dialect, `kalas` is `kalassa`. In the standard text it is a word of its own, after `suuri`."""
    folder, chance = tmp_path_factory.mktemp("sources"), random.Random(1)
    speech = [(" ".join(u.dialect), " ".join(u.standard), u.speaker) for u in toy_corpus]
    nouns = [chance.sample(NOUNS, 2) for _ in range(150)]
    chat = [(f"mie näen {a}ssä {b}", f"minä näen {a}ssa {b}") for a, b in nouns]
    text = [f"Tämä {a} on suuri {chance.choice([b, 'kalas'])} ja Mä Virtanen tuli." for a, b in nouns]
    (folder / "text.txt").write_text(" ".join(text), "utf-8")
    train(
        table(folder / "speech.csv", speech, "dialect,standard,speaker"),
        folder / "model",
        language="und",
        sources=[table(folder / "chat.csv", chat) + "=2"],
        standard_text=[str(folder / "text.txt")],
        text_forms={"olemme": "ollaan me"},
        settings=QUICK,
    )
    return Normalizer.from_pretrained(folder / "model")


def test_each_source_is_learned_and_recorded(model):
    assert model("mä oon talos").text == "minä olen talossa"
    assert model("mie näen kivissä lumi").text == "minä näen kivissa lumi"
    assert [origin.name for origin in model.info.trained_on] == ["speech.csv", "chat.csv", "text.txt"]


def test_standard_text_stays_although_its_words_are_dialect_elsewhere(model):
    assert model("mä oon kalas").text == "minä olen kalassa"
    line = "Tämä vene on suuri kalas ja Mä Virtanen tuli."
    assert model(line).text == line


def test_only_the_main_corpus_gives_labels_and_embeddings(model):
    assert len(model.info.labels.trained) > 3
    assert set(model.info.labels.members) == {"speaker:s1", "speaker:s2", "speaker:s3"}
    assert [site.name for site in label_embeddings(model).sites] == ["s1", "s2", "s3"]


def test_text_forms_serve_running_text_and_not_scoring(model):
    assert model("mä ollaan talos").text == "me ollaan me talossa"
    (tokens,) = model.stream_tokens([["mä", "ollaan", "talos"]], as_corpus=True)
    assert tokens[1].standard == "olemme"


def test_adapting_keeps_what_the_sources_taught(model, tmp_path):
    model.save_pretrained(tmp_path / "base")
    more = table(tmp_path / "more.csv", [("myö oon järves", "me olen järvessä")] * 3)
    train(more, tmp_path / "adapted", base=str(tmp_path / "base"))
    adapted, line = (
        Normalizer.from_pretrained(tmp_path / "adapted"),
        "Tämä vene on suuri kalas ja Mä Virtanen tuli.",
    )
    assert [result.text for result in adapted(["myö oon järves", line])] == ["me olen järvessä", line]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("a.csv=0", "the weight of a.csv is 0.0"),
        ("a.csv=much", "the weight of a.csv is 'much'"),
        ({"name": "a", "wieght": 1}, 'has no "wieght"'),
        ({"name": "a", "typed": {"sch": "s"}}, "single letters"),
        (3, "a source is 3"),
    ],
)
def test_a_bad_source_is_refused_by_name(entry, message):
    with pytest.raises(DialectNormError, match=message):
        Recipe("c", "o", sources=[entry]).source_entries()


def test_a_source_has_a_name_and_a_weight():
    assert Recipe("c", "o", sources=["a", "b=0.5"]).source_entries() == [
        SourceEntry("a"),
        SourceEntry("b", 0.5),
    ]


def test_a_source_that_holds_the_dev_text_is_refused(tmp_path):
    rows = [(" ".join(f"sana{chr(97 + n)}{chr(97 + k)}" for k in range(9)),) * 2 for n in range(9)]
    corpus, dev = table(tmp_path / "c.csv", [("mä oon", "minä olen")] * 9), table(tmp_path / "dev.csv", rows)
    with pytest.raises(DialectNormError, match="was trained on this text"):
        train(corpus, tmp_path / "m", dev=dev, sources=[table(tmp_path / "copy.csv", rows)])


def test_saving_over_a_folder_of_format_1_leaves_none_of_its_words(model, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "compatibility/0.1.0/tagger", tmp_path / "m")
    model.save_pretrained(tmp_path / "m", overwrite=True)
    assert [path.name for path in (tmp_path / "m").glob("lexicon*")] == ["lexicon.json.gz"]


def test_a_lexicon_that_unpacks_past_the_limit_is_refused(model, tmp_path, monkeypatch):
    model.save_pretrained(tmp_path / "m")
    monkeypatch.setattr("dialect_norm.models.tagger.model.MOST_BYTES", 100)
    with pytest.raises(DialectNormError, match="unpacks to more than 100 bytes"):
        Normalizer.from_pretrained(tmp_path / "m")
