import pytest

from dialect_norm import DialectNormError
from dialect_norm.formats import ReadOptions, read_corpus


def test_sentence_pairs_are_aligned_and_rows_with_no_standard_are_reported(write, caplog):
    path = write(
        "my.csv", "dialect,standard\nA: ((laughs)) Eioo (.) ta::los!,A: Ei ole talossa!\noon suas,\n"
    )
    (utterance,) = read_corpus(path)
    assert (utterance.dialect, utterance.standard, utterance.speaker) == (
        ["Eioo", "talos"],
        ["Ei ole", "talossa"],
        "A",
    )
    assert f"left out: 1. The first is in {path}, row 3" in caplog.text


def test_a_script_without_spaces_is_aligned_by_character(write):
    (utterance,) = read_corpus(write("my.tsv", "dialect\tstandard\nそうやね。\tそうだね。\n"))
    assert list(utterance.pairs()) == list(zip("そうやね", "そうだね", strict=True))


@pytest.mark.parametrize(
    ("dialect", "standard"),
    [("a.raw", "a.norm"), ("dialect.txt", "standard.txt"), ("a.txt", "a.standard.txt")],
)
def test_line_aligned_files_find_each_other(write, dialect, standard):
    path = write(dialect, "oon suas\n\npiäni tiä\n\n")
    write(standard, "olen suossa\nunanswered\npieni tie")
    for source in (path, path.parent):
        assert [(u.standard, u.speaker) for u in read_corpus(source)] == [
            (["olen", "suossa"], None),
            (["pieni", "tie"], None),
        ]


def test_files_that_answer_one_standard_text_are_informants(write):
    write("Standard.fin", "olen suossa\n")
    write("Ala.fin", "olen suos\n")
    folder = write("Ylä.fin", "oon suas\n").parent
    assert [(u.speaker, u.dialect) for u in read_corpus(folder)] == [
        ("Ala", ["olen", "suos"]),
        ("Ylä", ["oon", "suas"]),
    ]


def test_files_of_unequal_length_are_refused(write):
    options = ReadOptions(standard=str(write("b.txt", "olen suossa\n")))
    with pytest.raises(DialectNormError, match=r"has 2 lines and .*b.txt has 1"):
        read_corpus(write("a.txt", "oon suas\npiäni tiä\n"), options)


def test_a_normalized_folder_of_text_pairs_with_its_source(write, annotate):
    folder = write("in/deep/a.txt", "oon suas\n").parent.parent
    corpus = read_corpus(folder, ReadOptions(standard=str(annotate(folder))))
    assert corpus.utterances[0].standard == ["olen", "suossa"]


def test_a_folder_names_its_bad_files_and_goes_on(write, caplog):
    write("in/bad.eaf", "<broken")
    write("in/bare.csv", "text\noon suas\n")
    assert len(read_corpus(write("in/good.norm", "oon\tolen\n").parent)) == 1
    messages = caplog.text
    assert "bad.eaf, line 1" in messages and "bare.csv: has no standard layer" in messages


def test_a_folder_of_splits_gives_only_the_one_asked_for(write):
    for split in ("train", "dev", "test"):
        folder = write(f"gos1a/{split}.norm", f"{split}x\t{split}\n").parent
    corpus = read_corpus(folder, split="validation")
    assert (list(corpus.pairs()), corpus.origin.config, corpus.origin.split) == (
        [("devx", "dev")],
        "gos1a",
        "validation",
    )
    assert read_corpus(folder.parent, config="gos1a", split="train").utterances[0].standard == ["train"]


def test_the_speakers_table_adds_places_and_facts(write, caplog):
    speakers = write(
        "speakers.csv", "File;Speaker;Village;Lat;Lon;Born\nb;A;Ala;60;25;\n;a;Ylä;61,5;24;1931\n"
    )
    text = "speaker,dialect,standard\nA,oon suas,olen suossa\nB,piäni tiä,pieni tie\n"
    write("b.csv", text)
    corpus = read_corpus(write("a.csv", text).parent, ReadOptions(speakers=speakers))
    assert [(u.location, u.latitude, u.facts) for u in corpus] == [
        ("Ylä", 61.5, {"Born": "1931"}),
        (None, None, None),
        ("Ala", 60, None),
        (None, None, None),
    ]
    assert "has no row for B." in caplog.text


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("speaker,latitude,longitude\nA,612345,24\n", 'row 2: "612345", "24" is neither'),
        ("speaker,location\nA,Ylä\nA,Ala\n", "row 3.*another place"),
        ("A,Ylä\n", "needs a header"),
    ],
)
def test_a_faulty_speakers_table_is_refused(write, table, message):
    with pytest.raises(DialectNormError, match=message):
        read_corpus(write("a.norm", "oon\tolen\n"), ReadOptions(speakers=write("speakers.csv", table)))


def test_a_mistyped_path_is_not_taken_for_a_hub_id():
    with pytest.raises(DialectNormError, match="no such file or folder"):
        read_corpus("data/my.csv")
