import json
from random import Random

import pytest

from dialect_norm import DialectNormError
from dialect_norm.formats.side_tables import read_word_list
from dialect_norm.review import checked_words
from dialect_norm.review.record import RECORD

LINES = (
    "Kyl mää oon talos, kyl",
    "mää tiä ja MÄÄ oon",
    "jos kus mää oon ta:los",
    "emmää tiä ((nauraa kovaa)) ky:l",
)


@pytest.fixture(params=["sentences", "words"])
def talk(request, desk):
    return desk.sentences(*LINES) if request.param == "sentences" else desk.words(" ".join(LINES))


def text(desk, path):
    return " ".join(" ".join(desk.layer(path)).split())


def test_a_row_for_each_word_with_its_count_and_contexts(desk, talk):
    rows = {row["dialect"]: row for row in desk.rows(desk.ask(talk, "--by-word"))}
    counts = {word: int(row["count"]) for word, row in rows.items()}
    assert counts == {"kyl": 3, "mää": 4, "oon": 3, "talos": 2, "tiä": 2, "ja": 1, "jos kus": 1, "emmää": 1}
    assert (rows["mää"]["suggestion"], rows["talos"]["alternatives"]) == ("minä", "talosi")
    assert rows["mää"]["more_contexts"].count("«") == 2


def test_rows_are_ordered_by_expected_errors(desk):
    path = desk.sentences("talos", *["mää ja"] * 30, "nyt")
    assert desk.asked(path, "--by-word") == ["mää", "ja", "talos", "nyt"]
    assert desk.asked(path, "--by-word", "--limit", 1) == ["mää"]
    assert "1 of 4. They stand for 30 of the 62 words" in desk.said


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_one_answer_goes_to_every_occurrence(desk, talk, name):
    answers = {"kyl": "kyllä", "mää": "mä", "emmää": "en mä", "jos kus": "jos kun", "oon": True}
    sheet = desk.answer(desk.ask(talk, "--by-word", name=name), answers)
    result = desk.apply(talk, sheet)
    assert (result.exit_code, result.stderr) == (
        0,
        "Words corrected: 9. Files changed: 1. Marked as right: 3.\n",
    )
    corrected = (
        "Kyllä mä olen talossa, kyllä mä tiedä ja MÄ olen "
        "jos kun mä olen ta:lossa en mä tiedä ((nauraa kovaa)) ky:llä"
    )
    assert text(desk, talk) == corrected
    assert "Words corrected: 0." in desk.apply(talk, sheet).stderr
    assert text(desk, talk) == corrected
    assert set(desk.asked(talk, "--by-word")) == {"talos", "tiä", "ja"}
    assert [word.strip(",") for word in desk.asked(talk)] == ["talos", "ta:los"]
    assert read_word_list(sheet)["mää"] == "mä"


def test_an_answer_can_be_changed_or_taken_back(desk, talk):
    before = text(desk, talk)
    sheet = desk.answer(desk.ask(talk, "--by-word"), {"mää": "mä"})
    other = desk.answer(desk.ask(talk, "--by-word", name="other.csv"), {"mää": "meä"})
    desk.apply(talk, sheet)
    refused = desk.apply(talk, other)
    assert refused.exit_code == 1 and refused.stderr.count("from sheet.xlsx") == 1
    desk.apply(talk, desk.answer(sheet, {"mää": "mie"}))
    assert text(desk, talk) == before.replace("minä", "mie").replace("MINÄ", "MIE")
    desk.apply(talk, desk.answer(sheet, {"mää": True}))
    assert text(desk, talk) == before


@pytest.mark.parametrize("single_first", [True, False])
def test_an_answer_given_singly_stands(desk, single_first):
    path = desk.sentences("oon talos", "ja talos nyt", "talos on")
    single, by_word = desk.ask(path, name="single.csv"), desk.ask(path, "--by-word")
    rows = desk.rows(single)
    desk.save(single, [rows[0] | {"ok": "x"}, rows[1] | {"correction": "talos"}])
    sheets = [single, desk.answer(by_word, {"talos": "talosi"})]
    assert [desk.apply(path, sheet).exit_code for sheet in sheets[:: 1 if single_first else -1]] == [0, 0]
    assert desk.layer(path) == ["olen talossa", "ja talos nyt", "talosi on"]
    coverage = checked_words(path)
    assert (coverage.words, coverage.in_context, coverage.by_word) == (7, 2, 1)


def test_a_persons_edit_stands_though_the_model_has_that_form_elsewhere(desk):
    path = desk.sentences("jos kus", "nyt jos on", "jos")
    desk.edit(path, "nyt joskus on", "nyt jos on")
    sheet = desk.answer(desk.ask(path, "--by-word"), {"jos": "jospa"})
    desk.apply(path, sheet)
    assert desk.layer(path) == ["joskus", "nyt jos on", "jospa"]


@pytest.mark.parametrize(
    "mark", [{"depends_on_context": "x"}, {"ok": "Depends on context"}, {"correction": "depends"}]
)
def test_a_word_that_depends_on_context_comes_up_in_the_next_sheet(desk, talk, mark):
    before, sheet = text(desk, talk), desk.ask(talk, "--by-word")
    desk.save(sheet, [row | mark if row["dialect"] == "oon" else row for row in desk.rows(sheet)])
    assert "the next sheet asks about: 1." in desk.apply(talk, sheet).stderr
    assert text(desk, talk) == before
    assert desk.asked(talk)[:3] == ["oon"] * 3
    second = desk.ask(talk, "--by-word", name="second.csv")
    rows = desk.rows(second)
    assert [(row["dialect"], row["count"]) for row in rows[:3]] == [("oon", "1")] * 3
    talos = next(row for row in rows if row["dialect"] == "talos")
    rows[1]["correction"], talos["correction"] = "on", "talosi"
    assert desk.apply(talk, desk.save(second, rows)).exit_code == 0
    assert text(desk, talk) == before.replace("MINÄ olen", "MINÄ on").replace("lossa", "losi")
    assert desk.asked(talk, "--by-word").count("oon") == 2


def test_a_sheet_serves_every_file_of_a_folder_but_no_persons_layer(desk):
    for name in ("a.tsv", "deep/b.tsv"):
        desk.write(f"raw/{name}", "speaker\tutterance\nA\tmää oon\n")
    corpus = desk.folder / "corpus"
    desk.run("normalize", desk.folder / "raw", "-m", desk.model, "-o", corpus)
    own = desk.write("corpus/own.tsv", "dialect\tstandard\nmää tiä\tminä tiedä\n")
    sheet = desk.ask(corpus, "--by-word")
    assert {row["dialect"]: row["count"] for row in desk.rows(sheet)} == {"mää": "2", "oon": "2"}
    assert desk.apply(corpus, desk.answer(sheet, {"mää": "mä"})).exit_code == 0
    assert [desk.layer(corpus / name) for name in ("a.tsv", "deep/b.tsv")] == [["mä olen"]] * 2
    assert desk.layer(own) == ["minä tiedä"]
    assert json.loads((corpus / RECORD).read_text())["format_version"] == 2


def test_a_sheet_made_before_the_layer_corrects_plain_text(desk):
    talk = desk.write("talk.txt", "Mää oon.\n\nja mää\n")
    sheet = desk.answer(desk.ask(talk, "--by-word"), {"mää": "mä"})
    with pytest.raises(DialectNormError, match="has no standard layer"):
        desk.apply(talk, sheet)
    desk.run("normalize", talk, "-m", desk.model, "-o", standard := desk.folder / "talk.standard.txt")
    assert desk.apply(talk, sheet).exit_code == 0
    assert standard.read_text("utf-8") == "Mä olen.\n\nja mä\n"


def test_rows_that_disagree_or_were_sorted_apart_are_named(desk, talk):
    before, sheet = text(desk, talk), desk.ask(talk, "--by-word")
    row = next(row for row in desk.rows(sheet) if row["dialect"] == "mää")
    rows = [row | {"correction": "mä"}, row | {"ok": "x"}, row | {"dialect": "oon", "correction": "on"}]
    result = desk.apply(talk, desk.save(sheet, rows))
    assert result.exit_code == 1 and text(desk, talk) == before
    assert "has another answer in" in result.stderr and "is not as it was written" in result.stderr


@pytest.mark.parametrize(
    "typed",
    ["01-Mar", "1-Mar-27", "Mar-01", "01.Mrz", "1. mai", "3/1/2027", "2027-03-01 00:00:00", "TRUE", "USANN"],
)
def test_what_excel_made_of_an_answer_is_named_in_a_csv_sheet(desk, typed):
    path = desk.sentences("oon talos")
    result = desk.apply(path, desk.answer(desk.ask(path, name="sheet.csv"), {"talos": typed}))
    assert result.exit_code == 1 and f'has turned the correction into "{typed}"' in result.stderr
    assert desk.layer(path) == ["olen talossa"]


@pytest.mark.parametrize("typed", ["tosi", "mars", "17", "1950-luvulla", "3-vuotias"])
def test_words_like_those_are_answers(desk, typed):
    path = desk.sentences("oon talos")
    assert desk.apply(path, desk.answer(desk.ask(path, name="sheet.csv"), {"talos": typed})).exit_code == 0
    assert desk.layer(path) == [f"olen {typed}"]


@pytest.mark.parametrize("seed", range(5))
def test_answers_by_word_give_what_a_word_list_gives(desk, seed):
    random = Random(seed)
    words = ["mää", "Mää", "oon", "ja", "talos,", "kyl", "[kyl]", "emmää", "tiä?", "(.)", "12", "uus"]
    lines = [" ".join(random.choices(words, k=random.randint(1, 12))) for _ in range(12)]
    path = desk.sentences(*lines)
    answers = {"mää": "mä", "kyl": "kyllä", "emmää": "en mä", "uus": "uusi", "ja": True}
    sheet = desk.answer(desk.ask(path, "--by-word"), answers)
    assert desk.apply(path, sheet).exit_code == 0
    listed = desk.folder / "listed.tsv"
    desk.run("normalize", desk.folder / "raw/talk.tsv", "-m", desk.model, "--word-list", sheet, "-o", listed)
    assert desk.layer(path) == desk.layer(listed)


@pytest.mark.parametrize("layout", ["sentences", "words"])
@pytest.mark.parametrize(
    ("line", "answers", "corrected"),
    [
        ("mää en tiä", {"tiä": "minä tiedä"}, "minä en minä tiedä"),
        ("oon koto nyt", {"koto": "menossa kotiin"}, "olen menossa kotiin nyt"),
        ("oon go kaupas", {"go": "-", "kaupas": "go kauppaan"}, "olen go kauppaan"),
        ("on kerros talo nyt", {"kerros": "kerrostalo", "talo": "-"}, "on kerrostalo nyt"),
        ("jos kus on", {"jos kus": "jos kun"}, "jos kun on"),
        ("oon ka- kaupas i~ ja", {"ka-": "-", "i-": "in-"}, "olen kaupas in~ ja"),
    ],
)
def test_splits_and_merges_stay_with_their_words(desk, layout, line, answers, corrected):
    path = getattr(desk, layout)(line)
    before, sheet = text(desk, path), desk.answer(desk.ask(path, "--by-word"), answers)
    for _ in range(2):
        assert desk.apply(path, sheet).exit_code == 0
        assert text(desk, path) == corrected
    assert checked_words(path).by_word == len(answers)
    assert set(desk.asked(path, "--by-word")) == {row["dialect"] for row in desk.rows(sheet)} - set(answers)
    desk.apply(path, desk.answer(sheet, dict.fromkeys(answers, True)))
    assert text(desk, path) == before


def test_a_sheet_corrects_a_file_that_was_normalized_anew(desk):
    path = desk.sentences("on kerros talo ja mää tiä")
    fresh = path.read_bytes()
    sheet = desk.answer(desk.ask(path, "--by-word"), {"kerros": "kerrostalo", "talo": "-", "tiä": "en tiedä"})
    for _ in range(2):
        path.write_bytes(fresh)
        desk.apply(path, sheet)
        assert text(desk, path) == "on kerrostalo ja minä en tiedä"


def test_two_peoples_sheets_of_one_name_do_not_overrule_each_other(desk, talk):
    anna, ben = (
        desk.answer(desk.ask(talk, "--by-word", name=f"{who}/sheet.csv"), {"mää": form})
        for who, form in (("anna", "mie"), ("ben", "mä"))
    )
    desk.apply(talk, anna)
    assert 'has the answer "mie" from anna/sheet.csv' in desk.apply(talk, ben).stderr.lower()


def test_a_token_of_two_words_keeps_its_joiner(desk):
    path = desk.words("ja ei=oo nyt")
    desk.apply(path, desk.answer(desk.ask(path, "--by-word"), {"ei oo": "ei ole"}))
    assert desk.layer(path) == ["ja", "ei=ole", "nyt"]


def test_an_answer_with_a_mark_of_its_own_is_applied_once(desk):
    path = desk.sentences("oon talos")
    sheet = desk.answer(desk.ask(path, "--by-word"), {"talos": "-talossa"})
    assert ["Words corrected: 1" in desk.apply(path, sheet).stderr for _ in range(2)] == [True, False]
    assert desk.layer(path) == ["olen -talossa"]
