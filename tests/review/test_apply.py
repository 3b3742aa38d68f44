import os
import shutil
import tempfile
import unicodedata
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from pympi import Eaf

from dialect_norm import DialectNormError
from dialect_norm.formats import open_document, read_corpus
from dialect_norm.models.folder import ModelInfo
from dialect_norm.review.record import RECORD

EXAMPLE = Path(__file__).parents[2] / "docs/examples/interview.eaf"
layouts = pytest.mark.parametrize("layout", ["sentences", "words"])


def corrected(desk, path, answers):
    """Answer the rows by their bare words, and check that a second run, even with no record, does nothing."""
    sheet = desk.ask(path)
    rows = desk.rows(sheet)
    for row in rows:
        row["correction"] = answers.get("".join(c for c in row["dialect"] if c.isalpha()).lower(), "")
    result = desk.apply(path, desk.save(sheet, rows))
    assert result.exit_code == 0, result.stderr
    once = path.read_bytes()
    assert desk.apply(path, sheet).exit_code == 0
    (path.parent / RECORD).unlink()
    assert desk.apply(path, sheet).exit_code == 0
    assert path.read_bytes() == once
    return " ".join(filter(None, desk.layer(path)))


@layouts
@pytest.mark.parametrize(
    ("line", "answers", "expected"),
    [
        ("Mää oon talos, ja nyt", {"talos": "talosi"}, "Minä olen talosi, ja nyt"),
        ("Kyl on", {"kyl": "kyllä"}, "Kyllä on"),
        ("KYL on", {"kyl": "kyllä"}, "KYLLÄ on"),
        ("on turus", {"turus": "Turussa"}, "on Turussa"),
        ("on [ta::los]? (.) nyt", {"talos": "talosi"}, "on [ta::losi]? (.) nyt"),
        ("on (talos), nyt", {"talos": "(talosi),"}, "on (talosi), nyt"),
        ("on ta:los nyt", {"talos": "talo:si"}, "on talo:si nyt"),
        ("Emmää tiä.", {"emmää": "en minä"}, "En minä tiedä."),
        ("on kyl", {"kyl": "kylä on"}, "on kylä on"),
        ("emmää kyl talos", {"emmää": "en minä", "kyl": "kyllä", "talos": "talo"}, "en minä kyllä talo"),
        ("on jos kus nyt", {"joskus": "jos kun"}, "on jos kun nyt"),
        ("Jos kus on", {"joskus": "jossakin"}, "Jossakin on"),
        ("on koko naan nyt", {"koko": "kokonaan", "naan": "-"}, "on kokonaan nyt"),
        ("aa on", {"aa": "-"}, "on"),
        ("kus on", {"kus": "kun"}, "kun on"),
        ("on, kus nyt", {"kus": "kun"}, "on, kun nyt"),
        ("on kyl", {"kyl": unicodedata.normalize("NFD", " kyllä\n")}, "on kyllä"),
        ("on kyl", {"kyl": "OK"}, "on kylä"),
        ("on okei", {"okei": "ok"}, "on ok"),
        ("on kakskyt", {"kakskyt": "20"}, "on 20"),
    ],
)
def test_a_correction_keeps_the_capitals_and_marks_around_it(desk, layout, line, answers, expected):
    assert corrected(desk, getattr(desk, layout)(line), answers) == expected


@layouts
def test_only_the_answered_one_of_equal_words_changes(desk, layout):
    path = getattr(desk, layout)("kyl kyl kyl kyl")
    sheet = desk.ask(path)
    rows = desk.rows(sheet)
    for position, expected in [(2, "kylä kylä kyllä kylä"), (0, "kyllä kylä kyllä kylä")]:
        rows[position]["correction"] = "kyllä"
        assert desk.apply(path, desk.save(sheet, rows)).exit_code == 0
        assert " ".join(desk.layer(path)) == expected


@settings(
    max_examples=25, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([("kyl", "kylä"), ("talos", "talossa"), ("emmää", "emme"), ("oon", "olen")]),
            st.sampled_from(["", ",", " (.)"]),
            st.sampled_from([None, "aivan", "en minä", "kyllä"]),
            st.booleans(),
        ),
        min_size=1,
        max_size=30,
    )
)
def test_answers_in_two_sittings_give_the_sentence_that_they_spell(desk, words):
    words = [(("kyl", "kylä"), "", "kyllä", True), *words]
    desk.folder = Path(tempfile.mkdtemp(dir=desk.folder.parent))
    path = desk.sentences(" ".join(word + mark for (word, _), mark, _, _ in words))
    sheet = desk.ask(path, name="sheet.csv")
    rows = sorted(desk.rows(sheet), key=lambda row: int(row["id"].split("_")[1]))
    asked = [entry for entry in words if entry[0][0] != "oon"]
    for sitting in (True, False, False):
        for row, (_, _, answer, first) in zip(rows, asked, strict=True):
            if answer and first == sitting:
                row["correction"] = answer
        result = desk.apply(path, desk.save(sheet, rows))
        assert result.exit_code == 0, result.stderr
    expected = [(word != "oon" and answer or form) + mark for (word, form), mark, answer, _ in words]  # noqa: RUF021
    assert desk.layer(path) == [" ".join(expected)]


@layouts
def test_answered_words_are_not_asked_again(desk, layout):
    path = getattr(desk, layout)("emmää on talos ja kyl")
    desk.apply(path, desk.answer(desk.ask(path), {"emmää": "en minä", "talos": True}))
    assert desk.asked(path) == desk.asked(path, "--differences") == ["kyl"]


@layouts
def test_an_answer_can_be_revised_but_another_sheet_must_insist(desk, layout):
    path = getattr(desk, layout)("emmää tiä")
    sheet = desk.ask(path)
    for answer, expected in [("emme me", "emme me"), ("en mä", "en mä"), (True, "emme"), ("en", "en")]:
        assert desk.apply(path, desk.answer(sheet, {"emmää": answer})).exit_code == 0
        assert " ".join(desk.layer(path)) == f"{expected} tiedä"
    other = desk.answer(desk.save(desk.folder / "other.csv", desk.rows(sheet)), {"emmää": "en minä"})
    assert 'has the answer "en" from sheet.xlsx' in desk.apply(path, other).stderr
    assert desk.apply(path, other, "--overwrite").exit_code == 0
    assert " ".join(desk.layer(path)) == "en minä tiedä"


@layouts
@pytest.mark.parametrize("edit", ["talostasi", "talossa asti"])
def test_a_later_edit_in_the_file_is_never_reverted(desk, layout, edit):
    path = getattr(desk, layout)("kyl mää oon talos nyt")
    sheet = desk.answer(desk.ask(path), {"talos": "talosi", "kyl": "kyllä"})
    desk.edit(path, "talossa", edit)
    result = desk.apply(path, sheet)
    assert result.exit_code == 1 and 'row 2: "talos"' in result.stderr
    assert " ".join(desk.layer(path)) == f"kyllä minä olen {edit} nyt"
    desk.edit(path, "kyllä", "kyllähän")
    assert '"kyl"' not in desk.apply(path, sheet).stderr
    assert desk.layer(path)[0].startswith("kyllähän")


def test_a_word_is_found_in_a_long_text_that_was_edited_elsewhere(desk):
    filler = " ".join(f"{n} on" for n in range(100))
    path = desk.sentences(f"mää {filler} talos {filler} kyl")
    sheet = desk.answer(desk.ask(path), {"talos": "talosi", "kyl": "kyllä"})
    desk.edit(path, "minä", "no niin, minä siis")
    assert desk.apply(path, sheet).exit_code == 0
    assert desk.layer(path) == [f"no niin, minä siis {filler} talosi {filler} kyllä"]


def test_a_row_whose_utterance_has_moved_is_named(desk):
    path = desk.sentences("oon talos", "nyt talos")
    rows = desk.rows(sheet := desk.ask(path))
    rows[1]["correction"] = "talosi"
    desk.edit(path, "\nA", "\nA\tja\tja\nA")
    before, result = path.read_bytes(), desk.apply(path, desk.save(sheet, rows))
    assert result.exit_code == 1 and "is not there any more" in result.stderr
    assert path.read_bytes() == before


def test_a_workbook_that_was_sorted_filtered_and_rearranged(desk):
    path = desk.sentences("kyl mettä talos", "emmää tiä")
    rows = desk.rows(desk.answer(desk.ask(path), {"kyl": "kyllä", "emmää": "en minä"}))
    names = ["my notes", *reversed([name for name in rows[0] if name not in ("left", "time")])]
    book = openpyxl.Workbook()
    for row in (["Checked in May"], [], [name.title().replace("_", " ") for name in names]):
        book.active.append(row)
    for row in reversed(rows[1:]):
        book.active.append([row.get(name) or None for name in names])
        book.active.append([])
    book.active.append(["all done"])
    book.active.row_dimensions[4].hidden = True
    book.save(desk.folder / "saved.xlsx")
    assert desk.apply(path, desk.folder / "saved.xlsx").exit_code == 0
    assert desk.layer(path) == ["kyllä mettä talossa", "en minä tiedä"]


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (";", "utf-8-sig")])
def test_a_table_as_excel_saves_it(desk, separator, encoding):
    path = desk.sentences("mää oon kyl talos")
    rows = desk.rows(desk.answer(desk.ask(path), {"kyl": "kyllä"}))
    lines = [separator.join(cells) + "\r\n" for cells in (rows[0], *(row.values() for row in rows))]
    (sheet := desk.folder / "saved.csv").write_bytes("".join(lines).replace("0.", "0,").encode(encoding))
    assert desk.apply(path, sheet, *["--encoding", encoding] * (encoding == "cp1252")).exit_code == 0
    assert desk.layer(path) == ["minä olen kyllä talossa"]


@pytest.mark.parametrize(
    ("language", "page", "form"), [("fin", "cp1252", "kyllä"), ("sl", "cp1250", "ključ")]
)
def test_a_sheet_tells_the_code_page_that_excel_saves_it_in(desk, language, page, form):
    desk.model = Path(shutil.copytree(desk.model, desk.folder / "model"))
    replace(ModelInfo.load(desk.model), language=language).save(desk.model)
    path = desk.sentences("oon, ja kyl on, nyt")
    rows = desk.rows(desk.answer(desk.ask(path), {"kyl": form}))
    lines = [";".join([*cells, "notes"]) + "\r\n" for cells in (rows[0], *(row.values() for row in rows))]
    (sheet := desk.folder / "saved.csv").write_bytes("".join(lines).encode(page))
    assert desk.apply(path, sheet).exit_code == 0
    assert desk.layer(path) == [f"olen, ja {form} on, nyt"]
    assert list(read_corpus(sheet).pairs()) == [("kyl", form)]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"suggestion": "talosi"}, 'type the right form under "correction"'),
        ({"dialect": "kyl", "correction": "kyllä"}, "not as it was written"),
        ({"correction": "talosi?"}, "is not sure"),
        ({"correction": "..."}, "is no word"),
        ({"correction": "#NAME?"}, "Format the cell as text"),
        ({"correction": True}, "Format the cell as text"),
        ({"ok": "maybe"}, "neither yes nor no"),
        ({"correction": "talosi", "id": ""}, "has lost its id"),
        ({"correction": "talosi", "suggested_context": ""}, "suggested_context"),
        ({"correction": "talosi", "file": "../talk.tsv"}, "is not inside"),
        ({"correction": "talosi", "file": "gone.tsv"}, "gone.tsv"),
    ],
)
def test_an_unclear_row_is_named_and_the_rest_go_in(desk, cells, message):
    path = desk.sentences("oon talos kyl", name="corpus/talk.tsv")
    rows = desk.rows(sheet := desk.answer(desk.ask(path), {"kyl": "kyllä"}))
    rows[0].update(cells)
    result = desk.apply(path.parent, desk.save(sheet, rows))
    assert result.exit_code == 1 and message in result.stderr
    assert desk.layer(path) == ["olen talossa kyllä"]


def test_a_copied_row_counts_once_unless_its_answers_differ(desk):
    path = desk.sentences("oon talos kyl")
    rows = desk.rows(sheet := desk.answer(desk.ask(path), {"talos": "talosi", "kyl": "kyllä"}))
    result = desk.apply(path, desk.save(sheet, [*rows, rows[0], rows[1] | {"correction": "kylässä"}]))
    assert "different answers in two rows" in result.stderr
    assert desk.layer(path) == ["olen talosi kylä"]


def test_one_file_of_a_folders_sheet(desk):
    first, second = (desk.sentences("on kyl", name=f"corpus/{name}talk.tsv") for name in ("", "east/"))
    sheet = desk.answer(desk.ask(first.parent), {"kyl": "kyllä"})
    assert "Answers for other files: 1" in desk.apply(second, sheet).stderr
    assert desk.layer(first) + desk.layer(second) == ["on kylä", "on kyllä"]


def test_a_sheet_made_before_the_layer_goes_into_the_normalized_copy(desk):
    sheet = desk.answer(desk.ask(EXAMPLE), {"Oliks": "oliko", "ko:ko": "kokonaisen", "yän": "yön"})
    with pytest.raises(DialectNormError, match="has no standard layer to correct"):
        desk.apply(desk.write("plain.eaf", EXAMPLE.read_text("utf-8")), sheet)
    path = desk.normalized("copy.eaf", EXAMPLE.read_text("utf-8"))
    before = path.read_text("utf-8").splitlines()
    assert desk.apply(path, sheet).exit_code == 0
    assert sum(old != new for old, new in zip(before, path.read_text("utf-8").splitlines(), strict=True)) == 2
    texts = [row[2] for who in "AB" for row in Eaf(path).get_annotation_data_for_tier(f"standard@{who}")]
    assert "Oliko teillä paljo elukoita?" in texts
    assert "Äiti leipo kalakukon ja se oli ko:konaisen yön uunissa." in texts


def test_plain_text_is_corrected_in_its_line_aligned_file(desk):
    path = desk.write("talk.txt", "A: oon talos\r\n\r\nB: kyl\r\n")
    desk.run("normalize", path, "-m", desk.model, "-o", desk.folder / "talk.standard.txt")
    desk.apply(path, desk.answer(desk.ask(path), {"kyl": "kyllä"}))
    assert (desk.folder / "talk.standard.txt").read_bytes().decode() == "A: olen talossa\r\n\r\nB: kyllä\r\n"
    assert path.read_bytes() == b"A: oon talos\r\n\r\nB: kyl\r\n"


def test_a_script_without_spaces(desk):
    assert corrected(desk, desk.sentences("ほんまや。 kyl"), {"kyl": "本当"}) == "ほんまや。 本当"


def test_a_failed_write_leaves_the_file_and_records_nothing(desk, monkeypatch):
    path = desk.sentences("on kyl", name="corpus/talk.tsv")
    sheet, before = desk.answer(desk.ask(path), {"kyl": "kyllä"}), path.read_bytes()

    def half_written(self, data):
        self.write_text("half")
        raise OSError(28, "No space left on device", str(self))

    monkeypatch.setattr(Path, "write_bytes", half_written)
    result = desk.apply(path.parent, sheet)
    assert result.exit_code == 1 and "Words corrected: 0" in result.stderr
    assert path.read_bytes() == before
    assert [file for file in path.parent.iterdir() if file.suffix != ".lock"] == [path]


def test_every_real_transcript_takes_its_corrections(desk):
    if not os.environ.get("DIALECT_NORM_TRANSCRIPTS"):
        pytest.skip("needs real transcripts: set DIALECT_NORM_TRANSCRIPTS to their folder")
    corpus, tried = desk.folder / "corpus", 0
    desk.run("normalize", os.environ["DIALECT_NORM_TRANSCRIPTS"], "-m", desk.model, "-o", corpus)
    for path in sorted(corpus.iterdir()):
        rows = desk.rows(sheet := desk.ask(path, name="sheet.csv"))[:200:3]
        if rows and open_document(path, layer="model").has_layer:
            tried += 1
            desk.save(sheet, [row | {"correction": "жжж"} for row in rows])
            for message in (f"Words corrected: {len(rows)}.", f"Already corrected: {len(rows)}."):
                result = desk.apply(path, sheet)
                assert result.exit_code == 0 and message in result.stderr, result.stderr
            segments = open_document(path, layer="model").segments
            text = " ".join(form or "" for segment in segments for form in segment.standard or ())
            assert text.lower().count("ж") >= 3 * len(rows)
    assert tried >= 10


def test_plain_text_is_told_the_command_that_works(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    source = desk.write("r.txt", "mää oon kyl\n")
    desk.run("normalize", source, "-m", desk.model, "-o", "ro.txt")
    desk.answer(desk.ask(source, name="sheet.csv"), {"kyl": "kyllä"})
    with pytest.raises(DialectNormError) as error:
        desk.apply("ro.txt", "sheet.csv")
    assert desk.run(*str(error.value).partition(": dialect-norm ")[2].split()).exit_code == 0
    assert (desk.folder / "ro.txt").read_text("utf-8") == "minä olen kyllä\n"


def test_a_bad_file_fails_both_steps_and_its_rows_are_counted(desk):
    path = desk.sentences("kyl talos", name="talks/a.tsv")
    desk.write("talks/b.eaf", "<broken")
    sheet = desk.folder / "sheet.csv"
    assert desk.run("review", path.parent, "-m", desk.model, "-o", sheet).exit_code == 1
    desk.answer(sheet, {"kyl": "kyllä", "talos": True})
    path.unlink()
    said = desk.apply(path.parent, sheet).stderr
    assert "Rows not applied, as named above: 2. Files that could not be corrected: 1." in said
