import openpyxl
import pytest

from dialect_norm import DialectNormError


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv", "sheet.tsv"])
def test_the_sheet_has_the_doubtful_words_least_sure_first(desk, name):
    path = desk.write("talk.csv", "speaker,start,text\nA,61.5,Mää oon talos nyt.\nB,70,kyl (.) mettä\n")
    rows = desk.rows(desk.ask(path, name=name))
    assert [(row["dialect"], row["confidence"]) for row in rows] == [
        ("mettä", "0"),
        ("talos", "0.6"),
        ("kyl", "0.833"),
    ]
    assert list(rows[1].items())[:-2] == [
        ("left", "Mää oon"),
        ("dialect", "talos"),
        ("right", "nyt."),
        ("suggestion", "talossa"),
        ("correction", ""),
        ("ok", ""),
        ("alternatives", "talosi"),
        ("confidence", "0.6"),
        ("speaker", "A"),
        ("time", "00:01:01.500"),
        ("file", "talk.csv"),
        ("suggested_context", "Minä olen talossa nyt."),
    ]


def test_the_cut_can_be_moved(desk):
    path = desk.write("talk.txt", "kyl talos on mettä 12 (.)\n")
    assert desk.asked(path, "--below", "0.7") == ["mettä", "talos"]
    assert desk.asked(path, "--below", "1") == ["mettä", "talos", "kyl", "on"]
    assert desk.asked(path, "--limit", "1") == ["mettä"]
    assert "Words to review: 3 of 4" in desk.said and "--limit keeps the 1" in desk.said


def test_a_listed_word_is_not_asked(desk):
    listed = desk.write("list.tsv", "mettä\tmetsä\n")
    assert desk.asked(desk.write("talk.txt", "talos mettä\n"), "--word-list", listed) == ["talos"]


@pytest.mark.parametrize("layout", ["sentences", "words"])
def test_merged_words_are_one_question(desk, layout):
    [row] = desk.rows(desk.ask(getattr(desk, layout)("mää oon jos kus")))
    assert (row["dialect"], row["suggestion"], row["confidence"]) == ("jos kus", "joskus", "0.25")


@pytest.mark.parametrize("layout", ["sentences", "words"])
@pytest.mark.parametrize("edit", ["talosi", "Talossa", "talossa asti", "siinä talossa"])
def test_a_word_that_was_corrected_in_the_file_is_not_asked(desk, layout, edit):
    path = getattr(desk, layout)("kyl mää oon talos nyt")
    desk.edit(path, "talossa", edit)
    assert desk.asked(path) == ["kyl"]


@pytest.mark.parametrize("layout", ["sentences", "words"])
def test_differences_are_asked_on_request_and_can_be_corrected(desk, layout):
    path = getattr(desk, layout)("mää oon talos")
    desk.edit(path, "olen", "olin kerran")
    desk.edit(path, "talossa", "talosi")
    assert desk.asked(path) == [] and "--differences" in desk.said
    sheet = desk.ask(path, "--differences")
    found = [(row["suggestion"], row["alternatives"], row["confidence"]) for row in desk.rows(sheet)]
    assert found == [("olin kerran", "olen", "0"), ("talosi", "talossa", "0.2")]
    assert desk.apply(path, desk.answer(sheet, {"oon": "olen", "talos": True})).exit_code == 0
    assert " ".join(desk.layer(path)) == "minä olen talosi"
    assert desk.asked(path, "--differences") == []


def test_only_the_gaps_of_a_persons_layer_are_asked_and_filled(desk):
    path = desk.write("talk.tsv", "speaker\tword\tstandard\nA\ttalos\ttalossa\nA\tkyl\t\nA\tmettä\t\n")
    sheet = desk.ask(path)
    assert [row["dialect"] for row in desk.rows(sheet)] == ["mettä", "kyl"]
    desk.apply(path, desk.answer(sheet, {"mettä": "metsä", "kyl": True}))
    assert desk.layer(path) == ["talossa", "kylä", "metsä"]


def test_beside_a_persons_layer_the_models_is_the_one_corrected(desk):
    path = desk.normalized("talk.tsv", "utterance\tstandard\noon talos\tolen talosi\nkyl on\t\n")
    sheet = desk.ask(path)
    assert [row["dialect"] for row in desk.rows(sheet)] == ["kyl"]
    desk.apply(path, desk.answer(sheet, {"kyl": "kyllä"}))
    assert path.read_text("utf-8").splitlines()[1:] == [
        "oon talos\tolen talosi\tolen talossa",
        "kyl on\t\tkyllä on",
    ]


def test_a_folder_goes_on_past_a_bad_file_and_leaves_out_its_own_sheet(desk):
    desk.write("corpus/a.txt", "talos\n")
    desk.write("corpus/east/a.txt", "on kyl\n")
    desk.write("corpus/bad.eaf", "<ANNOTATION_DOCUMENT")
    for _ in range(2):
        sheet = desk.answer(desk.ask(desk.folder / "corpus", name="corpus/sheet.csv"), {"kyl": True})
        assert [row["file"] for row in desk.rows(sheet)] == ["a.txt", "east/a.txt"]
    assert "bad.eaf" in desk.said and "results of earlier runs: sheet.csv" in desk.said


def test_text_never_becomes_a_formula(desk):
    sheet = desk.ask(desk.write("talk.txt", "=mää oon talos +nyt\n"))
    cells = list(openpyxl.load_workbook(sheet).active.iter_rows())[1]
    assert [(cell.value, cell.data_type) for cell in (cells[0], cells[2])] == [
        ("=mää oon", "s"),
        ("+nyt", "s"),
    ]


def test_a_row_stays_short_however_long_its_line_is(desk):
    [row] = desk.rows(desk.ask(desk.write("talk.txt", "mää oon " * 5000 + "talos" + " ja nyt" * 5000)))
    assert row["left"].startswith("… ") and row["right"].endswith(" …")
    assert sum(map(len, row.values())) < 450


def test_mistaken_commands_are_refused(desk):
    path = desk.sentences("oon talos")
    sheet, answered = desk.ask(path), desk.answer(desk.ask(path, name="done.csv"), {"talos": True})
    for arguments, message in [
        ([path, "-m", desk.model, "-o", sheet], "already exists"),
        ([path, "-m", desk.model, "-o", path, "--overwrite"], "is an input"),
        ([path, "-m", desk.model, "-o", desk.folder / "sheet.doc"], "a table's name ends in"),
        ([answered, "-m", desk.model, "-o", desk.folder / "new.csv"], "is a review sheet"),
        ([path], "give --model and -o"),
        ([path, "--apply", sheet], "has no answers"),
        ([sheet, "--apply", path], 'needs one column "dialect"'),
    ]:
        with pytest.raises(DialectNormError, match=message):
            desk.run("review", *arguments)
