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
    assert sorted(path.name for path in Path("out").rglob("[!.]*.*")) == ["a.txt", "b.csv"]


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


@pytest.mark.parametrize("named", ["texts", "any/name"])
def test_review_finds_the_output_folder_under_any_name(talks, named):
    Path("texts/1970").mkdir(parents=True)
    Path("texts/1970/t.txt").write_text("Anu\tsuas\nEki\tkalas\n", "utf-8")
    run("normalize", "texts", "-m", talks / "toy", "-o", "any/name")
    run("review", named, "-m", talks / "toy", "--below", "1", "-o", "sheet.csv")
    questions = rows("sheet.csv")
    with Path("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(questions[0]))
        writer.writeheader()
        writer.writerows(row | {"correction": "kalaan"} for row in questions if row["dialect"] == "kalas")
    assert run("review", named, "--apply", "sheet.csv").exit_code == 0
    assert Path("any/name/1970/t.txt").read_text("utf-8") == "Anu\tsuossa\nEki\tkalaan\n"
    assert Path("texts/1970/t.txt").read_text("utf-8") == "Anu\tsuas\nEki\tkalas\n"

    assert read_corpus("texts").layer_models == ("toy",)

    shutil.copytree("texts", "texts.standard", ignore=shutil.ignore_patterns(".*"))
    assert open_document("texts/1970/t.txt").layer_path == Path("texts.standard/1970/t.txt")
    shutil.rmtree("texts.standard")
    Path("any/name/.dialect-norm-folders.json").unlink()
    assert not open_document("texts/1970/t.txt").has_layer


def test_dialectalize_takes_the_patterns_and_a_bundled_model(talks):
    (talks / "dialect-norm.toml").write_text("model = 'gsw'\nkeep = 'haben$'\nencoding = 'cp1252'", "utf-8")
    (talks / "s.txt").write_text("haben für haben\n", "cp1252")
    first, _, last = run("dialectalize", talks / "s.txt").stdout.split()
    assert first != last == "haben"


def test_prepare_takes_the_encoding(talks):
    (talks / "dialect-norm.toml").write_text("encoding = 'cp1252'", "utf-8")
    (talks / "d.txt").write_text("Mä oon täällä talos.\nSä oot siellä kyläs.\n", "cp1252")
    (talks / "s.txt").write_text("Minä olen täällä talossa.\nSinä olet siellä kylässä.\n", "cp1252")
    run("prepare", talks / "d.txt", talks / "s.txt", "-o", "pairs.csv")
    assert "täällä talos " in rows("pairs.csv")[0]["dialect"]


def test_locate_reads_the_new_transcript_by_its_own_file(talks):
    Path("known.csv").write_text("speaker,text\n" + "A,suas kalas talos\nB,tiä piäni nuari\n" * 3, "utf-8")
    (talks / "new.csv").write_text("text,said\ntiä piäni nuari,suas [tiä piäni nuari]\n", "utf-8")
    run("locate", "known.csv", talks / "new.csv", "--save", "known.json", "-o", "corpus.csv")
    run("locate", "known.json", talks / "new.csv", "-o", "summary.csv")
    for name in ("corpus.csv", "summary.csv"):
        assert "A" in rows(name)[0].values() and "piäni" not in Path(name).read_text("utf-8")


@pytest.mark.parametrize(
    ("pattern", "found"), [("*", ["suas"]), ("M1", ["M1"]), ("M[0-9]", ["M1"]), ("suossa *", ["suas M1"])]
)
def test_an_anonymized_name_is_found_only_where_it_is_asked_for(talks, pattern, found):
    (talks / "t.txt").write_text("A: suas M1\n", "utf-8")
    run("search", pattern, talks / "t.txt", "-o", "hits.csv")
    assert [row["dialect"] for row in rows("hits.csv")] == found
