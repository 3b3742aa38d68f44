"""Release what has been trained, and write the tables of the README and the results page.

python training/release.py rows runs/tagger [runs/csmt ...]    keeps what `benchmark run` has measured
python training/release.py models runs/benchmark runs/fin ...  scores and bundles models, each named by its folder
python training/release.py cards                               writes the bundled models' cards and pipeline files anew
"""

import re
import shutil
from pathlib import Path

import typer

from dialect_norm import Normalizer, model_path
from dialect_norm.benchmark.outside.scoring import outside_scores
from dialect_norm.benchmark.results import benchmark_table, bundled_table, headline_table
from dialect_norm.benchmark.running import measure, read_results
from dialect_norm.core.catalog import MODELS
from dialect_norm.models.cards import model_card
from dialect_norm.models.folder import ModelInfo
from dialect_norm.models.pipeline_files import write_pipeline_files

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks" / "results"
GENERATED = re.compile(r"(<!-- generated -->\n).*?(<!-- end -->)", re.DOTALL)

app = typer.Typer()


@app.command()
def rows(runs: list[Path]) -> None:
    for run in runs:
        (RESULTS / run.name).mkdir(parents=True, exist_ok=True)
        for path in run.glob("*.json"):
            shutil.copyfile(path, RESULTS / run.name / path.name)
    write_tables()


@app.command()
def models(dataset: str, folders: list[Path]) -> None:
    for folder in folders:
        name, normalizer = folder.name, Normalizer.from_pretrained(folder)
        normalizer.info.scores = measure(normalizer, dataset, name, MODELS[name].config)["reports"]
        normalizer.info.outside_scores = outside_scores(normalizer, dataset, name)
        normalizer.save_pretrained(model_path(name), overwrite=True)
    cards()
    write_tables()


@app.command()
def cards() -> None:
    for name in MODELS:
        info = ModelInfo.load(model_path(name))
        write_pipeline_files(model_path(name), info)
        for path in (model_path(name) / "README.md", ROOT / "model_cards" / f"{name}.md"):
            path.write_text(model_card(info, name), "utf-8")


def write_tables() -> None:
    infos = {name: ModelInfo.load(model_path(name)) for name in MODELS}
    results = read_results(sorted(RESULTS.iterdir(), reverse=True))
    fill(ROOT / "README.md", headline_table(infos))
    fill(ROOT / "docs" / "results.md", bundled_table(infos), benchmark_table(results))


def fill(page: Path, *tables: str) -> None:
    each = iter(tables)
    page.write_text(GENERATED.sub(lambda m: f"{m[1]}{next(each)}\n{m[2]}", page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    app()
