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
    found = {e.target: (e.confidence, *e.evidence) for e in dictionary.translate("ylä", "ALA").entries}
    assert found == {
        "mie": (0.375, "standard:minä"),
        "miä": (0.375, "standard:minä"),
        "mäne": (0.25, "standard:mene"),
    }
    pivoted = Inducer(Graph.of(dictionary.dictionaries())).induce("Ylä", "Ala", Search("pivot")).entries
    assert {entry.target for entry in pivoted} == set(found)
    assert [entry.target for entry in dictionary.translate("standard", "Ylä", ["minä"]).entries] == ["mää"]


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
    with pytest.raises(DialectNormError, match="dialect form of: minä, mene"):
        run("dialects saved.json.gz --word mää")
    with pytest.raises(DialectNormError, match="The nearest are: Ala"):
        run("dialects saved.json.gz -s Alla")
