"""What a dialect-norm.toml says once, and transcripts whose speakers and marks every command must agree on."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dialect_norm import DialectNormError
from dialect_norm.cli import app
from dialect_norm.formats import ReadOptions, open_document, read_corpus

PROJECT = """
model = "toy"
word_list = "tables/words.csv"
characters = "tables/characters.csv"
speakers = "tables/speakers.csv"
tiers = ["orth"]
column = "said"
keep = ['\\[[^\\]]*\\]']
"""


def run(*words, input=None):
    return CliRunner().invoke(app, list(map(str, words)), input=input, catch_exceptions=False)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def talks(tmp_path, lookup_folder, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Path("talks")
    shutil.copytree(lookup_folder, folder / "toy")
    files = {
        "dialect-norm.toml": PROJECT,
        "tables/words.csv": "dialect,standard\ntiä,polku\n",
        "tables/characters.csv": "from,to\nw,u\n",
        "tables/speakers.csv": "speaker,location\nA,Ylä\n",
        "1970/a.txt": "A: swas [suas] tiä\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def test_the_file_serves_a_transcript_below_it(talks):
    result = run("normalize", talks / "1970/a.txt")
    assert result.stdout == "A: suossa [suas] polku\n"
    assert (
        f"Using {talks / 'dialect-norm.toml'} for: model, word_list, characters, speakers, keep."
        in result.stderr
    )


def test_standard_input_takes_the_working_folders(talks, monkeypatch):
    monkeypatch.chdir(talks)
    assert run("normalize", input="tiä\n").stdout == "polku\n"


def test_its_tables_are_no_transcripts_and_every_command_uses_it(talks):
    (talks / "b.csv").write_text("text,said\nkala,suas\n", "utf-8")
    run("search", "*", talks, "--counts", "--by", "location", "-o", "counts.csv")
    assert {"polku", "suossa", "Ylä"} <= {cell for row in rows("counts.csv") for cell in row.values()}
    assert "kala" not in Path("counts.csv").read_text("utf-8")
    run("normalize", talks, "-o", "out/")
    assert sorted(path.name for path in Path("out").rglob("*.*")) == ["a.txt", "b.csv"]


def test_options_overrule_it(talks):
    Path("mine.csv").write_text("dialect,standard\ntiä,katu\n", "utf-8")
    result = run("normalize", talks / "1970/a.txt", "--word-list", "mine.csv", "--keep", "swas")
    assert result.stdout == "A: swas [suossa] katu\n"


def test_its_tables_are_not_replaced(talks):
    with pytest.raises(DialectNormError, match="input"):
        run("search", "*", talks / "1970/a.txt", "-o", talks / "tables/words.csv", "--overwrite")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('model = "someone/model"', "starts no download"),
        ("model = '\\\\host\\share'", "another computer"),
        ('model = "toy"\nspeakers = "//host/share/s.csv"', "another computer"),
        ('model = "toy"\nword_list = "lost.csv"', "lost.csv, which is no file"),
        ('output = "x"', 'no key "output"'),
        ("model = fin", "not valid TOML.*line 1"),
        ("tiers = [1]", "must be a list"),
        ("keep = '[a'", "no regular expression"),
    ],
)
def test_a_fault_names_the_file(talks, text, fault, monkeypatch):
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: pytest.fail("a download"))
    (talks / "dialect-norm.toml").write_text(text, "utf-8")
    with pytest.raises(DialectNormError, match=f"dialect-norm.toml: .*{fault}"):
        run("normalize", talks / "1970/a.txt")


def test_a_model_that_can_fetch_its_parts_must_be_asked_for(talks):
    info = talks / "toy/dialect_norm.json"
    info.write_text(json.dumps(json.loads(info.read_bytes()) | {"method": "seq2seq"}), "utf-8")
    with pytest.raises(DialectNormError, match="may download its parts"):
        run("normalize", talks / "1970/a.txt")


def test_names_and_times_fill_their_columns(talks):
    Path("t.txt").write_text("[00:01:02] Tiä: suas\nSua Tiä: kalas\n\nKuari  1:10\nsuas\n", "utf-8")
    run("normalize", "t.txt", "-m", talks / "toy", "-o", "t.csv")
    assert [(row["speaker"], row["start"], list(row.values())[-1]) for row in rows("t.csv")] == [
        ("Tiä", "62", "[00:01:02] Tiä: suossa"),
        ("Sua Tiä", "", "Sua Tiä: kalassa"),
        ("Kuari", "70", "Kuari  1:10"),
        ("Kuari", "70", "suossa"),
    ]


def test_speakers_before_a_tab_go_through_review_and_training(talks):
    Path("texts").mkdir()
    Path("texts/t.txt").write_text("tiä\tsuas %u kaLAS\nYlä_01\t+u(piäni nuari) heh\ntiä\tsua 7\n", "utf-8")
    model = talks / "toy"
    assert [segment.speaker for segment in open_document("texts/t.txt").segments] == ["tiä", "Ylä_01", "tiä"]
    run("review", "texts", "-m", model, "--below", "1", "-o", "sheet.csv")
    run("normalize", "texts", "-m", model, "-o", "texts.standard/")
    assert Path("texts.standard/t.txt").read_text("utf-8").splitlines() == [
        "tiä\tsuossa %u kaLASSA",
        "Ylä_01\t+u(pieni nuori) heh",
        "tiä\tsuo 7",
    ]
    assert list(read_corpus("texts", ReadOptions(keep=["nu.ri"])).pairs()) == [
        ("suas", "suossa"),
        ("kalas", "kalassa"),
        ("piäni", "pieni"),
        ("sua", "suo"),
    ]
