import gzip

import pytest

from dialect_norm import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.lexicon import DialectDictionary, Graph, Inducer, Search

SAID = [("Ylä", "Mää", "minä")] * 3 + [
    ("Ylä", "mää", "mene"),
    ("Ala", "mie", "Minä"),
    ("Ala", "mäne", "mene"),
]
SAID += [("Ala", "miä", "minä"), ("Ala", ".", "."), (None, "mä", "minä")]


@pytest.fixture(scope="module")
def dictionary():
    return DialectDictionary.of(
        Corpus([Utterance([form], [word], location=place) for place, form, word in SAID])
    )


def test_variants_by_place(dictionary):
    assert dictionary.variants("Minä") == {
        "(unknown)": {"mä": 1},
        "Ala": {"mie": 1, "miä": 1},
        "Ylä": {"mää": 3},
    }
    assert dictionary.standards("mää") == {"minä": 3, "mene": 1}
    assert dictionary.table(["mene"], wide=True)[1] == [("mene", "", "mäne (1)", "mää (1)")]
    assert set(dictionary.words) == {"minä", "mene"}


def test_dialect_to_dialect_through_the_standard(dictionary):
    found = {
        e.target: (e.confidence, *e.evidence) for e in dictionary.translate("ylä", "ALA", threshold=0).entries
    }
    assert found == {
        "mie": (3 / 5 * 1 / 4, "standard:minä"),
        "miä": (3 / 5 * 1 / 4, "standard:minä"),
        "mäne": (round(1 / 5 * 1 / 3, 4), "standard:mene"),
    }
    pivoted = Inducer(Graph.of(dictionary.dictionaries())).induce("Ylä", "Ala", Search("pivot")).entries
    assert {entry.target for entry in pivoted} == set(found)
    assert [entry.target for entry in dictionary.translate("standard", "Ylä", ["minä"]).entries] == ["mää"]


@pytest.mark.parametrize(
    ("typed", "headword"),
    [
        ("Mie", "minä"),
        ("standard:mie", "mie"),
        ("tie", "tie"),
        ("weiß", "weiss"),
        ("gross", "groß"),
        ("wäiß", "weiss"),
        ("skoln", "skolen"),
    ],
)
def test_a_headword_is_what_the_word_mostly_stands_for(typed, headword):
    words = {
        "minä": {"mie": 90},
        "mie": {"mie": 2},
        "tiedä": {"tie": 50},
        "tie": {"tiä": 10},
        "weiss": {"wäiss": 1},
        "groß": {"grooss": 1},
        "skolen": {"skoLn": 1},
    }
    assert DialectDictionary({"A": words}).headword(typed) == headword


def test_confidence_grows_with_the_count_and_with_how_steady_the_corpus_is():
    def confidences(twice):
        words = {f"w{n}": twice for n in range(20)} | {"once": {"a": 1}, "often": {"b": 50}}
        found = DialectDictionary({"A": words}).translate("standard", "A", ["once", "often"], 0).entries
        return [entry.confidence for entry in sorted(found, key=lambda entry: entry.target)]

    (once, often), (unsteady, _) = confidences({"x": 2}), confidences({"x": 1, "y": 1})
    assert unsteady < 0.5 < once < often < 1


def test_merged_tokens_are_one_variant():
    corpus = Corpus([Utterance(["maan", "tie"], ["maantie", ""], speaker="s1")])
    assert DialectDictionary.of(corpus).variants("maantie") == {"s1": {"maan tie": 1}}


def test_saving_is_versioned(dictionary, tmp_path):
    path = tmp_path / "fin.json.gz"
    dictionary.save(path)
    assert DialectDictionary.load(path) == dictionary
    for data, message in [
        (gzip.compress(b'{"format_version": 2}'), "newer"),
        (path.read_bytes()[:30], "damaged"),
    ]:
        path.write_bytes(data)
        with pytest.raises(DialectNormError, match=message):
            DialectDictionary.load(path)


def test_the_command(run, tmp_path):
    rows = "".join(f"{place or ''},{form},{word}\n" for place, form, word in SAID)
    (tmp_path / "corpus.csv").write_text("location,dialect,standard\n" + rows, encoding="utf-8")
    assert "Places: 2. Utterances with no place" in run("dialects corpus.csv -o saved.json.gz").stderr
    assert run("dialects saved.json.gz --word mene").stdout.splitlines()[1:] == [
        "mene\tAla\tmäne\t1\t1",
        "mene\tYlä\tmää\t1\t1",
    ]
    assert "mie\tmää" in run("dialects saved.json.gz -s Ala -t Ylä").stdout
    form = run("dialects saved.json.gz --word mää")
    assert "minä\tAla\tmie" in form.stdout and 'a dialect form of "minä"' in form.stderr
    with pytest.raises(DialectNormError, match="The nearest are: mene"):
        run("dialects saved.json.gz --word menen")
    with pytest.raises(DialectNormError, match="The nearest are: Ala"):
        run("dialects saved.json.gz -s Alla")
