import csv
import textwrap
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from benchmarks.sentence_alignment import Damaged, damage
from dialect_norm.alignment.sentences.aligner import align_sentences
from dialect_norm.cli import app
from dialect_norm.core.errors import DialectNormError
from dialect_norm.corpora.parallel.prepare import prepare_pairs
from dialect_norm.formats import read_corpus

CYRILLIC = str.maketrans("abdeiklmnoprstuhäg", "абдеиклмнопрстухяг")


def made_up_pairs(count, seed=0):
    chance = Random(seed)
    syllables = [c + v for c in "bdklmnprst" for v in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(1, 3))) for _ in range(300)]
    sentences = [" ".join(chance.choices(words, k=chance.randint(2, 12))) for _ in range(count)]
    return [
        (s.replace("a", "ä").replace("k", "gh").replace("e ", " ").replace("o", "uo"), s) for s in sentences
    ]


def recovered(folder, pairs, dialect, standard):
    damaged = Damaged((dialect, standard), pairs)
    prepared = prepare_pairs(*damaged.write(folder), truecase=False, tokenized=False)
    return damaged.score([pair[:2] for pair in prepared.pairs])


@given(*[st.lists(st.text("ab 1.語", min_size=1, max_size=12), min_size=1, max_size=8)] * 2)
def test_beads_hold_every_sentence_once_and_in_order(dialect, standard):
    beads = align_sentences(dialect, standard).beads
    assert [n for bead in beads for n in bead.dialect] == list(range(len(dialect)))
    assert [n for bead in beads for n in bead.standard] == list(range(len(standard)))


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("script", [{}, CYRILLIC], ids=["one script", "two scripts"])
def test_damaged_pairs_are_recovered(tmp_path, side, script):
    damaged = damage([(a.translate(script), b) for a, b in made_up_pairs(400)], side)
    assert min(recovered(tmp_path, damaged.pairs, *damaged.lines)) >= 0.97


def test_a_missing_chapter_and_a_preface(tmp_path):
    pairs, preface = made_up_pairs(600), [a for a, _ in made_up_pairs(100, seed=1)]
    kept = pairs[:100] + pairs[450:]
    assert min(recovered(tmp_path, kept, preface + [a for a, _ in kept], [b for _, b in pairs])) >= 0.98


@pytest.mark.parametrize("width", [60, 100_000])
def test_a_text_with_no_sentence_breaks_takes_the_others(tmp_path, width):
    pairs = made_up_pairs(200)
    dialect = textwrap.wrap(" ".join(a for a, _ in pairs), width)
    assert min(recovered(tmp_path, pairs, dialect, [b for _, b in pairs])) >= 0.97


def test_equal_line_numbers_keep_a_loose_pair(tmp_path):
    pairs = made_up_pairs(20)
    pairs[7] = ("gäll", "nicht wahr")
    assert recovered(tmp_path, pairs, *map(list, zip(*pairs, strict=True))) == (1, 1)


def test_unrelated_texts_are_refused(tmp_path):
    with pytest.raises(DialectNormError, match="too little of it is like"):
        recovered(
            tmp_path, [], [a for a, _ in made_up_pairs(200)], [b for _, b in made_up_pairs(200, seed=1)]
        )


@pytest.mark.parametrize("config", ["archimob1a", "ndc1a"])
def test_a_damaged_benchmark_file_is_recovered(sources, tmp_path, config):
    corpus = read_corpus(sources / f"Helsinki-NLP/dialect-to-standard/data/{config}/test.norm")
    damaged = damage([(" ".join(u.dialect), " ".join(u.standard)) for u in corpus.utterances[:2000]], 1)
    assert recovered(tmp_path, damaged.pairs, *damaged.lines)[0] >= 0.97


DIALECT = "Mir händ es Huus z Bärn. Das choschtet 3,5 Millione! Wänn mir gönd, isch das Huus läär."
STANDARD = """Ein Vorwort, von dem niemand spricht und welches bloss Platz fuellt.

Wir haben ein Haus in Bern. Das kostet 3,5 Millionen!
Wenn wir gehen,
ist das Haus leer."""


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.txt").write_text(DIALECT, encoding="utf-8")
    (tmp_path / "s.txt").write_text(STANDARD, encoding="utf-16")
    return lambda *arguments: CliRunner().invoke(app, ["prepare", *arguments], catch_exceptions=False)


def read_rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_the_command_writes_pairs_and_reports_the_rest(prepare, tmp_path):
    result = prepare("d.txt", "s.txt", "-o", "pairs.csv")
    assert [(row["dialect"], row["standard"]) for row in read_rows(tmp_path / "pairs.csv")] == [
        ("mir händ es Huus z Bärn .", "wir haben ein Haus in Bern ."),
        ("das choschtet 3,5 Millione !", "das kostet 3,5 Millionen !"),
        ("Wänn mir gönd , isch das Huus läär .", "Wenn wir gehen , ist das Haus leer ."),
    ]
    assert "left out: 0 dialect and 1 standard" in result.stderr
    assert read_rows(tmp_path / "pairs.left-out.csv") == [
        {"file": "s.txt", "line": "1", "text": STANDARD.splitlines()[0]}
    ]


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_the_table_is_read_with_no_options(prepare, extension):
    prepare("d.txt", "s.txt", "-o", f"pairs.{extension}")
    corpus = read_corpus(f"pairs.{extension}")
    assert len(corpus) == 3
    assert {("choschtet", "kostet"), ("Huus", "Haus"), ("z", "in")} <= set(corpus.pairs())


def test_folders_and_speaker_codes(prepare, tmp_path):
    pairs = made_up_pairs(6)
    for side, folder in enumerate((tmp_path / "dialect", tmp_path / "standard")):
        folder.mkdir()
        (folder / "talk.txt").write_text(
            "\n".join(f"{'AB'[n % 2]}: {p[side]}" for n, p in enumerate(pairs)), "utf-8"
        )
    (tmp_path / "dialect/alone.txt").write_text("niemer da", "utf-8")
    prepare("dialect", "standard", "-o", "pairs.csv")
    rows = read_rows(tmp_path / "pairs.csv")
    assert [(row["dialect"], row["standard"]) for row in rows] == pairs
    assert "".join(row["speaker"] for row in rows) == "ABABAB"
    assert [row["text"] for row in read_rows(tmp_path / "pairs.left-out.csv")] == ["niemer da"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("d.txt none.txt -o new.csv", "none.txt: no such file"),
        ("d.txt d.txt -o new.csv", "is given twice"),
        ("d.txt . -o new.csv", "two files or two folders"),
        ("d.txt blank.txt -o new.csv", "blank.txt: holds no text"),
        ("d.txt old.csv -o new.csv", "old.csv: is not plain text"),
        ("d.txt s.txt -o old.csv", "already exists"),
        ("d.txt s.txt -o new.txt", "a table's name ends in"),
    ],
)
def test_refusals(prepare, tmp_path, arguments, message):
    (tmp_path / "old.csv").write_text("mine")
    (tmp_path / "blank.txt").write_text(" \n")
    with pytest.raises(DialectNormError, match=message):
        prepare(*arguments.split())
    assert (tmp_path / "old.csv").read_text() == "mine" and not (tmp_path / "new.csv").exists()
