"""Twenty real interviews, as `speaker<TAB>text`, through the commands with no option but the model."""

import csv
import re
from collections import Counter
from pathlib import Path

from typer.testing import CliRunner

from dialect_norm.cli import app

LIA = "textlab/spoken_norwegian_resources/transcriptions/LIA_NORSK/txt"
TURNS = 10  # of each file, which keeps the test quick
CODE = re.compile(r"%[a-z]\b|\+[a-z](?![^\W_])|#+|\{[^}]*\}|\w+_\d+|\b[EFMN]\d+")


def run(*words):
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def structure(folder):
    lines = [
        line for path in sorted(Path(folder).glob("*.txt")) for line in path.read_text("utf-8").splitlines()
    ]
    return [(speaker, CODE.findall(text)) for speaker, text in (line.split("\t") for line in lines)]


def test_every_speaker_and_code_survives(sources, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lia").mkdir()
    for path in sorted((sources / LIA).iterdir(), key=lambda path: (path.stat().st_size, path.name))[:20]:
        blocks = [block.split() for block in re.split(r"\n\s*\n", path.read_text("utf-8")) if block.strip()]
        turns = [f"{who}\t{' '.join(said)}\n" for who, *said in blocks if not who.endswith("_orthography")]
        Path("lia", path.name.partition(".")[0] + ".txt").write_text("".join(turns[:TURNS]), "utf-8")
    given = structure("lia")
    speakers = Counter(speaker for speaker, _ in given)
    assert sum(len(codes) for _, codes in given) > 150

    run("normalize", "lia", "--model", "nor", "-o", "out/")
    assert structure("out") == given

    run("review", "lia", "--model", "nor", "-o", "sheet.csv")
    questions = rows("sheet.csv")
    assert {row["speaker"] for row in questions} <= speakers.keys()
    assert not [row["dialect"] for row in questions if CODE.search(row["dialect"])]
    with Path("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(questions[0]))
        writer.writeheader()
        writer.writerows(row | {"correction": "retta"} for row in questions[:100])
    assert "Words corrected: 100." in run("review", "lia", "--apply", "sheet.csv").stderr
    assert structure("out") == given

    run("search", "*", "lia", "-o", "hits.csv")
    hits = rows("hits.csv")
    assert {row["speaker"] for row in hits} == speakers.keys()
    assert sum(row["standard"].lower() == "retta" for row in hits) >= 100
    assert not [
        row for row in hits if re.search(r"[%+]$", row["left"]) or re.search(r"_\d|^[EFMN]\d", row["dialect"])
    ]

    # The sweep over the topic models' settings reads nothing more, and takes most of a report's time.
    run("report", "lia", "--model", "nor", "--no-sweep", "-o", "report.html")
    page = Path("report.html").read_text("utf-8")
    assert speakers.most_common(1)[0][0] in page
