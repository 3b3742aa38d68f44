"""Release what `dialect-norm benchmark run` has made: `python training/release.py runs/tagger [runs/csmt ...]`.

Keeps every result in benchmarks/results/, bundles the first run's models of split 1a with their cards, and writes the
results page's tables.
"""

import re
import shutil
import sys
from pathlib import Path

from dialect_norm import Normalizer, model_path
from dialect_norm.benchmark.results import benchmark_table, models_table
from dialect_norm.benchmark.running import RESULT_ENDING, read_result, read_results

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks" / "results"
CONFIGS = {"fin": "skn1a", "nor": "ndc1a", "gsw": "archimob1a", "slv": "gos1a"}


def main(*runs: Path) -> None:
    for run in runs:
        (RESULTS / run.name).mkdir(parents=True, exist_ok=True)
        for path in run.glob("*.json"):
            shutil.copyfile(path, RESULTS / run.name / path.name)
    bundled = {name: read_result(runs[0] / f"{config}{RESULT_ENDING}") for name, config in CONFIGS.items()}
    for name, result in bundled.items():
        normalizer = Normalizer.from_pretrained(runs[0] / result["config"])
        normalizer.info.scores = result["reports"]
        normalizer.save_pretrained(model_path(name), overwrite=True)
        shutil.copy(model_path(name) / "README.md", ROOT / "model_cards" / f"{name}.md")
    results = read_results(sorted(RESULTS.iterdir(), reverse=True))
    tables = iter([benchmark_table(results), models_table(bundled)])
    page = ROOT / "docs" / "results.md"
    generated = re.compile(r"(<!-- generated -->\n).*?(<!-- end -->)", re.DOTALL)
    page.write_text(
        generated.sub(lambda m: f"{m[1]}{next(tables)}\n{m[2]}", page.read_text("utf-8")), "utf-8"
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
