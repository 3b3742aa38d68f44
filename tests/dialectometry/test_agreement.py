import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, v_measure_score

from dialect_norm.dialectometry.agreement import agreement


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("abc")), max_size=12))
@example([])
def test_the_measures_are_those_of_scikit_learn(pairs):
    groups, known = zip((0, "a"), (1, "b"), *pairs, strict=True)
    expected = v_measure_score(known, groups), adjusted_rand_score(known, groups)
    assert agreement(groups, known)[:2] == pytest.approx(expected, abs=1e-9)
