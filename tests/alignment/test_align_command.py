import csv
import gzip
import json
import sys

import pytest
from typer.testing import CliRunner

from dialect_norm.cli import app
from dialect_norm.core.errors import DialectNormError


@pytest.fixture
def align(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["speaker,dialect,standard", "a/b,Hoggt guet,hockt gut", "Eva,hockt da,hockt da", ",so so,so so"]
    (tmp_path / "pairs.csv").write_text("\n".join(rows), encoding="utf-8")
    return lambda *more: CliRunner().invoke(app, ["align", "pairs.csv", *more], catch_exceptions=False)


def read_rows(path, separator=","):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(), delimiter=separator))


def test_the_view_goes_to_standard_output_and_the_faults_beside_it(align):
    result = align("--lowercase")
    assert "h o g g t   g ue t\nh o c k t   g u  t\n" in result.stdout
    assert "Crossing link pairs" in result.stderr and "Crossing" not in result.stdout


def test_faults_as_json(align):
    faults = json.loads(align("--method", "levenshtein", "--json").stdout)
    assert faults["unaligned_source"] == pytest.approx(100 / 29)


def test_each_form_of_output_has_the_same_links(align, tmp_path):
    align("-o", "links.pharaoh")
    align("-o", "links.csv")
    rows, lines = read_rows(tmp_path / "links.csv"), align("--pharaoh").stdout.splitlines()
    assert lines == (tmp_path / "links.pharaoh").read_text().splitlines() == [row["links"] for row in rows]
    assert (rows[2]["dialect"], lines[2]) == ("_ s o _ s o _", "0-0 1-1 2-2 3-3 4-4 5-5 6-6")


def test_phrase_tables(align, tmp_path):
    align("--phrases", "all.gz", "--longest", "2")
    assert "g g ||| c k ||| 0.5 " in gzip.decompress((tmp_path / "all.gz").read_bytes()).decode()
    align("--phrases", "each.csv", "--by", "speaker")
    rows = read_rows(tmp_path / "each.csv")
    assert {(row["speaker"], row["dialect"]) for row in rows if row["standard"] == "ck"} == {
        ("a/b", "gg"),
        ("Eva", "ck"),
    }
    align("--phrases", "each", "--by", "speaker")
    for row in (index := read_rows(tmp_path / "each/phrase-tables.tsv", "\t")):
        assert len((tmp_path / "each" / row["table"]).read_text().splitlines()) == int(row["phrases"])
    assert [row["speaker"] for row in index] == ["a/b", "Eva", "unknown"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "pairs.csv"], "is an input"),
        (["--phrases", "pairs.csv"], "is an input"),
        (["-o", "links.png"], r"should end in \.txt"),
        (["--by", "speaker"], "Add --phrases"),
        (["--train-by", "age"], 'no "age" to group by. The choices are: speaker'),
        (["--method", "eflomal"], "pip install eflomal"),
    ],
)
def test_refusals(align, monkeypatch, arguments, message):
    monkeypatch.setitem(sys.modules, "eflomal", None)
    with pytest.raises(DialectNormError, match=message):
        align(*arguments)
