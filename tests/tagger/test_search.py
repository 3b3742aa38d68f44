import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm.models.tagger.search import ANYTHING, Pieces, Prefixes, best_forms


def search(texts, positions, prefixes):
    """Every position prefers the first text, and each later one less."""
    choices = np.tile(np.arange(len(texts)), (positions, 1))
    scores = np.broadcast_to(-np.arange(len(texts), dtype=np.float32) / 4, (*choices.shape, len(texts)))
    found = best_forms(Pieces.of(list(texts)), choices, scores, np.array([positions]), prefixes, 24)
    return [form for _, form, _ in found]


def test_a_real_word_is_found_far_below_the_best_form():
    assert "cbcbcc" not in search("abc", 6, ANYTHING)
    found = search("abc", 6, Prefixes.of(["cbcbcc", "cbcbccc"]))
    assert found[0] == "aaaaaa" and "cbcbcc" in found


def test_each_word_of_a_form_is_looked_up_alone():
    assert "cc bc" in search(["a", "b", "c", " b"], 4, Prefixes.of(["cc", "bc"]))


@given(st.lists(st.text("aä𝔸\ud800", min_size=1, max_size=9), min_size=1))
def test_no_beginning_of_a_word_is_missed(words):
    pieces = Pieces.of([word[:length] for word in words for length in range(len(word) + 1)])
    assert Prefixes.of(words).holds(pieces.factors + pieces.terms).all()
