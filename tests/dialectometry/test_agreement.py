import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, v_measure_score

from dialect_norm.dialectometry.similarity.agreement import agreement


def test_sites_without_the_fact_are_passed_over():
    assert agreement([1, 1, 2, 2, 1], ["a", "a", "b", "b", None]) == pytest.approx((1, 1, 4, 2))
    assert agreement([1, 2, 1, 2], ["a", "a", "b", "b"])[:2] == pytest.approx((0, -0.5))


def test_one_class_gives_nothing_to_agree_with():
    assert agreement([1, 2, 2], ["a", "a", None]) is None


def test_nor_do_classes_of_one():
    assert agreement([1, 2, 2], ["a", "b", "c"]) is None


@pytest.mark.parametrize("k", [1, 2, 5, 12])
def test_the_measures_are_scikit_learns(k):
    groups, known = np.random.default_rng(k).integers([[k], [4]], size=(2, 40)).tolist()
    wanted = v_measure_score(known, groups), adjusted_rand_score(known, groups)
    assert agreement(groups, known)[:2] == pytest.approx(wanted)
