import re
import subprocess
import sys
from pathlib import Path

import pytest

from dialect_norm import Corpus, Normalizer, model_path
from dialect_norm.benchmark.results import benchmark_table, models_table
from dialect_norm.benchmark.running import case_folded_accuracies, read_results
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import score_normalizer
from dialect_norm.models.cards import model_card
from dialect_norm.models.folder import BUNDLED, ModelInfo

ROOT = Path(__file__).parents[1]
EXAMPLES = {
    "fin": ("Mä oon syänys seittemän silakkaa.", "Minä olen syönyt seitsemän silakkaa."),
    "nor": ("Æ veit ikkje ka dæmm gjør.", "Jeg veit ikke hva de gjør."),
    "gsw": ("Mer händ es huus.", "Wir haben ein haus."),
    "slv": ("Jst sm biv doma.", "Jaz sem bil doma."),
}
LEAST_ACCURACY = {"gsw": 93.4, "slv": 90.8, "fin": 94.8, "nor": 95.3}


@pytest.fixture(scope="module", params=BUNDLED)
def normalizer(request):
    return Normalizer.from_pretrained(request.param)


def test_a_sentence(normalizer):
    dialect, standard = EXAMPLES[normalizer.name]
    assert normalizer(dialect).text == standard


def test_a_model_is_small_and_has_its_recipe_and_card(normalizer):
    name = normalizer.name
    assert sum(file.stat().st_size for file in model_path(name).iterdir()) <= 8_000_000
    assert f"config: {normalizer.info.trained_on[0].config}\n" in (ROOT / f"training/{name}.yaml").read_text(
        "utf-8"
    )
    for card in (ROOT / f"model_cards/{name}.md", model_path(name) / "README.md"):
        assert card.read_text("utf-8") == model_card(normalizer.info, name)


def test_the_results_page_and_the_readme_give_the_models_scores():
    infos = {name: ModelInfo.load(model_path(name)) for name in BUNDLED}
    results = read_results(sorted((ROOT / "benchmarks/results").iterdir(), reverse=True))
    default = {result["config"]: result for result in results if result["name"] == "tagger"}
    bundled = {name: default[info.trained_on[0].config] for name, info in infos.items()}
    page = (ROOT / "docs/results.md").read_text("utf-8")
    assert benchmark_table(results) in page and models_table(bundled) in page
    for name, info in infos.items():
        assert info.scores == bundled[name]["reports"]
        accuracy = f"{info.scores[0]['scores']['accuracy']:.2f}"
        assert re.search(rf"^\| `{name}`.*{accuracy}", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)


def test_the_card_s_score_holds_on_the_real_test_split(normalizer, sources):
    config = normalizer.info.trained_on[0].config
    test = read_corpus(sources / f"Helsinki-NLP/dialect-to-standard/data/{config}/test.norm")
    accuracy = score_normalizer(normalizer, test).scores["accuracy"].value
    assert accuracy == pytest.approx(normalizer.info.scores[0]["scores"]["accuracy"], abs=0.05)
    assert accuracy >= LEAST_ACCURACY[normalizer.name]
    folded = case_folded_accuracies(normalizer, Corpus(test.utterances[:1000]))
    assert folded["text"] == pytest.approx(folded["tokens"], abs=0.3)


def test_help_imports_no_machinery():
    code = "import sys, dialect_norm.cli; print(*{'torch', 'numpy', 'transformers', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_labels_are_listed():
    listed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-m", "dialect_norm", "labels", "-m", "gsw"]
    )
    assert {b"speaker:1048", b"location:Ennenda"} <= set(listed.splitlines())
