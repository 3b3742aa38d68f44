import numpy as np
import pytest

from dialect_norm.lexicon import Entry, Graph, Inducer, Lexicon, Search, score
from dialect_norm.lexicon.inference.cognates import CognateFinder
from dialect_norm.lexicon.inference.evidence import gather
from dialect_norm.lexicon.inference.fusion import with_neural


@pytest.fixture(scope="module")
def held_out(made_up):
    return Inducer(Graph.of(made_up)).holding_out("spa", "fra")


def f1(inducer, gold, method):
    return score(inducer.induce("spa", "fra", Search(method)).entries, gold).f1


def test_it_trains_itself_and_beats_pivoting(held_out):
    assert held_out[0].ranker.trees is not None
    assert f1(*held_out, "ranker") > f1(*held_out, "pivot") + 0.03


def test_holding_out_equals_never_having_read_the_dictionary(made_up, held_out):
    turned = [dictionary.reversed() for dictionary in made_up[:0:-1]]
    assert Inducer(Graph.of(turned)).induce("spa", "fra") == held_out[0].induce("spa", "fra")


def test_a_look_up_agrees_with_the_whole_dictionary(held_out):
    entries = held_out[0].induce("spa", "fra").entries
    word = entries[100].source
    found = {lexicon.target: lexicon.entries for lexicon in held_out[0].look_up(word.upper(), "es")}
    assert set(found) == {"cat", "fra", "ita", "por"}
    assert found["fra"] == [entry for entry in entries if entry.source == word]


def test_two_dictionaries_teach_nothing_and_still_beat_pivoting(made_up):
    inducer, gold = Inducer(Graph.of(made_up[:3])).holding_out("spa", "fra")
    assert inducer.ranker.trees is None
    assert f1(inducer, gold, "ranker") > f1(inducer, gold, "pivot")


def test_a_neural_model_fills_gaps_and_overrules_nothing():
    ranked = Lexicon("spa", "fra", [Entry("perro", "chien", "noun", 0.9, ("eng:dog",))], threshold=0.4)
    pairs = [("perro", "père"), ("perro", "chien"), ("átomo", "atome")]
    neural = Lexicon(
        "spa", "fra", [Entry(*pair, "noun", 0.2, ("neural model",)) for pair in pairs], threshold=0.2
    )
    fused = {entry.target: entry for entry in with_neural(ranked, neural).entries}
    assert {word: entry.confidence for word, entry in fused.items()} == {
        "chien": 0.94,
        "père": 0.04,
        "atome": 0.4,
    }
    assert fused["chien"].evidence == ("eng:dog", "neural model")


def test_a_change_of_ending_leads_to_a_listed_word_that_the_graph_lacks(graph_of):
    links = ["spa:federación eng:federation", "spa:xqzación eng:other"]
    for stem in ("don", "cre", "oper", "form"):
        links += [f"spa:{stem}ación eng:{stem}", f"eng:{stem} fra:{stem}ation"]
    graph = graph_of(*links)
    sources = graph.select(["federación", "xqzación"], graph.language("spa"))
    found = CognateFinder(graph).find(graph, sources, np.zeros(2), graph.language("fra"))
    assert found.words == ["fédération"]


def test_a_pivot_that_is_spelled_like_the_word_bridges_a_missing_link(graph_of):
    graph = graph_of("spa:cerradura por:fechadura", "cat:cerradures fra:serrure", "spa:gato cat:gat")
    entries = Inducer(graph).induce("spa", "fra", Search(threshold=0)).entries
    assert [(*entry[:2], entry.evidence) for entry in entries] == [
        ("cerradura", "serrure", ("spelling > cat:cerradures",))
    ]


def features(graph, word, name):
    spanish, french = graph.language("spa"), graph.language("fra")
    evidence = gather(graph, graph.select([word], spanish), spanish, french)
    return dict(zip(graph.vocabulary.words[evidence.targets], evidence[name].tolist(), strict=True))


def test_a_change_of_spelling_is_regular_if_other_pairs_show_it(graph_of):
    links = ["eng:don fra:donateur"]
    for stem in ("don", "vibr", "form"):
        links += [f"spa:{stem}ación eng:{stem}", f"eng:{stem} fra:{stem}ation"]
    assert features(graph_of(*links), "donación", "change") == {"donation": 0.5, "donateur": 0}


def test_the_synonym_that_more_dictionaries_have_leads(graph_of):
    graph = graph_of("spa:perro eng:dog", "eng:dog fra:chien", "eng:dog fra:cabot", "ita:cane fra:chien")
    assert features(graph, "perro", "target_spread") == {"chien": 1, "cabot": 0.5}
    assert features(graph, "perro", "target_usual_lead") == {"chien": 1, "cabot": -1}
