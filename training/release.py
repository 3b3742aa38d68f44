"""Bundle trained models: `python training/release.py DATASET runs/fin ...`.

Scores each on its test split, copies it into the package, and writes its card and the results page's table.
"""

import re
import shutil
import sys
from pathlib import Path

from dialect_norm import Normalizer, model_path
from dialect_norm.benchmark.results import results_table, score_on_test
from dialect_norm.models.folder import BUNDLED, ModelInfo

ROOT = Path(__file__).parents[1]


def main(dataset: str, *folders: str) -> None:
    for folder in map(Path, folders):
        if folder.name not in BUNDLED:
            sys.exit(f"{folder}: name the folder after the model that it replaces: {', '.join(BUNDLED)}.")
        normalizer = Normalizer.from_pretrained(folder)
        normalizer.info.scores = score_on_test(normalizer, dataset)
        normalizer.save_pretrained(model_path(folder.name), overwrite=True)
        shutil.copy(model_path(folder.name) / "README.md", ROOT / "model_cards" / f"{folder.name}.md")
    table = results_table(
        {name: ModelInfo.load(model_path(name)) for name in BUNDLED if model_path(name).exists()}
    )
    page = ROOT / "docs" / "results.md"
    generated = re.compile(r"(?<=<!-- generated -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page.write_text(generated.sub(lambda _: table + "\n", page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
