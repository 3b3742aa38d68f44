import csv
import io
import json
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference

from dialect_norm import DialectNormError
from dialect_norm.formats import ReadOptions, open_document, read_corpus
from dialect_norm.formats.parsing import decoding
from dialect_norm.formats.side_tables import read_character_table, read_word_list
from dialect_norm.formats.tables.files import read_table, write_table

PAIRS = [("oon", "olen"), ("suas", "suossa"), ("piäni", "pieni"), ("tiä", "tie")]


@pytest.mark.parametrize(
    "text",
    [
        'dialect,standard\n"oon, suas","olen, suossa"\npiäni tiä,pieni tie\n',
        "\ufeffOriginal; Normalized \r\noon, suas;olen, suossa\r\n;\r\npiäni tiä;pieni tie",
        "sep=|\nsource|target\noon suas|olen suossa\npiäni tiä|pieni tie\n",
        "Dialect texts\t\n\t\nnorm\ttext\nolen suossa\toon suas\npieni tie\tpiäni tiä\n",
        "oon suas,olen suossa\rpiäni tiä,pieni tie\r",
        "1,oon suas,olen suossa\n2,piäni tiä,pieni tie\n",
        "id,Savo,Standard Finnish,notes\nu1,oon suas,olen suossa,loud\nu2,piäni tiä,pieni tie,\n",
        "dialect,text,standard\nSavo,oon suas,olen suossa\nSavo,piäni tiä,pieni tie\n",
        "text,audio_source,norm\noon suas,old tape,olen suossa\npiäni tiä,new tape,pieni tie\n",
        "english,savo,standard\nI'm wet,oon suas,olen suossa\na small road,piäni tiä,pieni tie\n",
        "sentence,word,norm\n1,oon,olen\n1,suas,suossa\n1,.,.\n2,piäni,pieni\n2,tiä,tie\n",
    ],
)
def test_tables_train_with_no_option(write, text):
    corpus = read_corpus(write("my.csv", text))
    assert (list(corpus.pairs()), len(corpus)) == (PAIRS, 2)


def test_a_word_of_the_data_is_not_taken_for_a_header(write):
    corpus = read_corpus(write("my.csv", "oon,olen\ntext,Text\nsuas,suossa\n"))
    assert [dialect for dialect, _ in corpus.pairs()] == ["oon", "text", "suas"]
    corpus = read_corpus(write("my.csv", "das isch en text,das ist ein Text\ni ha,ich habe\n"))
    assert corpus.utterances[0].dialect == ["das", "isch", "en", "text"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "a,b,c\noon suas,olen suossa,I am\n",
            r'Its columns are: 1 \("a"\), 2 \("b"\), 3 \("c"\).*`column=`',
        ),
        ("text,mood\noon suas,cheerful\n", "no standard layer. Its columns are: text, mood.*`standard=`"),
        ("dialect,norm,standard\na b,c d,e f\n", "several columns may hold the standard"),
        ("speaker,text\nA,oon suas\nB,piäni, tiä\n", "row 3: has 3 cells, and the header has 2"),
        ('speaker,text\nA,"oon suas\nB,tiä\n', "line 2: a cell opens a quote"),
        ("\n,\n", "is empty"),
    ],
)
def test_an_unclear_table_gets_a_message(write, text, message):
    with pytest.raises(DialectNormError, match=f"my.csv.*{message}"):
        read_corpus(write("my.csv", text))


def test_csv_keeps_its_own_text_and_gets_one_column(write, annotate):
    output = annotate(
        write("a.csv", '\ufeffTitle\r\n"id";"text"\r\n007;"oon\r\nsuas"\r\n\r\n1,50;piäni, tiä')
    )
    assert output.read_bytes().decode() == (
        '\ufeffTitle\r\n"id";"text";text_standard_by_lookup\r\n007;"oon\r\nsuas";"olen\r\nsuossa"\r\n'
        "\r\n1,50;piäni, tiä;pieni, tie"
    )


def test_one_column_with_commas_is_not_cut_at_them(write, annotate):
    output = annotate(write("a.csv", "text\noon, suas\npiäni tiä\n"))
    assert read_corpus(output).utterances[0].standard == ["olen", "suossa"]


def test_quotes_are_tokens_in_a_corpus_tools_tsv(write, annotate):
    output = annotate(write("a.tsv", 'form\tpos\n"\tP\noon\tV\n"\tP\n'))
    assert output.read_text("utf-8").splitlines()[1:] == ['"\tP\t"', "oon\tV\tolen", '"\tP\t"']


def test_a_windows_file_needs_its_encoding_named_and_comes_back_as_unicode(write, annotate):
    path = write("a.csv", "text\npiäni tiä\n", "cp1252")
    with pytest.raises(DialectNormError, match=r"a.csv, line 2: is not UTF-8.*encoding=cp1252"):
        annotate(path)
    assert read_corpus(annotate(path, encoding="cp1252")).utterances[0].dialect == ["piäni", "tiä"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_never_read_as_a_legacy_encoding(write, codec):
    path = write("a.txt", "dialect\tstandard\npiäni tiä\tpieni tie\n", codec)
    assert list(read_corpus(path, ReadOptions(encoding="cp1252")).pairs()) == PAIRS[2:]


@given(
    st.lists(st.text("aä ,;\t\"'=-\n", min_size=1).map(lambda text: f"{text}ka la"), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_cell_is_written_mended_and_read_back(texts, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    document = open_document("a.csv", None, "none", file.getvalue().encode())
    document.add_layer("m")
    for segment in document.segments:
        document.set_standard(segment, ["first"])
    document = open_document("a.csv", None, "model", document.to_bytes())
    for segment, text in zip(document.segments, texts, strict=True):
        document.set_standard(segment, [text.strip()])
    rows = list(csv.reader(io.StringIO(document.to_bytes().decode(), newline=""), delimiter=separator))
    assert [row[1] for row in rows[1:]] == texts
    assert not any(row[2].startswith(("=", "-")) for row in rows)
    segments = open_document("a.csv", data=document.to_bytes()).segments
    assert [segment.standard[0] for segment in segments] == [text.strip() for text in texts]


def test_xlsx_keeps_every_other_part_and_gets_no_formula(tmp_path, annotate):
    book = openpyxl.Workbook()
    book.active.append(["Recorded in May"])
    for title in ("first", "second"):
        sheet = book.create_sheet(title)
        for row in (["Interview"], ["n", "text"], ["=1+1", "oon suas"], [3, "=piäni tiä"]):
            sheet.append(row)
        sheet["B4"].data_type = "s"
    sheet.merge_cells("A1:D1")
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 3, 1, 4))
    sheet.add_chart(chart)
    book.save(tmp_path / "a.xlsx")
    output = annotate(tmp_path / "a.xlsx")
    read = openpyxl.load_workbook(output)
    assert [cell.value for cell in read["first"]["C"]] == [
        None,
        "text_standard_by_lookup",
        "olen suossa",
        "=pieni tie",
    ]
    assert (read["second"]["E4"].value, read["second"]["E4"].data_type) == ("=pieni tie", "s")
    assert read["first"]["A3"].value == "=1+1"
    with ZipFile(tmp_path / "a.xlsx") as before, ZipFile(output) as after:
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml", "xl/worksheets/sheet3.xml"]
    document = open_document(output, layer="model")
    document.set_standard(document.segments[0], ["olen\x0brämeellä"])
    assert open_document(output, data=document.to_bytes()).segments[0].standard == ["olen\x0brämeellä"]


def test_json_lines_keep_their_text_and_token_lists_stay_lists(write, annotate):
    output = annotate(
        write("a.jsonl", '{"n": 1.50, "tokens": ["oon", "suas"]}\n\n{"tokens": ["ti\\u00e4"]}\n')
    )
    lines = output.read_text("utf-8").split("\n")
    assert (
        lines[0] == '{"n": 1.50, "tokens": ["oon", "suas"], "tokens_standard_by_lookup": ["olen", "suossa"]}'
    )
    assert json.loads(lines[2])["tokens_standard_by_lookup"] == ["tie"]
    assert [u.standard for u in read_corpus(output)] == [["olen", "suossa"], ["tie"]]


def test_parquet_keeps_types_and_metadata(tmp_path, annotate):
    table = pa.table({"n": pa.array([1, 2], pa.int8()), "text": ["oon suas", None]}, metadata={"a": "b"})
    pq.write_table(table, tmp_path / "a.parquet")
    read = pq.read_table(annotate(tmp_path / "a.parquet"))
    assert read.select(["n", "text"]).equals(table, check_metadata=True)
    assert read["text_standard_by_lookup"].to_pylist() == ["olen suossa", None]


@pytest.mark.parametrize(
    ("name", "message"), [("a.xlsx", "Excel"), ("a.parquet", "Parquet"), ("a.jsonl", "line 1")]
)
def test_a_damaged_table_is_named(write, name, message):
    with pytest.raises(DialectNormError, match=f"{name}.*{message}"):
        open_document(write(name, "text\noon suas\n"))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINES"])
def test_a_file_past_a_limit_is_refused(write, monkeypatch, limit):
    monkeypatch.setattr(decoding, limit, 1)
    with pytest.raises(DialectNormError, match="the limit for this format"):
        open_document(write("a.csv", "text\noon suas\n"))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_a_new_table_reads_back(tmp_path, suffix):
    rows = [["=oon", 'a "b"\nc'], ["-suas", "ä"]]
    write_table(tmp_path / f"a.{suffix}", ["dialect", "standard"], rows)
    assert [list(row) for _, row in read_table(tmp_path / f"a.{suffix}").body()] == rows


@pytest.mark.parametrize(
    "text",
    [
        "mä\tminä\nei oo\tei ole\n",
        "# my list\nmä;minä\n\nei oo;ei ole",
        "Standard,Dialect\nminä,mä\nei ole,ei oo\n",
    ],
)
def test_word_list(write, text):
    assert read_word_list(write("words.txt", text)) == {"mä": "minä", "ei oo": "ei ole"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mä,minä\nmä,me\n", "row 2.*already has"),
        ("mä,minä\noon,\n", "row 2: needs"),
        ("mä minä", "one column"),
    ],
)
def test_a_faulty_word_list_is_refused(write, text, message):
    with pytest.raises(DialectNormError, match=message):
        read_word_list(write("words.csv", text))


def test_character_table(write):
    assert read_character_table(write("table.csv", "from,to\næ,ä\nˈ,\n")) == {"æ": "ä", "ˈ": ""}


def test_a_new_workbook_keeps_each_kind_of_cell(tmp_path):
    row = [" a < b & \\1\r\n", "=1+1", "", None, 3, 0.25, True, float("nan"), ["x", "y"]]
    write_table(tmp_path / "new.xlsx", ["left", *"bcdefghi"], [row])
    cells = openpyxl.load_workbook(tmp_path / "new.xlsx").active[2]
    assert [cell.value for cell in cells] == [*row[:2], None, None, 3, 0.25, True, None, "x y"]
    assert (cells[0].alignment.horizontal, cells[1].data_type, cells[2].number_format) == ("right", "s", "@")
