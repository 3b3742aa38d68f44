import openpyxl
import pytest

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.formats import read_corpus
from dialect_norm.formats.side_tables import read_word_list

LINES = ("Kyl mää oon talos ja mettäs", "emmää tiä, koko naan ja ta:los", "jos kus turus", "nyt Tääl")
ANSWERS = {
    "Kyl": "kyllä",
    "talos": True,
    "emmää": "en minä",
    "koko": "kokonaan",
    "naan": "-",
    "jos kus": True,
    "turus": "Turussa",
}


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
@pytest.mark.parametrize("layout", ["sentences", "words"])
def test_only_answered_rows_are_training_data(desk, name, layout):
    path = desk.sentences(*LINES) if layout == "sentences" else desk.words(" ".join(LINES))
    corpus = read_corpus(desk.answer(desk.ask(path, name=name), ANSWERS))
    assert sorted(list(utterance.pairs()) for utterance in corpus) == [
        [("Kyl", "Kyllä")],
        [("emmää", "en minä")],
        [("jos", "joskus"), ("kus", ""), ("turus", "Turussa")],
        [("koko", "kokonaan"), ("naan", "")],
        [("talos", "talossa")],
    ]
    assert {utterance.speaker for utterance in corpus} == {"A"}


def test_the_sheet_as_a_word_list(desk):
    sheet = desk.answer(desk.ask(desk.sentences(*LINES)), ANSWERS | {"ta:los": "talosi"})
    assert read_word_list(sheet) == {
        "kyl": "kyllä",
        "emmää": "en minä",
        "koko naan": "kokonaan",
        "jos kus": "joskus",
        "turus": "Turussa",
    }
    path = desk.write("new.txt", "Emmää kyl koko naan, koko talos\n")
    result = desk.run("normalize", path, "-m", desk.model, "--word-list", sheet)
    assert result.stdout == "En minä kyllä kokonaan, koko talossa\n"
    assert "several answers" in result.stderr


@pytest.mark.parametrize("read", [read_corpus, read_word_list])
def test_suggestions_alone_teach_nothing(desk, read):
    rows = desk.rows(sheet := desk.ask(desk.sentences(*LINES)))
    with pytest.raises(DialectNormError, match="has no answers"):
        read(sheet)
    with pytest.raises(DialectNormError, match="has no answers"):
        read(desk.save(sheet, [row | {"ok": "no"} for row in rows]))
    with pytest.raises(DialectNormError, match='needs one column "correction"'):
        read(desk.save(sheet, [{n: row[n] for n in ("dialect", "suggestion", "confidence")} for row in rows]))
    with pytest.raises(DialectNormError, match=r"row 2: .* is not sure"):
        read(desk.save(sheet, [rows[0] | {"correction": "metsässä?"}, rows[1] | {"ok": "x"}]))


def test_a_folder_of_sheets_trains_a_model(desk, tagger_folder):
    for number, line in enumerate(["kuaris mettäs", "mettäs piäni"]):
        sheet = desk.ask(desk.write(f"{number}.txt", line), name=f"sheets/{number}.csv")
        desk.answer(sheet, {"mettäs": "metsässä"})
    desk.run("train", sheet.parent, "--base", tagger_folder, "--out", desk.folder / "mine")
    assert Normalizer.from_pretrained(desk.folder / "mine")("kuaris mettäs").text == "kuorissa metsässä"


def test_a_workbook_keeps_what_is_typed_as_text(desk):
    sheet = openpyxl.load_workbook(desk.ask(desk.sentences(*LINES))).active
    assert (sheet["E1"].value, sheet["E2"].value, sheet["E2"].number_format) == ("correction", None, "@")
    assert sheet.auto_filter.ref.startswith("A1:N")
