from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

from dialect_norm.core.errors import DialectNormError
from dialect_norm.lexicon import Dictionary, Entry, Graph, Inducer, Search, curve, score
from dialect_norm.lexicon.graph.spelling import likeness, packed, spelling_keys
from dialect_norm.lexicon.graph.walk import MAX_PATHS, walk

SQUARE = (
    "spa:perro eng:dog",
    "eng:dog fra:chien",
    "spa:perro ita:cane",
    "ita:cane fra:chien",
    "eng:dog fra:cabot",
)
LANGUAGES = ("spa", "fra", "eng", "ita", "cat")
ALL_LINKS = [f"{a}:{x} {b}:{y}" for a, b in combinations(LANGUAGES, 2) for x in "xy" for y in "xy"][4:]


def found(graph, method, **settings):
    entries = Inducer(graph).induce("es", "fr", Search(method, **settings)).entries
    return {(entry.source, entry.target): entry.confidence for entry in entries}


def test_each_heuristic_on_one_square(graph_of):
    graph = graph_of(*SQUARE)
    assert found(graph, "pivot") == {("perro", "chien"): 0.75, ("perro", "cabot"): 0.5}
    assert found(graph, "cycle") == {("perro", "chien"): 0.5}
    assert found(graph, "otic") == {("perro", "chien"): 1.0, ("perro", "cabot"): 0.6667}
    assert found(graph, "otic", pivots=["it"]) == {("perro", "chien"): 1.0}
    assert found(graph, "path") == {("perro", "chien"): 0.6667, ("perro", "cabot"): 0.3333}


def test_evidence_is_the_pivots_or_a_chain(graph_of):
    graph = graph_of(*SQUARE, "spa:gato cat:gat", "cat:gat ita:gatto", "ita:gatto fra:chat")
    evidence = {e.target: e.evidence for e in Inducer(graph).induce("spa", "fra", Search("path")).entries}
    assert evidence["chien"] == ("eng:dog", "ita:cane") and evidence["chat"] == ("cat:gat > ita:gatto",)


def test_a_cycle_gives_synonyms(graph_of):
    entries = Inducer(graph_of(*SQUARE, "spa:can eng:dog", "spa:can ita:cane")).synonyms("es").entries
    assert [entry[:2] for entry in entries] == [("can", "perro"), ("perro", "can")]


def test_parts_of_speech_stay_apart(graph_of):
    graph = graph_of("spa:libro eng:book", "eng:book fra:livre", "eng:book/verb fra:réserver/verb")
    assert set(found(graph, "ranker")) == {("libro", "livre")}


def test_untagged_lists_take_parts_of_speech_from_the_others():
    rows = [("spa", "eng", ("perro", "noun", "dog", "noun")), ("eng", "ita", ("dog", "", "cane", ""))]
    rows.append(("ita", "fra", ("cane", "", "chien", "")))
    graph = Graph.of([Dictionary.of(a, b, [row]) for a, b, row in rows])
    assert [entry[:3] for entry in Inducer(graph).induce("es", "fr").entries] == [("perro", "chien", "noun")]


@given(links=st.sets(st.sampled_from(ALL_LINKS)), length=st.integers(2, 5))
def test_path_weights_are_those_of_a_plain_search(graph_of, links, length):
    links = [*links, "spa:x eng:x", "eng:x fra:x"]
    neighbours, weights = defaultdict(set), defaultdict(lambda: defaultdict(float))
    for a, b in map(str.split, links):
        neighbours[a].add(b)
        neighbours[b].add(a)
    paths = [["spa:x"], ["spa:y"]]
    for path in paths:
        if path[-1].startswith("fra"):
            weights[path[0][4:]][path[-1][4:]] += 0.5 ** (len(path) - 1)
        elif len(path) <= length:
            paths += [[*path, n] for n in neighbours[path[-1]] if n[:3] not in {word[:3] for word in path}]
    expected = {(s, t): w / sum(row.values()) for s, row in weights.items() for t, w in row.items()}
    assert found(graph_of(*links), "path", threshold=0, length=length) == pytest.approx(expected, abs=1e-4)


def test_the_search_is_bounded_in_a_dense_graph():
    rows = [(f"w{i}", "", f"w{j}", "") for i in range(40) for j in range(40)]
    graph = Graph.of([Dictionary.of(a, b, rows) for a, b in combinations(LANGUAGES, 2)])
    paths = walk(graph, graph.nodes(0)[:1], 1, 8)
    assert (paths["pivots"] == 3 * 40).all() and paths["long_paths"].max() <= MAX_PATHS


@given(st.text("abcñжλ ", min_size=1, max_size=62), st.text("abcñжλ ", max_size=62))
def test_likeness_is_indel_similarity(first, second):
    value = likeness(*packed([first, second]), np.array([0]), np.array([1]))[0]
    assert value == pytest.approx(Indel.normalized_similarity(first, second))


def test_spelling_keys_drop_what_languages_differ_in():
    assert spelling_keys(["Philosophie", "col·lecció", "h", "", "100"]) == [
        "filosofie",
        "colecio",
        "",
        "",
        "100",
    ]


def test_no_path_is_said(graph_of):
    with pytest.raises(DialectNormError, match="no path from spa to fra: the dictionaries link spa with eng"):
        found(graph_of("spa:perro eng:dog", "ita:cane fra:chien"), "ranker")


def test_given_entries_come_first_or_are_left_out(graph_of):
    graph = graph_of(*SQUARE, "spa:perro fra:chien")
    assert found(graph, "pivot") == {("perro", "chien"): 1.0, ("perro", "cabot"): 0.5}
    assert found(graph, "pivot", new_only=True) == {("perro", "cabot"): 0.5}
    assert found(graph_of("spa:perro fra:chien"), "ranker") == {("perro", "chien"): 1.0}


def test_scores_ignore_words_that_the_gold_lacks():
    gold = {("a", "x", "noun"), ("a", "y", "noun"), ("b", "z", "noun")}
    entries = [Entry("a", "x", "noun", 0.9), Entry("a", "q", "noun", 0.5), Entry("a", "q", "noun", 0.4)]
    entries += [Entry("c", "x", "noun", 1.0), Entry("a", "x", "verb", 1.0), Entry("b", "z", "noun", 0.1)]
    result = score(entries, gold, 0.3)
    assert (result.precision, result.recall, result.f1, result.coverage) == (1 / 2, 1 / 3, 0.4, 1 / 2)
    assert [(p.threshold, p.correct, p.predicted) for p in curve(entries, gold)] == [
        (0.9, 1, 1),
        (0.5, 1, 2),
        (0.1, 2, 3),
    ]
    assert score([], gold).f1 == 0
