"""Store what a release writes, and the answers that it gives. Run it with that release on the path:

    PYTHONPATH=CHECKOUT python tests/compatibility/store.py CHECKOUT tests/compatibility/0.1.0

The dialect is made up: in the north uo is ua and ie is iä, and everywhere -ssa loses its end.
"""

import json
import os
import random
import re
import sys
from dataclasses import asdict
from pathlib import Path

from typer.testing import CliRunner

from dialect_norm import Normalizer
from dialect_norm.cli import app
from dialect_norm.formats import dataset, read_corpus

STEMS = ["talo", "kala", "kivi", "suo", "tie", "kuori", "pieni", "nuori", "lumi", "vene", "sieni", "juoma"]
PLACES = {"s1": "Ylä,North,64.0,26.0", "s2": "Keski,North,63.0,25.0", "s3": "Ala,South,61.0,24.0"}
LINES = ["Mä oon suas.", "mä ollaan piänes venes", "luamas on viäras tuali", "kivis kuari, talos siäni"]
TINY = "rounds=1 tagger_width=8 context_width=8 trait_size=8 traits=100 grams=61 tagger_epochs=8"


def run(line: str) -> str:
    return CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def write_corpus() -> None:
    chance, rows = random.Random(0), ["speaker,location,dialect_area,latitude,longitude,dialect,standard"]
    for _ in range(120):
        speaker = chance.choice(list(PLACES))
        pairs = chance.choice([[("mä oon", "minä olen")], [("mä ollaan", "me olemme")], []])
        for stem in chance.choices(STEMS, k=chance.randint(1, 4)):
            said = stem if speaker == "s3" else stem.replace("uo", "ua").replace("ie", "iä")
            pairs = [*pairs, chance.choice([(said, stem), (said + "s", stem + "ssa")])]
        rows.append(",".join([speaker, PLACES[speaker], *map(" ".join, zip(*pairs, strict=True))]))
    Path("corpus.csv").write_text("\n".join(rows) + "\n", "utf-8")


def write_dataset() -> None:
    utterances = read_corpus("corpus.csv").utterances[:10]
    dataset.write_parquet(Path("dataset", dataset.split_path("toy", "test")), utterances, {})
    split = dataset.SplitInfo(10, sum(len(u.dialect) for u in utterances), 3, 0, "0")
    dataset.write_manifest(Path("dataset"), {"toy": dataset.ConfigInfo("toy", "cc0-1.0", {"test": split})})


def documented_imports(checkout: Path) -> list[str]:
    """The docs' import statements, and one for each dotted name in their prose."""
    found = set()
    for page in (checkout / "README.md", *checkout.glob("docs/*.md"), checkout / "space/app.py"):
        text = page.read_text("utf-8")
        found.update(re.findall(r"(?m)^\s*((?:from|import) dialect_norm.*)", text))
        names = re.findall(r"[`= ](dialect_norm[\w.]*)\.(\w+)\(", text)
        names += [("dialect_norm.dialectometry", name) for name in re.findall(r"\bdm\.(\w+)", text)]
        names += [(m, name) for name, m in re.findall(r"`(\w+)` is in `(dialect_norm[\w.]*)`", text)]
        found.update(f"from {module} import {name}" for module, name in names)
    return sorted(found)


def main(checkout: Path, folder: Path) -> None:
    folder.mkdir()
    os.chdir(folder)
    write_corpus()
    write_dataset()
    run(f"train corpus.csv -o tagger --language und --set {' --set '.join(TINY.split())}")
    run("train corpus.csv -o csmt --language und --method csmt --set folds=2")
    run("rules corpus.csv -o toy.rules")
    run("locate corpus.csv --save summary.json")
    Path("speech.csv").write_text("dialect\n" + "".join(f'"{line}"\n' for line in LINES), "utf-8")
    run("normalize speech.csv -m tagger -o normalized.csv")
    run("review normalized.csv -m tagger --below 1 -o sheet.tsv")
    answers = {"models": {}, "commands": {}}
    for name in ("tagger", "csmt"):
        Path(name, "README.md").unlink()
        model = Normalizer.from_pretrained(name)
        answers["models"][name] = [
            {"input": line, "dialect": dialect, **asdict(model(line, dialect))}
            for line in LINES
            for dialect in ((None, "s1", "South") if name == "tagger" else (None,))
        ]
    for line in (
        "dialectalize -m toy.rules --location Ylä --n-best 3 suossa",
        "dialectalize -m toy.rules --location Ala --n-best 3 tuoli",
        "locate summary.json --text suas",
        "search *ssa dataset --counts --by location",
    ):
        answers["commands"][line] = run(line)
    Path("answers.json").write_text(json.dumps(answers, ensure_ascii=False) + "\n", "utf-8")
    Path("imports.txt").write_text("\n".join(documented_imports(checkout)) + "\n", "utf-8")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
