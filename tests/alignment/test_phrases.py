from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm.alignment.characters.links import Links
from dialect_norm.alignment.phrases import END, START, extract_phrases
from dialect_norm.formats.alignments import moses_lines


@st.composite
def linked_pairs(draw):
    dialect, standard = (draw(st.text("ab ", min_size=1, max_size=5)) for _ in range(2))
    cells = list(product(range(len(dialect)), range(len(standard))))
    return (
        dialect,
        standard,
        sorted(draw(st.sets(st.sampled_from(cells), max_size=5))),
        draw(st.integers(1, 4)),
    )


def by_definition(dialect, standard, links, longest):
    """Every two spans that share a link, and that no link leaves."""
    links = [(0, 0), *((i + 1, j + 1) for i, j in links), (len(dialect) + 1, len(standard) + 1)]
    dialect, standard = START + dialect + END, START + standard + END
    for (a, b), (c, d) in product(*(combinations(range(len(text) + 1), 2) for text in (dialect, standard))):
        inside = [(a <= i < b, c <= j < d) for i, j in links]
        if max(b - a, d - c) <= longest and (True, True) in inside and all(x == y for x, y in inside):
            yield dialect[a:b], standard[c:d]


@given(st.lists(linked_pairs(), min_size=1, max_size=4), st.integers(1, 5))
def test_phrases_are_those_of_the_definition(examples, longest):
    expected = Counter(phrase for *pair, n in examples for phrase in list(by_definition(*pair, longest)) * n)
    links = Links.from_lists([example[2] for example in examples])
    table = extract_phrases([example[:2] for example in examples], [e[3] for e in examples], links, longest)
    assert {row[:2]: row[2] for row in table.rows()} == expected
    for dialect, standard, count, forward, backward, *lexical in table.rows():
        assert forward == pytest.approx(count / sum(n for (a, _), n in expected.items() if a == dialect))
        assert backward == pytest.approx(count / sum(n for (_, b), n in expected.items() if b == standard))
        assert all(0 < weight < 1 + 1e-9 for weight in lexical)


def test_deletions_and_the_least_count():
    links = Links.from_lists([[(0, 0)], [(0, 0), (1, 1)]])
    table = extract_phrases([("ae", "a"), ("ae", "ae")], [3, 1], links, 1, deletions=True, min_count=2)
    assert [row[:4] for row in table.rows() if row[0] == "e"] == [("e", "", 3, 0.75)]


def test_moses_lines():
    links = Links.from_lists([[(0, 0)], [(0, 0)], [(0, 0), (1, 1)]])
    lines = moses_lines(extract_phrases([("k", "k"), ("g", "k"), ("| ", "_ ")], [3, 1, 1], links, 2))
    assert lines == sorted(lines)
    assert "^ g ||| ^ k ||| 0.25 0.25 1 1 ||| ||| 4 1 1" in lines
    assert "&#124; _ ||| &#95; _ ||| 1 1 1 1 ||| ||| 1 1 1" in lines
