"""What the commands do and refuse, Python does and refuses too."""

import ast
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import dialect_norm
from dialect_norm import Corpus, DialectNormError, Normalizer, evaluate, read_corpus, train
from dialect_norm.formats import Document, ReadOptions
from dialect_norm.metrics import score_normalizer
from dialect_norm.review import apply_sheet
from dialect_norm.training.preparation.holdout import hold_out

STORED = Path(__file__).parents[1] / "compatibility" / "0.1.0"


def test_the_top_level_names_are_lazy():
    code = "import sys, dialect_norm as d; assert 'dialect_norm.training' not in sys.modules; d.Annotator, d.train"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_training_and_scoring_from_the_top_level(tmp_path):
    corpus, settings = STORED / "corpus.csv", {"tune": False, "rerank": False}
    (report,) = train(corpus, tmp_path / "m", method="csmt", language="und", settings=settings)
    assert report.scores["accuracy"].value > 50
    assert evaluate(STORED / "normalized.csv", tmp_path / "m").reference_models == ("tagger",)
    with pytest.raises(DialectNormError, match="was trained on this text"):
        score_normalizer(Normalizer.from_pretrained(tmp_path / "m"), read_corpus(corpus))


def test_parts_of_a_corpus_remember_who_wrote_its_layer(toy_corpus):
    joined = Corpus.joined([toy_corpus, replace(toy_corpus, layer_models=("fin",))])
    assert [part.layer_models for part in hold_out(joined, 0.1, 100)] == [("fin",), ("fin",)]


def test_the_speakers_table_overrules_a_dataset(tmp_path):
    (tmp_path / "s.csv").write_text("speaker,location\ns3,Muu\n", "utf-8")
    corpus = read_corpus(STORED / "dataset", ReadOptions(speakers=tmp_path / "s.csv"))
    assert {(u.speaker, u.location) for u in corpus} >= {("s3", "Muu"), ("s2", "Keski")}


def test_two_sheets_applied_at_once_both_arrive(tmp_path, monkeypatch):
    transcript = shutil.copy(STORED / "normalized.csv", tmp_path)
    answers = {"tuali": "istuin", "kivis": "kivessä"}
    for word, form in answers.items():
        rows = [line.split("\t") for line in (STORED / "sheet.tsv").read_text("utf-8-sig").splitlines()]
        next(row for row in rows if row[1] == word)[rows[0].index("correction")] = form
        (tmp_path / f"{word}.tsv").write_text("\n".join(map("\t".join, rows)), "utf-8")
    save = Document.save
    monkeypatch.setattr(Document, "save", lambda *given, **named: time.sleep(0.3) or save(*given, **named))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda word: apply_sheet(tmp_path / f"{word}.tsv", transcript), answers))
    assert set(answers.items()) <= set(read_corpus(transcript).pairs())


def test_no_message_of_the_library_spells_a_flag():
    """A whole command line, as a card shows it, is no message about an argument."""
    package, spelled = Path(dialect_norm.__file__).parent, []
    for path in package.rglob("*.py"):
        if path.relative_to(package).parts[0] in ("cli", "demo"):
            continue
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("DialectNormError", "notice"):
                text = ast.unparse(call)
                if re.search(r"[ '\"]--[a-z]", text) and "dialect-norm " not in text:
                    spelled.append(f"{path.name}:{call.lineno}")
    assert not spelled
