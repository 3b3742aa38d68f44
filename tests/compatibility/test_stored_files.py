"""What release 0.1.0 stored still opens, and gives the answers that it gave. `store.py` made the files."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dialect_norm import Normalizer
from dialect_norm.cli import app
from dialect_norm.formats import read_corpus
from dialect_norm.review import apply_sheet

STORED = Path(__file__).with_name("0.1.0")
ANSWERS = json.loads((STORED / "answers.json").read_bytes())


@pytest.mark.parametrize("method", ["tagger", "csmt"])
def test_a_model_gives_the_same_answers(method):
    normalizer = Normalizer.from_pretrained(STORED / method)
    for expected in ANSWERS["models"][method]:
        result = normalizer(expected["input"], expected["dialect"])
        assert result.text == expected["text"]
        for token, stored in zip(result.tokens, expected["tokens"], strict=True):
            assert token.standard == stored["standard"]
            assert token.confidence == pytest.approx(stored["confidence"], abs=1e-3)
            assert dict(token.alternatives) == pytest.approx(dict(stored["alternatives"]), abs=1e-3)


@pytest.mark.parametrize("line", ANSWERS["commands"])
def test_rules_a_summary_and_a_dataset_give_the_same_answers(line, monkeypatch):
    monkeypatch.chdir(STORED)
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.stdout.split() == ANSWERS["commands"][line].split()


def test_a_review_sheet_is_applied(tmp_path):
    transcript = shutil.copy(STORED / "normalized.csv", tmp_path)
    rows = [line.split("\t") for line in (STORED / "sheet.tsv").read_text("utf-8-sig").splitlines()]
    next(row for row in rows if row[1] == "tuali")[rows[0].index("correction")] = "istuin"
    (tmp_path / "sheet.tsv").write_text("\n".join(map("\t".join, rows)), "utf-8")
    outcome = apply_sheet(tmp_path / "sheet.tsv", transcript)
    assert (outcome.corrected, outcome.faults) == (1, [])
    assert ("tuali", "istuin") in read_corpus(transcript).pairs()


@pytest.mark.parametrize("statement", (STORED / "imports.txt").read_text("utf-8").splitlines())
def test_a_documented_import_works(statement):
    if ".demo" in statement:
        pytest.importorskip("gradio")
    exec(statement, {})


def test_the_class_that_a_saved_model_imports_is_there():
    exec((STORED / "tagger" / "dialect_norm_pipeline.py").read_text("utf-8"), {})
