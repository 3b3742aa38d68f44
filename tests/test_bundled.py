import subprocess
import sys
from pathlib import Path

import pytest

from dialect_norm import Corpus, Normalizer, model_path
from dialect_norm.benchmark.build import build_benchmark
from dialect_norm.benchmark.outside.scoring import outside_scores
from dialect_norm.benchmark.results import benchmark_table, bundled_table, headline_table
from dialect_norm.benchmark.running import case_folded_accuracies, read_results
from dialect_norm.core.catalog import MODELS
from dialect_norm.demo.examples import EXAMPLES as DEMO_EXAMPLES
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import score_normalizer
from dialect_norm.models.cards import model_card, model_license
from dialect_norm.models.folder import BUNDLED, ModelInfo
from dialect_norm.training.recipe import Recipe

ROOT = Path(__file__).parents[1]
EXAMPLES = {
    "fin": ("Mä oon syänys seittemän silakkaa.", "Minä olen syönyt seitsemän silakkaa."),
    "nor": ("Æ veit ikkje ka dæmm gjør.", "Jeg veit ikke hva de gjør."),
    "nno": ("Æ veit ikkje ka dæmm gjør.", "Eg veit ikkje kva dei gjer."),
    "gsw": ("Hoi zäme, mer händ es huus.", "Hallo zusammen, wir haben ein Haus."),
    "slv": ("Jst sm biv doma, ce nisi vedu.", "Jaz sem bil doma, če nisi vedel."),
}
STANDARD = {
    "fin": ["Bussi tulee.", "Valko-Venäjä on maa :D", "Kävin Zürichissä.", "Se oli ihan awesome, thank you!"],
    "nor": ["Hun er lærer.", "Hans bor i Bergen.", "Hun er"],
    "nno": ["Ho er lærar.", "Me reiser i morgon."],
    "gsw": ["Er hieß Hans.", "Wir essen gern.", "Gib mir das!", "Die Straße ist groß."],
    "slv": ["Kaj delaš?", "Živim v New Yorku."],
}
LEAST_ACCURACY = {"gsw": 93.28, "slv": 90.85, "fin": 94.68, "nor": 95.24}
# The configs of the outside track that are quick to build.
OUTSIDE = {"fin": ["ud-fin", "fin-forum"], "gsw": ["ud-deu", "gsw-news", "gsw-blogs"]}


@pytest.fixture(scope="module", params=BUNDLED)
def normalizer(request):
    return Normalizer.from_pretrained(request.param)


def test_a_sentence(normalizer):
    dialect, standard = EXAMPLES[normalizer.name]
    assert normalizer(dialect).text == standard


def test_standard_text_stays(normalizer):
    lines = STANDARD[normalizer.name]
    assert [result.text for result in normalizer(lines)] == lines


def test_text_of_another_language_is_told_with_the_model_that_fits(normalizer):
    for name, examples in DEMO_EXAMPLES.items():
        misfit = normalizer.misfit(normalizer(examples.dialect))
        if name == normalizer.name or {name, normalizer.name} == {"nor", "nno"}:
            assert misfit is None
        else:
            assert misfit.better in ({"nor", "nno"} if name in ("nor", "nno") else {name})
    assert normalizer.misfit(normalizer("Вчера мы долго гуляли по городу и говорили о жизни")).better is None


def test_the_command_ends_with_the_verdict_or_says_nothing():
    def notes(model):
        command = [sys.executable, "-X", "utf8", "-m", "dialect_norm", "normalize", "-m", model]
        return subprocess.run(
            command, input=EXAMPLES["fin"][0].encode(), capture_output=True, check=True
        ).stderr

    assert b"The model fin fits it better." in notes("gsw") and notes("fin") == b""


def test_running_swiss_german_has_no_forms_of_archimob_s_own():
    normalizer = Normalizer.from_pretrained("gsw")
    words = ["dän", "isch", "er", "abegfale", "und", "hät", "mängisch", "gglueget"]
    assert normalizer(" ".join(words)).text == "dann ist er heruntergefallen und hat manchmal geschaut"


def test_the_corpora_s_labels_work():
    assert Normalizer.from_pretrained("fin")("mä oon", dialect="SKN10a").text == "minä olen"
    assert Normalizer.from_pretrained("gsw")("mer händ", dialect="Glarus").text == "wir haben"


def test_a_model_is_small_and_has_its_recipe_and_card(normalizer):
    name = normalizer.name
    assert sum(file.stat().st_size for file in model_path(name).iterdir()) <= 8_000_000
    recipe = Recipe.read(ROOT / f"training/{name}.yaml", {})
    configs = [recipe.config, *(entry.name for entry in recipe.source_entries())]
    assert [origin.config for origin in normalizer.info.trained_on] == list(dict.fromkeys(configs))
    for card in (ROOT / f"model_cards/{name}.md", model_path(name) / "README.md"):
        assert card.read_text("utf-8") == model_card(normalizer.info, name)
    assert ("-nc" in model_license(normalizer.info)) == (name != "fin")


def test_the_results_page_and_the_readme_give_the_models_scores():
    infos = {name: ModelInfo.load(model_path(name)) for name in BUNDLED}
    results = read_results(sorted((ROOT / "benchmarks/results").iterdir(), reverse=True))
    page = (ROOT / "docs/results.md").read_text("utf-8")
    assert benchmark_table(results) in page and bundled_table(infos) in page
    assert headline_table(infos) in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("name", LEAST_ACCURACY)
def test_the_card_s_score_holds_on_the_real_test_split(name, sources):
    normalizer = Normalizer.from_pretrained(name)
    test = read_corpus(sources / f"Helsinki-NLP/dialect-to-standard/data/{MODELS[name].config}/test.norm")
    accuracy = score_normalizer(normalizer, test).scores["accuracy"].value
    assert accuracy == pytest.approx(normalizer.info.scores[0]["scores"]["accuracy"], abs=0.05)
    assert accuracy >= LEAST_ACCURACY[name]
    # Running text differs by design in gsw, which respells ArchiMob's own forms.
    folded = case_folded_accuracies(normalizer, Corpus(test.utterances[:1000]))
    assert folded["text"] == pytest.approx(folded["tokens"], abs=2 if name == "gsw" else 0.6)


@pytest.mark.parametrize("name", OUTSIDE)
def test_the_card_s_outside_scores_hold_on_the_real_data(name, sources, tmp_path):
    normalizer = Normalizer.from_pretrained(name)
    build_benchmark(tmp_path / "d", OUTSIDE[name])
    measured = outside_scores(normalizer, str(tmp_path / "d"), name)
    for score, recorded in zip(measured, normalizer.info.outside_scores, strict=True):
        assert score == pytest.approx(recorded, abs=0.15)


def test_help_imports_no_machinery():
    code = "import sys, dialect_norm.cli; print(*{'torch', 'numpy', 'transformers', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_labels_are_listed():
    listed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-m", "dialect_norm", "labels", "-m", "gsw"]
    )
    assert {b"speaker:1048", b"location:Ennenda"} <= set(listed.splitlines())
