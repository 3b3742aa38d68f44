import pytest

from dialect_norm.dialectometry.similarity.agreement import agreement


def test_sites_without_the_fact_are_passed_over():
    assert agreement([1, 1, 2, 2, 1], ["a", "a", "b", "b", None]) == pytest.approx((1, 1, 4, 2))
    assert agreement([1, 2, 1, 2], ["a", "a", "b", "b"])[:2] == pytest.approx((0, -0.5))


def test_one_class_gives_nothing_to_agree_with():
    assert agreement([1, 2, 2], ["a", "a", None]) is None
