import unicodedata
from pathlib import Path

import pytest

from dialect_norm.core.errors import DialectNormError
from dialect_norm.lexicon import Entry, Lexicon, read_dictionaries, read_lemmas, write_lexicons
from dialect_norm.lexicon.dictionary import triples_between
from dialect_norm.lexicon.languages import language_of, pair_in_name

TAGGED = {("perro", "chien", "noun"), ("añadir", "ajouter", "verb")}
PLAIN = {(source, target, "") for source, target, _ in TAGGED}
SIX = "perro\tnoun\tspa\tchien\tnoun\tfra\nañadir\tverb\tspa\tajouter\tverb\tfra\n"
ADDRESSES = "\t".join(["http://example.org/entry"] * 5)
LEXINFO = "http://www.lexinfo.net/ontology/2.0/lexinfo#"


def read(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return triples_between(read_dictionaries([folder / name]), "spa", "fra")


@pytest.mark.parametrize(
    ("typed", "code"),
    [("es", "spa"), ("SPA", "spa"), ("fre", "fra"), ("oc", "oci"), ("gsw_ZH", "gsw_zh"), ("Bern", "bern")],
)
def test_language_codes(typed, code):
    assert language_of(typed) == code


@pytest.mark.parametrize(
    "name", ["es-fr.tsv", "apertium-es-fr.es-fr.dix", "TransSetES-FR.csv", "spa_fra.txt", "spa-fra-2020.tei"]
)
def test_a_file_name_gives_the_pair(name):
    assert pair_in_name(Path(name)) == ("spa", "fra")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("graph.txt", SIX, TAGGED),
        ("graph.txt", "\ufeff" + SIX.replace("\n", "\r\n").replace("perro", " perro "), TAGGED),
        ("graph.txt", unicodedata.normalize("NFD", SIX), TAGGED),
        ("graph.csv", "My words\n\n" + SIX.replace("\t", ";").replace("spa", "es") * 2, TAGGED),
        (
            "es-fr.tsv",
            f"perro\t{ADDRESSES}\tchien\t{LEXINFO}noun\nañadir\t{ADDRESSES}\tajouter\t{LEXINFO}verb",
            TAGGED,
        ),
        ("es-fr.tsv", "perro\tchien\tnoun\t0.9\nañadir\tajouter\tverb\t0.5\n", TAGGED),
        ("es-fr.csv", "POS,Target,Source\nn,chien,perro\nVERB,ajouter,añadir\n", TAGGED),
        ("es-fr.tsv", "perro\tchien\n\nañadir\tajouter\n", PLAIN),
        ("es-fr.csv", "fr,es\nchien,perro\najouter,añadir\n", PLAIN),
        ("es-fr.csv", "French,Spanish\nchien,perro\najouter,añadir\n", PLAIN),
        ("words.csv", "Español,Français\nperro,chien\nañadir,ajouter\n", PLAIN),
        ("words.csv", "My list\n\nfra;spa\nchien;perro\nchien;perro\najouter;añadir\n", PLAIN),
        ("es-fr.tsv", "de\tde\nel\tle\n", {("de", "de", ""), ("el", "le", "")}),
        ("es-fr.txt", "# A list\nperro {m} (pet) :: chien {m}\nañadir {v} /a/ :: ajouter\n", TAGGED),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, text, expected):
    assert read(tmp_path, name, text) == expected


def test_dix(tmp_path):
    text = """<dictionary><pardefs>
    <pardef n="m__n"><e><p><l><s n="n"/></l><r><s n="n"/><s n="m"/></r></p></e></pardef>
    <pardef n="outer"><e><par n="m__n"/></e></pardef>
    <pardef n="NC"><e><p><l><s n="parol"/>NC00000</l><r><s n="pos"/>[IZE]</r></p></e></pardef>
    </pardefs><section>
    <e><p><l>perro</l><r>chien</r></p><par n="outer"/></e>
    <e><p><l>oso_polar</l><r>ours_blanc</r></p><par n="NC"/></e>
    <e r="LR"><p><l>echar<g><b/>de<!-- sic --><b/>menos</g><s n="vblex"/></l><r>regretter<s n="vblex"/></r></p></e>
    <e r="RL"><i>normal<s n="adj"/></i></e>
    <e i="yes"><i>ignored<s n="n"/></i></e>
    <e><re>[0-9]+</re><i>x<s n="num"/></i></e>
    </section></dictionary>"""
    assert read(tmp_path, "apertium-es-fr.es-fr.dix", text) == {
        ("perro", "chien", "noun"),
        ("oso polar", "ours blanc", "noun"),
        ("echar de menos", "regretter", "verb"),
        ("normal", "normal", "adjective"),
    }


def test_freedict(tmp_path):
    text = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
    <entry><form><orth>chien</orth><form type="infl"><orth>chiens</orth></form></form>
      <gramGrp><pos>n</pos></gramGrp>
      <sense><cit type="trans"><quote>perro</quote><quote>can</quote></cit>
        <cit type="example"><quote>un chien</quote><cit type="trans"><quote>un perro</quote></cit></cit>
      </sense></entry></body></text></TEI>"""
    assert read(tmp_path, "fra-spa.tei", text) == {("perro", "chien", "noun"), ("can", "chien", "noun")}


def test_lemma_lists(tmp_path):
    entry = '<e lm="vivir"><i>viv</i><par n="part/ir__vblex"/></e>'
    (tmp_path / "apertium-spa.spa.dix").write_text(f"<dictionary><section>{entry}</section></dictionary>")
    (tmp_path / "fr.tsv").write_text("word\tpos\nvivre\tv\nchien\n")
    assert read_lemmas([tmp_path]) == {"spa": {("vivir", "verb")}, "fra": {("vivre", "verb"), ("chien", "")}}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("words.tsv", "perro\tchien\n", "which languages"),
        ("es-fr.tsv", "perro\ngato\n", "one column"),
        ("es-fr.csv", "perro,chien\ngato,chat,matou\ncasa,maison\nsol,soleil\n", "row 2: has 3 cells"),
        ("es-fr.dix", "<dictionary><section>", "line 1: is not readable XML"),
        ("es-fr.csv", "target,pos\nchien,noun\nchat,noun\n", "unclear which columns"),
        (
            "es-fr.tsv",
            "".join(f"spa\t{w}\tfra\t{w}e\n" for w in ("sol", "luz", "mesa", "pan")),
            "unclear which",
        ),
        ("es-fr.dix", "<dictionary/>", "no translations"),
        (
            "es-fr.dix",
            '<dictionary><pardef n="a"><e><par n="a"/></e></pardef><section><e><par n="a"/></e></section></dictionary>',
            "holds itself",
        ),
    ],
)
def test_bad_files_are_named(tmp_path, name, text, message):
    with pytest.raises(DialectNormError, match=f"{name}.*{message}"):
        read(tmp_path, name, text)


def test_nothing_is_left_out_silently(tmp_path, caplog):
    (tmp_path / "notes.txt").write_text("to do\n")
    (tmp_path / "es-fr.tsv").write_text("perro\tchien\ngato\t\ncasa\tmaison\n")
    assert len(read_dictionaries([tmp_path])[0]) == 2
    told = caplog.text
    assert "notes.txt" in told and "lack a word or its translation (1)" in told


@pytest.mark.parametrize(
    "name", ["out.tsv", "out.csv", "out.xlsx", "out.jsonl", "out.parquet", "es-fr.dix", "out"]
)
def test_what_is_written_reads_back(tmp_path, name):
    entries = [
        Entry("oso polar", "ours <blanc>", "noun", 0.9, ("eng:polar bear",)),
        Entry("-ito", "=et", "adverb", 1),
    ]
    write_lexicons([Lexicon("spa", "fra", entries)], tmp_path / name)
    assert triples_between(read_dictionaries([tmp_path / name]), "spa", "fra") == {e[:3] for e in entries}


def test_a_dataset_loads_in_datasets(tmp_path):
    from datasets import load_dataset

    lexicons = [
        Lexicon("spa", code, [Entry("perro", word, "noun", 0.9)])
        for code, word in [("fra", "chien"), ("ita", "cane")]
    ]
    write_lexicons(lexicons, tmp_path / "set")
    rows = load_dataset(str(tmp_path / "set"), "spa-ita", split="train", cache_dir=tmp_path / "cache")
    assert (rows[0]["target"], rows[0]["confidence"]) == ("cane", 0.9)
