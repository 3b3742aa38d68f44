"""The real graph. benchmarks/lexicon.py holds out all 27 pairs, which takes minutes."""

import pytest

from dialect_norm.lexicon import Graph, Inducer, Search, read_dictionaries, score
from dialect_norm.lexicon.graph.apertium import download_graph


@pytest.fixture(scope="module")
def dictionaries(sources, tmp_path_factory):
    return read_dictionaries(download_graph(tmp_path_factory.mktemp("apertium") / "graph"))


@pytest.fixture(scope="module")
def graph(dictionaries):
    return Graph.of(dictionaries)


def test_the_default_reaches_its_f1_from_spanish_to_portuguese(graph):
    inducer, gold = Inducer(graph).holding_out("spa", "por")
    assert score(inducer.induce("spa", "por", words={word for word, _, _ in gold}).entries, gold).f1 >= 0.82


def test_two_dictionaries_alone_keep_level_with_pivoting(graph):
    kept = [tuple(map(graph.language, pair)) for pair in (("ron", "cat"), ("ron", "spa"), ("spa", "cat"))]
    inducer, gold = Inducer(graph.only(kept)).holding_out("ron", "cat")
    ours, plain = (
        score(inducer.induce("ron", "cat", Search(m)).entries, gold).f1 for m in ("ranker", "pivot")
    )
    assert ours > plain - 0.002


def test_a_dix_with_paradigms_gives_the_graphs_entries(sources, dictionaries):
    expected = next(d for d in dictionaries if (d.source, d.target) == ("eng", "cat")).triples()
    read = read_dictionaries([sources / "apertium/bidix/apertium-eng-cat.eng-cat.dix"])[0].triples()
    assert len(dictionaries) == 27 and len(read & expected) > 0.99 * len(read | expected)
