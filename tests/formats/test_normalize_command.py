import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import DialectNormError, Normalizer
from dialect_norm.annotate import Annotator
from dialect_norm.formats import read_corpus
from dialect_norm.formats.parsing.decoding import Encoding, stream_lines

TABLE = "speaker,text\ns3,oon suas\nB,piäni tiä\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_text_keeps_its_mark_line_ends_and_empty_lines(run, codec):
    result = run(input="\ufeffA: Oon suas.\r\n\r\n \npiäni\rtiä".encode(codec))
    assert result.stdout_bytes.decode(codec) == "\ufeffA: Olen suossa.\r\n\r\n \npieni\rtie"


@given(st.text("aä😀\r\n "), st.integers(1, 5))
def test_lines_are_whole_wherever_the_blocks_end(text, size):
    data = text.encode()
    blocks = [data[start : start + size] for start in range(0, len(data), size)]
    lines = [line for batch in stream_lines(blocks, Encoding(), Path("a")) for line in batch]
    assert "".join(lines) == text
    assert all(line[-1] in "\r\n" for line in lines[:-1])


def test_a_line_is_answered_before_the_next_is_sent(lookup_folder):
    command = [sys.executable, "-m", "dialect_norm", "normalize", "--model", lookup_folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for line, answer in ((b"oon suas\n", b"olen suossa\n"), (b"talos\n", b"talossa\n")):
            process.stdin.write(line)
            assert process.stdout.readline() == answer
        process.stdin.close()
        assert process.wait() == 0


@pytest.mark.parametrize("start", ["0.5\t1.2\t", "A\t", "Anna\t"])
def test_text_after_a_tab_is_not_taken_for_token_pairs(run, start):
    assert run(input=f"{start}suas\n").stdout == f"{start}suossa\n"


def test_a_table_on_standard_input_is_read_as_a_table(run):
    assert run(input=TABLE).stdout.splitlines()[1] == "s3,oon suas,olen suossa"


def test_unknown_characters_are_listed_and_a_table_mends_them(run, write):
    assert "æ (U+00E6, 1×)" in (listed := run(input="tiæ\n").stderr) and "--characters" in listed
    result = run(
        "--characters",
        write("c.tsv", "æ\tä\n"),
        "--word-list",
        write("w.csv", "suas,rämeellä\n"),
        input="tiæ suas\n",
    )
    assert (result.stdout, result.stderr) == ("tie rämeellä\n", "")


def test_an_unknown_encoding_is_refused(run):
    with pytest.raises(DialectNormError, match="unknown encoding"):
        run("--encoding", "ansi-ish", input="tiä\n")


def test_an_unknown_dialect_fails_before_the_input_is_read(run):
    with pytest.raises(DialectNormError, match=r'unknown dialect "Nort".*North'):
        run("missing.txt", "--dialect", "Nort")


@pytest.mark.parametrize(
    ("name", "content", "output", "message"),
    [
        ("a.txt", b"oon\n" * 100_000 + b"ti\xe4", "b.txt", "line 100001: is not UTF-8"),
        ("a.txt", "oon".encode("utf-16-le"), "b.txt", "zero byte"),
        ("a.eaf", b"<broken", "b.eaf", "not readable XML"),
        ("a.odt", b"PK", "b.txt", "or as plain text"),
        ("a.txt", b"oon", "b.eaf", "only a .eaf file gives"),
        ("a.txt", b"oon", "a.txt", "already exists"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_faults_show_before_the_model_loads(run, write, tmp_path, name, content, output, message):
    with pytest.raises(DialectNormError, match=message):
        run(write(name, content), "-o", tmp_path / output, model="no-such-model")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_text_is_never_replaced_by_its_own_standard_form(run, write):
    path = write("a.txt", "oon suas\n")
    with pytest.raises(DialectNormError, match="would be lost"):
        run(path, "-o", path, "--overwrite")


def test_a_failed_run_leaves_the_old_output(run, write):
    output = write("out.txt", "old")
    with pytest.raises(DialectNormError):
        run("-o", output, "--overwrite", input=b"oon\n" * 3 + b"ti\xe4\n")
    assert output.read_text() == "old"


def test_a_folder_takes_one_model_load_and_goes_on_after_a_bad_file(write, tmp_path, lookup_folder, caplog):
    files = {
        "a.txt": "oon suas\n",
        "bad.eaf": "<broken",
        "deep/b.CSV": TABLE,
        "a.wav": "RIFF",
        "README.txt": "oon",
    }
    for name, content in files.items():
        write(f"in/{name}", content)
    loads = []
    annotator = Annotator(lambda: loads.append(1) or Normalizer.from_pretrained(lookup_folder))
    output = tmp_path / "in" / "out"
    assert annotator.annotate(tmp_path / "in", output) == [tmp_path / "in" / "bad.eaf"]
    assert (len(loads), sorted(path.name for path in output.rglob("[!.]*.*"))) == (1, ["a.txt", "b.CSV"])
    messages = caplog.text
    assert "bad.eaf, line 1" in messages and "(.wav)" in messages and "Wrote 2 of 3 files" in messages


def test_a_bad_file_in_a_folder_sets_the_exit_status(run, write, tmp_path):
    assert run(write("in/bad.eaf", "<broken").parent, "-o", tmp_path / "out").exit_code == 1


def test_a_files_speakers_are_labels_only_if_the_user_says_so(run, write, monkeypatch):
    from dialect_norm.models.baselines import MostFrequent

    seen, predict = [], MostFrequent.predict
    monkeypatch.setattr(MostFrequent, "predict", lambda model, u, d: seen.extend(d) or predict(model, u, d))
    table, speakers = write("a.csv", TABLE), write("speakers.csv", "speaker,location,area\nB,Muu,north\n")
    for arguments, labels in (
        ([table], {None}),
        ([table, "--file-labels"], {"speaker:s3", None}),
        ([table, "--speakers", speakers, "--dialect", "Ala"], {"location:Ala", "area:North"}),
        ([write("a.txt", "B: oon suas\n"), "--speakers", speakers], {"area:North"}),
    ):
        seen.clear()
        run(*arguments)
        assert set(seen) == labels


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet", "norm"])
@pytest.mark.parametrize(("name", "content"), [("a.txt", "oon suas\n\npiäni tiä\n"), ("a.tab", TABLE)])
def test_the_outputs_extension_picks_its_form(write, annotate, name, content, suffix):
    corpus = read_corpus(annotate(write(name, content), f"b.{suffix}"))
    assert [(u.dialect, u.standard) for u in corpus] == [
        (["oon", "suas"], ["olen", "suossa"]),
        (["piäni", "tiä"], ["pieni", "tie"]),
    ]


def test_any_input_can_become_standard_text(write, annotate):
    assert annotate(write("a.csv", TABLE), "b.txt").read_text("utf-8") == "olen suossa\npieni tie\n"


def test_a_binary_format_is_not_sent_to_a_terminal(write, annotate, monkeypatch):
    workbook = annotate(write("a.csv", TABLE), "a.xlsx")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(DialectNormError, match="Name a file as `output=`"):
        Annotator(lambda: pytest.fail("the model was loaded"), again=True).annotate(workbook)


@pytest.mark.parametrize(
    ("table", "speech"),
    [
        ("source,transcription\ninterview 1,oon suas\ninterview 2,piäni tiä\n", "transcription"),
        ("Original,word\nthe first field notebook,suas\nthe second tape,tiä\n", "word"),
        ("source,text,standard\ninterview 1,oon suas,olen suossa\n", "text"),
        ("source,dialect,text\ninterview 1,Savo,oon suas piäni tiä talos\n", "text"),
        ("source,target,transcription\noon suas,olen suossa,tape two of the first interview\n", "source"),
        ("source,dialect\noon suas,Savo\npiäni tiä,Savo\n", "source"),
        ("variant,sentence\nsuas,oon suas\ntiä,piäni tiä\n", "variant"),
        ("dialect,text\noon suas,olen suossa\n", "dialect"),
    ],
)
def test_a_name_that_only_may_mean_speech_loses_to_a_sure_one(run, write, table, speech):
    assert run(write("a.csv", table)).stdout.split("\n")[0].split(",")[-1].startswith(f"{speech}_standard")


@pytest.mark.parametrize(
    "table",
    [
        "original,text\noon suas,olen suossa\n",
        "source,lause\ntape 1,oon suas piäni tiä\n",
        "dialect,word\nKainuu,tiä\nHäme,oon\n",
    ],
)
def test_columns_that_both_may_be_speech_are_listed(run, write, table):
    with pytest.raises(DialectNormError, match=r"unclear which column.*Its columns are"):
        run(write("a.csv", table))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("oon, suas\ntiä\n", ["oon, suas;olen, suossa", "tiä;tie"]),
        ("oon, suas\n- oon; tiä\n", ['"oon, suas","olen, suossa"', "- oon; tiä,'- olen; tie"]),
    ],
)
def test_one_column_with_bare_commas_comes_back_as_csv(run, write, rows, expected):
    assert run(write("a.csv", "text\n" + rows)).stdout.splitlines()[1:] == expected


def test_text_from_conllu_has_its_spacing(annotate, write):
    tokens = [
        ("(", "SpaceAfter=No"),
        ("oon", "_"),
        ("suas", "Lang=fi|SpaceAfter=No"),
        (")", "_"),
        ("tiä", "_"),
    ]
    lines = ("\t".join([str(n), form, *"_" * 7, misc]) + "\n" for n, (form, misc) in enumerate(tokens, 1))
    assert annotate(write("a.conllu", "".join(lines)), "a.txt").read_text() == "(olen suossa) tie\n"


def test_an_output_that_ends_in_a_slash_is_a_folder(run, write, tmp_path):
    source = write("a.txt", "oon\n")
    run(source, "-o", f"{tmp_path}/new/")
    assert (tmp_path / "new/a.txt").read_text() == "olen\n"
    with pytest.raises(DialectNormError, match="a file name is needed"):
        run("-o", f"{tmp_path}/other/", input="oon\n")
    with pytest.raises(DialectNormError, match="a folder is needed"):
        run(source, "-o", f"{source}/")


@pytest.mark.parametrize("name", ["a.odt", "a.PDF", "a.xls", "a.html", "a.txt.gz"])
def test_an_output_format_that_cannot_be_written_is_refused(run, write, tmp_path, name):
    with pytest.raises(DialectNormError, match="files cannot be written"):
        run(write("a.txt", "oon\n"), "-o", tmp_path / name)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("text", ["mä oon", "Oon suas. " * 50])
def test_text_in_place_of_a_file_points_to_standard_input(run, text):
    with pytest.raises(DialectNormError, match="goes on standard input"):
        run(text)


def test_a_tier_or_column_must_fit_some_file(run, write, tmp_path):
    text, table = write("in/a.txt", "oon\n"), write("in/b.csv", TABLE)
    with pytest.raises(DialectNormError, match="has no columns"):
        run(text, "--column", "text")
    for source in (table, table.parent):
        with pytest.raises(DialectNormError, match=r"has no tiers.*Use --column"):
            run(source, "--tier", "text", "-o", tmp_path / "out")
    assert run(table.parent, "--column", "text", "-o", tmp_path / "out").exit_code == 0
