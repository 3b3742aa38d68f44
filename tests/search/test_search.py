import csv
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from dialect_norm import DialectNormError
from dialect_norm.cli import app
from dialect_norm.formats import dataset
from dialect_norm.search import Pattern, count_variants, search
from dialect_norm.search import pattern as pattern_module

TALK = """speaker\tlocation\tstart\ttext\tstandard
A\tYlä\t1.5\tMää oon (.) talos, kyl.\tMinä olen (.) talossa, kyllä.
B\tAla\t3725\tEmmää tiä ((minä nauraa))\tEn minä tiedä ((minä nauraa))
B\tAla\t9\tmä oon jos kus ta:losa\tminä olen joskus ta:lossa
A\tYlä\t12\tmää asuin 20 vuatta taloos\tminä asuin 20 vuotta talossa
"""
WORDS = "Mää\tMinä\noon\tolen\n(.)\t(.)\ntalos,\ttalossa,\n\nEmmää\tEn minä\njos\tjoskus\nkus\t\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write


def run(*arguments):
    return CliRunner().invoke(app, ["search", *map(str, arguments)], catch_exceptions=False)


def spoken(*arguments, **options):
    return [hit.dialect for hit in search(*arguments, **options)]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("minä", ["Mää", "Emmää", "mä", "mää"]),
        ("MINÄ", ["Mää", "Emmää", "mä", "mää"]),
        (unicodedata.normalize("NFD", "kyllä"), ["kyl"]),
        ("talo", []),
        ("talossa,", ["talos", "ta:losa", "taloos"]),
        ("*SSA", ["talos", "ta:losa", "taloos"]),
        ("[ot]?e*", ["oon", "tiä", "oon"]),
        ("olen talossa", ["oon (.) talos"]),
        ("olen * talossa", ["oon jos kus ta:losa"]),
        ("en minä", ["Emmää"]),
        ("joskus", ["jos kus"]),
        ("20 vuotta", ["20 vuatta"]),
        ("kyllä en", []),
        ("nauraa", []),
        (Pattern(r"(en|minä) (olen|asuin)", True), ["Mää oon", "mä oon", "mää asuin"]),
        (Pattern(r"KYL{2}\w", True), ["kyl"]),
        (Pattern(r"talo", True), []),
    ],
)
def test_patterns_in_a_layer_of_sentences(write, pattern, expected):
    assert spoken(pattern, write("talk.tsv", TALK)) == expected


def test_patterns_in_a_layer_of_words(write):
    path = write("talk.norm", unicodedata.normalize("NFD", WORDS))
    assert [hit.variant for hit in search("minä", path)] == ["mää", "emmää"]
    assert spoken("olen talossa", path) == ["oon (.) talos,"]
    assert spoken("joskus", path) == ["jos kus"]
    assert len(search("*", path)) == 5


def test_a_script_without_spaces(write):
    path = write("talk.csv", "text,standard\nこれはあかんで,これはだめだよ\n今日は雨やね,今日は雨だね\n")
    assert spoken("雨だ", path) == ["雨や"]
    assert spoken("雨?ね", path) == ["雨やね"]


def test_the_dialect_side(write):
    hits = search("talo*", write("talk.tsv", TALK), in_dialect=True)
    assert [(hit.variant, hit.standard) for hit in hits] == [
        (variant, "talossa") for variant in ("talos", "talosa", "taloos")
    ]


def test_a_capital_inside_a_word_makes_a_variant(write):
    hits = search("sol", write("talk.norm", "soL\tsol\nSol\tsol\nSOL\tsol\n"))
    assert [(count.variant, count.hits) for count in count_variants(hits)] == [("sol", 2), ("soL", 1)]


def test_the_terminal_has_the_hits_in_line_and_then_the_counts(write, monkeypatch):
    monkeypatch.chdir(write("talk.tsv", TALK).parent)
    result = run("minä", "talk.tsv", "--limit", "2")
    assert result.stdout.splitlines() == [
        "  Mää    oon (.) talos, kyl.  Minä     A  Ylä  00:00:01.500  talk.tsv",
        "  Emmää  tiä ((minä nauraa))  En minä  B  Ala  01:02:05.000  talk.tsv",
        "",
        "standard  variant  count   share",
        "minä      mää          2   66.7%",
        "minä      mä           1   33.3%",
        "en minä   emmää        1  100.0%",
    ]
    assert "4, of which the first 2" in result.stderr


def test_control_characters_do_not_reach_the_terminal(write):
    assert "\x1b" not in run("minä", write("talk.norm", "mää\tminä\n\x1b[2J\tx\n")).stdout


def test_tables_of_hits_and_of_counts(write, tmp_path):
    talk, speakers = write("corpus/talk.tsv", TALK), write("speakers.csv", "speaker,born\nA,1950\nB,1990\n")

    def table(name, *options):
        run("talossa", talk.parent, "--speakers", speakers, "-o", talk.parent / name, *options)
        return list(csv.DictReader((talk.parent / name).read_text("utf-8-sig").splitlines()))

    hits = table("hits.csv")
    wanted = {"left": "Mää oon (.)", "right": ", kyl.", "location": "Ylä", "start": "1.5", "born": "1950"}
    assert len(hits) == 3 and hits[0].items() >= wanted.items()
    # The earlier results lie in the folder, and are not counted.
    assert [list(row.values()) for row in table("counts.csv", "--counts", "--by", "born")] == [
        ["1950", "talossa", "taloos", "1", "0.5"],
        ["1950", "talossa", "talos", "1", "0.5"],
        ["1990", "talossa", "talosa", "1", "1"],
    ]
    assert [row["place"] for row in table("places.csv", "--counts", "--by", "place")] == ["Ala", "Ylä", "Ylä"]
    with pytest.raises(DialectNormError, match="already exists"):
        table("hits.csv")
    with pytest.raises(DialectNormError, match="The choices are: speaker, location, file, born"):
        table("other.csv", "--by", "age")


def test_a_model_fills_only_what_has_no_layer(write, lookup_folder):
    bare = write("corpus/bare.txt", "A: Mä oon (.) kuaris!\n")
    write("corpus/part.csv", "text,standard\nkuaris on,kuorissa on\nnuari kuaris,\n")
    with pytest.raises(DialectNormError, match="Pass --model"):
        run("kuorissa", bare)
    result = run("kuorissa", bare.parent, "--counts")
    assert ": 1." in result.stderr and "bare.txt: has no standard layer" in result.stderr
    assert "part.csv: utterances with words that have no standard form: 1" in result.stderr
    assert run("kuorissa", bare.parent, "--model", lookup_folder, "--counts").stdout.split()[-2] == "3"
    assert "oon (.) kuaris  !" in run("olen kuorissa", bare, "--model", lookup_folder).stdout


def test_a_persons_form_comes_before_the_models(write):
    path = write(
        "talk.csv",
        "text,standard,text_standard_by_fin\non talos,on talosi,on talossa\nnyt talos,,nyt talossa\n",
    )
    assert [hit.standard for hit in search("talo*", path)] == ["talosi", "talossa"]


def test_a_dataset_is_searched_whole(toy_corpus, tmp_path):
    parts = {"train": toy_corpus.utterances[:200], "test": toy_corpus.utterances[200:]}
    for split, utterances in parts.items():
        dataset.write_parquet(tmp_path / dataset.split_path("toy", split), utterances, {})
    splits = {split: dataset.SplitInfo(len(part), 0, 3, 0, "") for split, part in parts.items()}
    dataset.write_manifest(tmp_path, {"toy": dataset.ConfigInfo("toy", "cc0-1.0", splits)})
    for split, utterances in [(None, toy_corpus), ("test", parts["test"])]:
        expected = [(u.id, u.dialect_area) for u in utterances for form in u.standard if form == "suossa"]
        hits = search("suossa", tmp_path, split=split)
        assert [(hit.utterance.id, hit.utterance.dialect_area) for hit in hits] == expected != []


@pytest.mark.parametrize(
    ("text", "is_regex", "message"),
    [
        (" ! ", False, "holds no word"),
        ("", True, "holds no word"),
        ("talo.*", False, "is_regex=True"),
        ("minä|me", False, "is_regex=True"),
        ("*ssa", True, "not a valid expression"),
        ("(en ole|et ole)", True, "whole by itself"),
        ("(" * 2000 + "a" + ")" * 2000, True, "not a valid expression"),
        ("((a{999}){999}){999}", True, "too many repeats"),
        ("a" * 6000, False, "past the limit"),
    ],
    ids=range(9),
)
def test_a_bad_pattern_gets_its_cause(text, is_regex, message):
    with pytest.raises(DialectNormError, match=message):
        Pattern(text, is_regex)


def test_a_runaway_expression_is_stopped(write, monkeypatch):
    monkeypatch.setattr(pattern_module, "SECONDS", 0.05)
    with pytest.raises(DialectNormError, match="takes too long"):
        search(Pattern(r"(a|aa)+\1[^ab]", True), write("talk.norm", f"x\t{'a' * 70}b\n"))


@given(st.text(max_size=12) | st.text("ab*?[]^!-(){1,}\\|+ ", max_size=12), st.booleans())
def test_any_pattern_works_or_is_refused(text, is_regex):
    try:
        pattern = Pattern(text, is_regex)
    except DialectNormError as error:
        assert "\n" not in str(error)
    else:
        assert all(0 <= start <= 3 - len(pattern) for start in pattern.find(["a", "b", "ab"]))


@pytest.mark.parametrize(("name", "text"), [("b.eaf", "<broken"), ("b.txt", "mää oon\n")])
def test_a_file_that_is_not_searched_fails_the_run_after_the_rest(write, name, text):
    folder = write("talks/a.tsv", TALK).parent
    assert run("minä", folder).exit_code == 0
    write(f"talks/{name}", text)
    result = run("minä", folder)
    assert result.exit_code == 1
    assert "Emmää" in result.stdout
    assert name in result.stderr


def test_no_hits_point_to_the_dialect_forms(write):
    path = write("a.tsv", TALK)
    assert "--in-dialect" in run("mää", path).stderr
    assert "--in-dialect" not in run("minä", path).stderr + run("xyz", path, "--in-dialect").stderr


def test_a_tier_is_refused_where_there_are_none(write):
    path = write("talks/a.tsv", TALK)
    for source in (path, path.parent):
        with pytest.raises(DialectNormError, match="has no tiers"):
            run("minä", source, "--tier", "text")
