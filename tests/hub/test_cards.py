import re
from pathlib import Path

import pytest
from huggingface_hub import ModelCard

from dialect_norm import Normalizer, model_path
from dialect_norm.core.corpus import Origin
from dialect_norm.metrics import score_normalizer
from dialect_norm.models.cards import model_card, model_license
from dialect_norm.models.folder import ModelInfo

ARCHIMOB = Origin("archimob1a train", "archimob", "archimob1a", "train", True, "cc-by-nc-sa-4.0")
SKN = Origin("skn1a train", "skn", "skn1a", "train", False, "cc-by-4.0")


def test_the_card_tells_what_was_measured(lookup_folder, toy_corpus):
    report = score_normalizer(
        Normalizer.from_pretrained(lookup_folder), toy_corpus, toy_corpus, allow_seen=True
    )
    training = {"cpu_minutes": 12.34, "resources": [{"name": "wordfreq", "license": "CC BY-SA 4.0"}]}
    info = ModelInfo(
        "tagger", trained_on=[ARCHIMOB], training=training, scores=[report.to_dict(breakdown=False)]
    )
    card, accuracy = ModelCard(model_card(info, "me/gsw")), report.scores["accuracy"].value
    assert (card.data.license, card.data.language) == ("cc-by-nc-sa-4.0", ["gsw"])
    assert card.data.eval_results[0].metric_value == round(accuracy, 2)
    facts = [f"{accuracy:.2f} [", "Leave as is", "12.3 CPU minutes", "wordfreq, CC BY-SA 4.0", "Kuparinen"]
    for fact in [*facts, "non-commercial", "close to Standard German, but not the same"]:
        assert fact in card.text
    assert "rebuilt" not in card.text


def test_scores_name_a_dataset_id_with_its_config_and_split():
    results = ModelCard(model_card(ModelInfo.load(model_path("gsw")), "gsw")).data.eval_results
    assert {(r.dataset_type, r.dataset_config, r.dataset_split) for r in results} == {
        ("dialect-to-standard", "archimob1a", "test")
    }
    assert len({r.metric_name for r in results}) == len(results) == 12


@pytest.mark.parametrize(
    ("tag", "language", "whole"),
    [
        ("de_ch", ["de"], ["de-CH"]),
        ("DE", ["de"], None),
        ("no", ["no"], None),
        ("und", None, None),
        ("Finnish", None, None),
    ],
)
def test_the_language_is_an_iso_code(tag, language, whole):
    data = ModelCard(model_card(ModelInfo("lookup", tag), "x")).data
    assert (data.language, data.get("language_bcp47")) == (language, whole)


def test_the_lines_of_a_bundled_and_a_reverse_models_card_run(lookup_folder, tmp_path, monkeypatch, capsys):
    reverse = Normalizer.from_pretrained(lookup_folder)
    reverse.info.reverse = True
    reverse.save_pretrained(tmp_path / "reverse")
    monkeypatch.chdir(tmp_path)
    for folder in (tmp_path / "reverse", model_path("gsw")):
        for block in re.findall(r"```python\n(.*?)```", (folder / "README.md").read_text("utf-8"), re.DOTALL):
            exec(block, {})
    printed = capsys.readouterr().out
    assert printed.count("your text") == printed.count("wir haben viel Milch gehabt") == 2


def test_nothing_advises_installing_the_name_from_pypi():
    root = Path(__file__).parents[2]
    folders = ("dialect_norm", "docs", "model_cards", "space")
    paths = [
        path for name in folders for path in (root / name).rglob("*") if path.suffix in (".py", ".md", ".txt")
    ]
    advice = re.compile(r"""pip install (-\S+ )*["']?dialect[-_]norm|dialect[-_]norm\[""")
    assert [path for path in (root / "README.md", *paths) if advice.search(path.read_text("utf-8"))] == []


def test_the_card_owns_up_to_a_rebuilt_file_and_no_score():
    card = model_card(ModelInfo("lookup", trained_on=[SKN]), "fin")
    assert "skn1a train is a rebuilt one" in card and "has not been scored" in card
    assert "non-commercial" not in card and "Standard German" not in card


@pytest.mark.parametrize(
    ("origins", "expected"),
    [
        ([SKN], "cc-by-4.0"),
        ([SKN, ARCHIMOB], "cc-by-nc-sa-4.0"),
        ([SKN, Origin("mine.csv")], None),
        ([], None),
    ],
)
def test_the_strictest_licence_holds(origins, expected):
    assert model_license(ModelInfo("tagger", trained_on=origins)) == expected
