"""The real graph. benchmarks/lexicon.py holds out all 27 pairs, which takes minutes."""

import pytest

from dialect_norm.lexicon import Graph, Inducer, Search, read_dictionaries, score
from dialect_norm.lexicon.apertium import download_graph


@pytest.fixture(scope="module")
def dictionaries(sources, tmp_path_factory):
    return read_dictionaries(download_graph(tmp_path_factory.mktemp("apertium") / "graph"))


@pytest.fixture(scope="module")
def graph(dictionaries):
    return Graph.of(dictionaries)


@pytest.mark.parametrize(
    ("source", "target", "least"), [("spa", "fra", 0.86), ("eng", "spa", 0.88), ("spa", "por", 0.82)]
)
def test_the_default_reaches_its_f1(graph, source, target, least):
    inducer, gold = Inducer(graph).holding_out(source, target)
    assert (
        score(inducer.induce(source, target, words={word for word, _, _ in gold}).entries, gold).f1 >= least
    )


def test_a_thin_graph_does_not_lose_to_pivoting(graph):
    kept = [tuple(map(graph.language, pair)) for pair in (("eus", "eng"), ("eus", "spa"), ("spa", "eng"))]
    inducer, gold = Inducer(graph.only(kept)).holding_out("eus", "eng")
    ours, plain = (
        score(inducer.induce("eus", "eng", Search(m)).entries, gold).f1 for m in ("ranker", "pivot")
    )
    assert ours >= plain


def test_a_dix_with_paradigms_gives_the_graphs_entries(sources, dictionaries):
    expected = next(d for d in dictionaries if (d.source, d.target) == ("eng", "cat")).triples()
    read = read_dictionaries([sources / "apertium/bidix/apertium-eng-cat.eng-cat.dix"])[0].triples()
    assert len(dictionaries) == 27 and len(read & expected) > 0.99 * len(read | expected)
