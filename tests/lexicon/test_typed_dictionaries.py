"""Dictionaries as people type and export them, and words with very many translations."""

from pathlib import Path
from random import Random

import openpyxl
import pytest

from dialect_norm.core.errors import DialectNormError
from dialect_norm.lexicon import Graph, Inducer, Search, read_dictionaries
from dialect_norm.lexicon.dictionary import Dictionary, triples_between
from dialect_norm.lexicon.languages import pair_in_name
from dialect_norm.lexicon.readers.alternatives import alternatives
from dialect_norm.lexicon.readers.sentences import read_sentences

PAIRS = {("night", "yö"), ("road", "tie")}


def pairs(path, source="eng", target="fin"):
    return {triple[:2] for triple in triples_between(read_dictionaries([path]), source, target)}


def plain(source, target, rows):
    return Dictionary.of(source, target, ((word, "", translation, "") for word, translation in rows))


def induced(dictionaries, method="pivot", source="fin", target="swe"):
    return {
        entry[:2] for entry in Inducer(Graph.of(dictionaries)).induce(source, target, Search(method)).entries
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("eng-fin.csv", "ID,English,Finnish\n1,night,yö\n2,road,tie\n"),
        ("words.csv", "No,Finnish,English,Notes\na,yö,night,dark\nb,tie,road,long\n"),
        ("eng-fin.csv", "1,night,yö\n2,road,tie\n"),
        ("eng-fin.csv", "#,A,B\ne1,night,yö\ne2,road,tie\n"),
        ("eng-fin.csv", "to,from\nyö,night\ntie,road\n"),
        ("eng-fin.csv", "word,English\nyö,night\ntie,road\n"),
        ("eng-fin.jsonl", '{"k": "1", "a": "night", "b": ["yö"]}\n{"k": "2", "a": "road", "b": ["tie"]}\n'),
        (
            "eng-fin.jsonl",
            '{"id": 1, "translations": ["yö"], "term": "night"}\n{"term": "road", "translations": ["tie"]}\n',
        ),
        ("swe-deu.csv", "English,Finnish\nnight,yö\nroad,tie\n"),
        ("words.csv", "Swedish,English,Finnish\nnatt,night,yö\nväg,road,tie\n"),
        ("English to Finnish.csv", "night,yö\nroad,tie\n"),
    ],
)
def test_the_words_are_found_beside_ids_and_under_any_name(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert pairs(tmp_path / name) == PAIRS


@pytest.mark.parametrize("row", ["source,source", "word,mot", "en,fi", "text,texte"])
def test_an_entry_is_not_taken_for_the_header(tmp_path, row):
    (tmp_path / "eng-fra.csv").write_text(f"night,nuit\n\n{row}\nroad,route\n")
    assert len(pairs(tmp_path / "eng-fra.csv", target="fra")) == 3


@pytest.mark.parametrize("text", ["night,yö,natt\nroad,tie,väg\n", "1,night\n2,road\n"])
def test_unclear_columns_are_asked_about(tmp_path, text):
    (tmp_path / "eng-fin.csv").write_text(text, encoding="utf-8")
    with pytest.raises(DialectNormError, match=r"unclear which columns.*source and target"):
        pairs(tmp_path / "eng-fin.csv")


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("my-en-fi", ("eng", "fin")),
        ("en-to-fi", ("eng", "fin")),
        ("my-en", ("mya", "eng")),
        ("sv-en-fi", None),
    ],
)
def test_a_name_with_more_codes_than_two(name, pair):
    assert pair_in_name(Path(f"{name}.csv")) == pair


def test_every_worksheet_is_a_dictionary(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["Made for the course"])
    for title, rows in {"A": [("English", "Finnish"), ("night", "yö")], "fi-en": [("tie", "road")]}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "words.xlsx")
    assert pairs(tmp_path / "words.xlsx") == PAIRS
    assert 'sheet "Sheet"' in caplog.text


@pytest.mark.parametrize(
    ("name", "header"),
    [("words.csv", "English;Finnish\r\n"), ("words.csv", "en;fi\r\n"), ("eng-fin.txt", "")],
)
def test_excels_own_csv(tmp_path, name, header):
    (tmp_path / name).write_bytes(f"{header}night;yö\r\nroad;tie\r\n".encode("cp1252"))
    assert pairs(tmp_path / name) == PAIRS


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("tie, katu; väylä / polku", "road", ["tie", "katu", "väylä", "polku"]),
        ("lähteä pois, poistua", "go away", ["lähteä pois", "poistua"]),
        ("kuusi (puu, kasvi), näre", "spruce", ["kuusi (puu, kasvi)", "näre"]),
        ("1,5 litraa", "bottle", None),
        ("ken elää, se näkee", "time will tell", None),
        (",", "comma", None),
    ],
)
def test_a_list_of_translations_is_split_and_a_saying_is_not(text, other, expected):
    assert alternatives(text, other) == (expected or [text])


def test_cells_are_split_in_dictionaries_and_not_in_sentences(tmp_path):
    (tmp_path / "eng-fin.tsv").write_text("road\ttie, katu\n")
    assert pairs(tmp_path / "eng-fin.tsv") == {("road", "tie"), ("road", "katu")}
    assert read_sentences([tmp_path / "eng-fin.tsv"])[0].target_words == ["tie, katu"]


@pytest.mark.parametrize(
    ("road", "night", "expected"),
    [
        ("<def>tie, katu</def>", "<def>the dark part of each day</def>", {"tie", "katu"}),
        (
            '<cit type="trans"><quote>tie, katu</quote></cit><def>way</def>',
            "<def>darkness</def>",
            {"tie", "katu"},
        ),
        ('<cit type="trans"><form><orth>tie</orth></form></cit>', "", {"tie"}),
    ],
)
def test_freedict_translations_and_definitions(tmp_path, caplog, road, night, expected):
    entry = "<entry><form><orth>{}</orth></form><sense>{}</sense></entry>"
    (tmp_path / "eng-fin.tei").write_text(
        f"<TEI>{entry.format('road', road)}{entry.format('night', night)}</TEI>"
    )
    assert pairs(tmp_path / "eng-fin.tei") == {("road", word) for word in expected}
    assert "lack a headword or a translation (1)" in caplog.text


@pytest.mark.parametrize("typed", ["Road", "ROAD"])
def test_added_capitals_do_not_keep_words_apart(typed):
    swedish = plain("eng", "swe", [("road", "väg")])
    assert induced([plain("eng", "fin", [(typed, "tie")]), swedish]) == {("tie", "väg")}


def test_capitals_that_tell_words_apart_stay():
    finnish = plain("eng", "fin", [("Turkey", "Turkki"), ("turkey", "kalkkuna")])
    assert induced([finnish, plain("eng", "swe", [("turkey", "kalkon")])]) == {("kalkkuna", "kalkon")}
    assert not induced([plain("deu", "fin", [("Weg", "tie")]), plain("deu", "swe", [("weg", "bort")])])


def fan(language, word, size):
    return [(word, f"{language}{word}{n}") for n in range(size)]


@pytest.mark.parametrize("method", ["pivot", "ranker"])
def test_nothing_is_inferred_through_a_hub(caplog, method):
    finnish = plain("eng", "fin", [("road", "tie"), *fan("f", "thing", 1500)])
    swedish = plain("eng", "swe", [("road", "väg"), *fan("s", "thing", 1500)])
    assert induced([finnish, swedish], method) == {("tie", "väg")}
    assert "over 1,000 pairs: eng:thing." in caplog.text


def test_two_hubs_in_a_chain_are_one():
    chain = [plain("eng", "fin", fan("f", "thing", 40)), plain("eng", "deu", [("thing", "Ding")])]
    assert not induced([*chain, plain("deu", "swe", fan("s", "Ding", 40))], "path")


def test_many_variants_of_one_word_and_a_hub_itself_are_translated():
    finnish, swedish = (
        plain("eng", "fin", fan("f", "potato", 60)),
        plain("eng", "swe", [("potato", "potatis")]),
    )
    assert len(induced([finnish, swedish])) == 60
    swedish, german = (
        plain("eng", "swe", fan("s", "potato", 60)),
        plain("fin", "deu", [("fpotato1", "Knolle")]),
    )
    assert induced([finnish, swedish, german], source="eng", target="deu") == {("potato", "Knolle")}


def with_crowded_pivot(left, right):
    """200 real pairs of random words, and a word with so many translations on each side."""
    random = Random(1)

    def words(count):
        return ["".join(random.choices("abdegiklmnoprstu", k=7)) for _ in range(count)]

    finnish, swedish = words(200), words(200)
    sides = [
        [*((f"w{n}", word) for n, word in enumerate(real)), *(("thing", word) for word in words(size))]
        for real, size in ((finnish, left), (swedish, right))
    ]
    return sides, set(zip(finnish, swedish, strict=True))


@pytest.mark.parametrize("method", ["ranker", "otic"])
@pytest.mark.parametrize("sizes", [(10, 10), (31, 31), (100, 4)])
def test_a_crowded_pivot_does_not_flood_the_recommended_entries(caplog, method, sizes):
    (finnish, swedish), real = with_crowded_pivot(*sizes)
    assert induced([plain("eng", "fin", finnish), plain("eng", "swe", swedish)], method) == real
    assert "not recommended: eng:thing." in caplog.text


def test_entries_of_a_crowded_pivot_are_kept_below_the_threshold_unless_more_supports_them():
    (finnish, swedish), real = with_crowded_pivot(20, 20)
    backed = finnish[-1][1], swedish[-1][1]
    dictionaries = [
        plain("eng", code, [*rows, ("object", word), ("thing", "radio")])
        for code, rows, word in (("fin", finnish, backed[0]), ("swe", swedish, backed[1]))
    ]
    assert induced(dictionaries, "ranker") == real | {backed, ("radio", "radio")}
    everything = Inducer(Graph.of(dictionaries)).induce("fin", "swe", Search(threshold=0))
    assert {entry[:2] for entry in everything.entries} >= {(word, "radio") for _, word in finnish[200:]}
