import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm.training.statistical.mert import Choices, calibrated, error_surface, minimize_errors


def error(choices, weights):
    """The summed errors of each list's best-scoring hypothesis."""
    order = np.lexsort((-choices.features @ weights, np.repeat(choices.starts, choices.sizes)))
    return float(choices.errors[order[choices.starts]].sum())


def drawn(weights, lists=600, noise=0.0, seed=0):
    """Lists of five in which the right hypothesis is the best one under `weights`."""
    random = np.random.default_rng(seed)
    features = random.normal(size=(lists, 5, len(weights)))
    scores = features @ weights + noise * random.gumbel(size=(lists, 5))
    errors = scores < scores.max(1, keepdims=True)
    return Choices(np.full(lists, 5), features.reshape(-1, len(weights)), errors.ravel().astype(float))


@given(st.integers(0, 10_000), st.lists(st.integers(1, 6), min_size=1, max_size=8))
def test_the_error_surface_is_exact(seed, sizes):
    random, sizes = np.random.default_rng(seed), np.array(sizes)
    # Few distinct slopes make parallel lines, as counts do.
    offsets, slopes = random.normal(size=sizes.sum()), random.integers(-2, 3, sizes.sum()).astype(float)
    choices = Choices(
        sizes, np.column_stack([offsets, slopes]), random.integers(0, 3, sizes.sum()).astype(float)
    )
    points, totals = error_surface(offsets, slopes, choices.errors, sizes)
    for place in random.uniform(-3.9, 3.9, 20):
        assert totals[np.searchsorted(points, place)] == error(choices, np.array([1, place]))


def test_tuning_finds_the_weights_behind_the_answers():
    hidden, start = np.array([1.0, -0.6, 0.3, 0.0]), np.full(4, 0.5)
    weights = minimize_errors(drawn(hidden), start)
    fresh = drawn(hidden, seed=1)
    assert error(fresh, start) > 300
    assert error(fresh, weights) < 30


def test_a_language_model_keeps_a_weight_of_zero_or_more():
    choices, start = drawn(np.array([1.0, -1.0])), np.full(2, 0.5)
    assert minimize_errors(choices, start)[1] < 0 <= minimize_errors(choices, start, [1])[1] < 0.5


def test_lists_that_offer_no_choice_leave_the_weights_alone():
    choices = Choices(np.ones(3, np.int64), np.ones((3, 2)), np.zeros(3))
    assert minimize_errors(choices, np.array([0.3, 0.4])).tolist() == [0.3, 0.4]


def test_calibration_restores_the_scale():
    hidden = np.array([2.0, -1.0])
    assert calibrated(drawn(hidden, 3000, noise=1.0), hidden / 2) == pytest.approx(hidden, rel=0.1)
