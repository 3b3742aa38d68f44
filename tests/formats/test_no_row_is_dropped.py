"""Headers, worksheets, ids and encodings, in corpora and in the tables beside them."""

import shutil
import tracemalloc
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from dialect_norm import DialectNormError
from dialect_norm.formats import ReadOptions, Segment, open_document, read_corpus
from dialect_norm.formats.parsing.code_pages import expecting
from dialect_norm.formats.review_sheet.sheet import open_sheet, read_answers
from dialect_norm.formats.side_tables import read_character_table, read_word_list
from dialect_norm.formats.speakers import Speakers
from dialect_norm.formats.tables import xlsx
from dialect_norm.formats.tables.files import read_table
from dialect_norm.models.folder import ModelInfo

WORDS = [("oon", "olen"), ("suas", "suossa"), ("piäni", "pieni"), ("tiä", "tie")]


def lines(rows):
    return "".join(",".join(row) + "\n" for row in rows)


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


@pytest.mark.parametrize(
    "pair",
    ["ä,en", "tok,tako", "lang,long", "sana,sana", "wort,Worte", "ge,geben", "normal,normal", "ort,Ort"],
)
@pytest.mark.parametrize("position", [0, 2])
def test_a_pair_that_looks_like_names_is_data(write, pair, position):
    rows = [*WORDS[:position], (), tuple(pair.split(",")), *WORDS[position:]]
    path, pairs = write("words.csv", lines(rows)), list(filter(None, rows))
    assert read_word_list(path) == dict(pairs)
    assert list(read_corpus(path).pairs()) == pairs


def test_a_header_among_the_data_is_asked_about(write):
    path = write("words.csv", lines([*WORDS[:2], ("dialect", "standard"), *WORDS[2:]]))
    for read in (read_word_list, read_corpus):
        with pytest.raises(DialectNormError, match="row 3: looks like the header"):
            read(path)


def test_facts_above_the_header_are_named(write, caplog):
    path = write("words.csv", lines([("Made by", "Aino"), (), ("dialect", "standard"), *WORDS]))
    assert read_word_list(path) == dict(WORDS)
    assert "row 3: is the header, so the rows above it are not read (1)" in caplog.text


@pytest.mark.parametrize(
    ("text", "header"),
    [("KEY\tLAT\tLONG\nra\t61\t21\n", 0), ("# Size: 2 glosses, 2 Finnish translations\noon,olen\n", None)],
)
def test_coordinates_make_a_header_and_a_comment_does_not(write, text, header):
    assert read_table(write("a.csv", text)).header == header


def test_a_repeated_header_is_no_pair(write):
    path = write(
        "words.csv", lines([("dialect", "standard"), *WORDS[:2], ("dialect", "standard"), *WORDS[2:]])
    )
    assert list(read_corpus(path).pairs()) == list(read_word_list(path).items()) == WORDS


@pytest.mark.parametrize(
    "rows",
    [
        [(str(n), *pair) for n, pair in enumerate(WORDS)],
        [(f"w{n}", *pair, "heard only among the oldest speakers") for n, pair in enumerate(WORDS)],
        [("key", "Savo", "standard"), *((key, *pair) for key, pair in zip("abcd", WORDS, strict=True))],
        [("word_id", "to", "from"), *(("7", *pair[::-1]) for pair in WORDS)],
        [(kind, *pair) for kind, pair in zip(["verb", "noun", "adj", "noun"], WORDS, strict=True)],
    ],
)
def test_ids_and_notes_are_no_side_of_a_word_list(write, rows):
    assert read_word_list(write("words.csv", lines(rows))) == dict(WORDS)


def test_three_columns_of_forms_are_asked_about(write):
    with pytest.raises(
        DialectNormError, match=r"unclear which columns.*Head two of them dialect and standard"
    ):
        read_word_list(write("words.csv", "oon,oun,olen\ntiä,tiä,tie\n"))


@pytest.mark.parametrize(
    "text",
    [
        "to,from\nä,æ\n,ˈ\n",
        "Replacement;Symbol\nä;æ\n;ˈ\n",
        "1,æ,ä\n2,ˈ,\n",
        "My table\n\nnew,old\nä,æ\n,ˈ\n",
    ],
)
def test_a_character_table_goes_by_its_header(write, text):
    assert read_character_table(write("letters.csv", text)) == {"æ": "ä", "ˈ": ""}


def test_every_worksheet_of_pairs_is_read_and_the_others_are_named(workbook, caplog):
    path = workbook(
        About=[("Collected in", "Juupajoki"), ("Version", "second")],
        A=[("dialect", "standard"), *WORDS[:2]],
        B=[("norm", "word"), WORDS[2][::-1]],
        C=WORDS[3:],
    )
    assert read_word_list(path) == dict(WORDS)
    assert "no such table: About." in caplog.text
    assert list(read_corpus(path).pairs()) == WORDS


def test_every_worksheet_of_speakers_is_read(workbook):
    path = workbook(
        West=[("speaker", "location"), ("A", "Rauma")], East=[("place", "speaker"), ("Kitee", "B")]
    )
    speakers = Speakers(ReadOptions(speakers=path))
    places = [speakers.facts(Path("a.txt"), Segment("", [], True, (), speaker=who)) for who in "AB"]
    assert places == [{"location": "Rauma"}, {"location": "Kitee"}]


def test_every_worksheet_of_answers_is_read(workbook):
    header = ("dialect", "suggestion", "correction")
    path = workbook(Aino=[header, ("oon", "on", "olen")], Eino=[header, ("tiä", "tiedä", "tie")])
    assert [answer.form for answer in read_answers(path, open_sheet(path, None))[0]] == ["olen", "tie"]
    assert read_word_list(path) == dict(read_corpus(path).pairs()) == {"oon": "olen", "tiä": "tie"}


@pytest.mark.parametrize(
    ("language", "page", "word"),
    [("fin", "cp1252", "piäni"), ("nno", "cp1252", "sjølv"), ("slv", "cp1250", "čist")],
)
def test_a_windows_file_is_read_where_its_language_is_known(write, caplog, language, page, word):
    path = write("words.csv", f"{word};x\r\n", page)
    with pytest.raises(DialectNormError, match="is not UTF-8"):
        read_word_list(path)
    with expecting(lambda: [language]):
        assert read_word_list(path) == {word: "x"}
    assert f'read as {page}, as in "{word}"' in caplog.text


@pytest.mark.parametrize("header", ["dialect;Standard Slovenian", "text;text_standard_by_slv"])
def test_a_header_tells_the_language(write, header):
    assert list(read_corpus(write("a.csv", f"{header}\nčist;čisto\n", "cp1250")).pairs()) == [
        ("čist", "čisto")
    ]


@pytest.mark.parametrize(
    "data", [lines(WORDS).encode("mac_roman"), lines(WORDS).encode() + "sää,sää\n".encode()[:2] + b",x\n"]
)
def test_what_is_no_windows_file_keeps_the_message(write, data):
    with expecting(lambda: ["fin"]), pytest.raises(DialectNormError, match="is not UTF-8"):
        read_word_list(write("words.csv", data))


def test_the_model_tells_the_language_of_every_file_of_a_command(write, run, lookup_folder, tmp_path):
    model = Path(shutil.copytree(lookup_folder, tmp_path / "model"))
    replace(ModelInfo.load(model), language="fin").save(model)
    words = write("words.csv", "yä;yö\r\n", "cp1252")
    assert run(write("a.txt", "yä\n", "cp1252"), "--word-list", words, model=model).stdout == "yö\n"


def with_part(path, name, change):
    with ZipFile(path) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for part, content in (parts | {name: change(parts[name])}).items():
            archive.writestr(part, content)
    return path


def test_a_layer_is_added_without_a_tree_of_the_sheet(workbook, monkeypatch):
    path = workbook(A=[("text", "n"), *[("oon suas", 1)] * 200])
    sizes, parse = [], xlsx.parse_xml
    monkeypatch.setattr(xlsx, "parse_xml", lambda data, path: sizes.append(len(data)) or parse(data, path))
    document = open_document(path, layer="none")
    document.add_layer("m")
    document.set_standard(document.segments[-1], ["ä < ö"])
    assert open_document(path, data=document.to_bytes()).segments[-1].standard == ["ä < ö"]
    assert max(sizes) < 2000


@pytest.mark.parametrize(
    ("part", "tag", "filler"),
    [("xl/styles.xml", b"</fonts>", b"<font/>"), ("xl/worksheets/sheet1.xml", b"</row>", b"<c/>")],
)
def test_a_part_that_would_fill_the_memory_is_refused(workbook, monkeypatch, part, tag, filler):
    monkeypatch.setattr(xlsx, "MAX_TREE_BYTES", 20_000)
    path = with_part(workbook(A=WORDS), part, lambda xml: xml.replace(tag, filler * 15_000 + tag, 1))
    with pytest.raises(DialectNormError, match=f"formatting or of one row, in {part}"):
        read_word_list(path)


def test_a_title_above_a_bare_word_list_is_named(write, caplog):
    path = write("words.csv", "My words\n\nei\xa0oo,ei ole\n" + lines(WORDS))
    assert read_word_list(path) == {"ei oo": "ei ole"} | dict(WORDS)
    assert "row 3: is the first pair" in caplog.text


@pytest.mark.parametrize("layout", ["```csv\n{}\n{}```\n", "{}\n,°N,°E,year\n{}"])
def test_a_fence_or_a_row_of_units_is_no_speaker(write, caplog, layout):
    path = write("s.csv", layout.format("speaker,latitude,longitude,born", "A,61.1,21.5,1931\n"))
    speakers = Speakers(ReadOptions(speakers=path))
    assert speakers.facts(Path("a.txt"), Segment("1", [], True, (), speaker="A"))["latitude"] == 61.1
    assert list(speakers._rows) == [("", "a")]
    assert ("row 2: is taken for the units" in caplog.text) == ("°N" in layout)


def test_words_that_look_like_units_are_read(write):
    assert read_word_list(write("a.csv", "dialect,standard\ns,n\n" + lines(WORDS))) == {"s": "n"} | dict(
        WORDS
    )
    rows = "text,start\ns,-\noon,1\nsuas,2\n"
    assert open_document(write("b.csv", rows), layer="none").segments[0].dialect[0] == "s"


def test_a_fence_is_no_word_and_comes_back(write):
    path = write("a.csv", f"```csv\ndialect,standard\n{lines(WORDS)}```\n")
    assert read_word_list(path) == dict(WORDS)
    document = open_document(path, layer="none")
    assert [word for segment in document.segments for word in segment.dialect] == list(dict(WORDS))
    document.add_layer("m")
    assert document.to_bytes().endswith(b"\n```\n")


@pytest.mark.parametrize(
    "row", ["Rauma,{},{}", "{},{},https://example.org/a", "{},{},as she said it on the second tape"]
)
def test_a_corpus_and_a_word_list_take_the_same_columns(write, row):
    path = write("a.csv", "".join(row.format(*pair) + "\n" for pair in WORDS))
    assert dict(read_corpus(path).pairs()) == read_word_list(path) == dict(WORDS)


def test_a_corpus_and_a_word_list_both_ask_among_three_versions(write):
    path = write("a.csv", lines((word, form, form + "n") for word, form in WORDS))
    for read in (read_corpus, read_word_list):
        with pytest.raises(DialectNormError, match="it is unclear which column"):
            read(path)


def test_a_new_layer_holds_little_more_than_its_texts(workbook):
    path = workbook(A=[("text",), *[("oon suas",)] * 2000])
    table = xlsx.XlsxFile(path, path.read_bytes(), None, ())
    tracemalloc.start()
    try:
        for row in range(2000):
            table.put(table.sheets[0], row, 1, "olen suossa")
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held < 150 * 2000


def test_a_note_in_the_first_row_does_not_make_it_a_header(write):
    path = write("a.csv", "yä,yää,Comment\n" + lines(WORDS))
    assert read_word_list(path) == {"yä": "yää"} | dict(WORDS)
