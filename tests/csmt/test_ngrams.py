from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm.models.csmt.context import STOP, Trigrams, best_path, fits
from dialect_norm.models.csmt.ngrams import BEGIN, FIRST_CHILD, SUFFIX, checked, estimate, step

SEQUENCES = st.lists(st.lists(st.integers(0, 4), max_size=8), min_size=1, max_size=12)


def model_of(sequences, order):
    return estimate([token for row in sequences for token in row], [*map(len, sequences)], order)


def read(model, tokens):
    total, state = 0.0, step(model, 0, BEGIN)[1]
    for token in tokens:
        score, state = step(model, state, int(token))
        total += score
    return total, state


@given(SEQUENCES, st.integers(1, 5), st.lists(st.integers(0, 6), max_size=5))
def test_probabilities_add_up_to_one_after_any_history(sequences, order, history):
    model = checked(model_of(sequences, order))
    state = read(model, history)[1]
    tokens = {token for row in sequences for token in row} | {99}
    assert sum(np.exp(step(model, state, token)[0]) for token in tokens) == pytest.approx(1, abs=1e-3)


def test_a_long_history_decides():
    model = model_of([[1, 2, 3], [4, 2, 5]] * 5, 3)
    assert read(model, [1, 2, 3])[0] > read(model, [1, 2, 5])[0] + 1


def test_a_token_that_follows_only_one_other_is_unlikely_elsewhere():
    model = model_of([[1, 2]] * 20 + [[3, 6], [4, 6], [5, 6]], 2)
    assert read(model, [9, 6])[0] > read(model, [9, 2])[0]


@pytest.mark.parametrize(("column", "value"), [(FIRST_CHILD, 999), (FIRST_CHILD, -1), (SUFFIX, 2)])
def test_a_model_that_points_astray_is_refused(column, value):
    model = model_of([[1, 2, 3]], 3)
    model[2, column] = value
    with pytest.raises(ValueError, match="outside"):
        checked(model)


@given(st.integers(0, 10_000), st.lists(st.integers(1, 3), min_size=1, max_size=5))
def test_the_best_path_is_the_best_of_all(seed, sizes):
    random = np.random.default_rng(seed)
    trigrams = Trigrams.fit([list(random.choice(list("abcd"), 4)) for _ in range(15)])
    model, sizes = trigrams.ngrams, np.array(sizes)
    tokens = trigrams.encode(random.choice(list("abcdz"), sizes.sum()))
    scores, lengths = random.normal(size=sizes.sum()), np.array([len(sizes)])

    def language(rows):
        return read(model, [*tokens[list(rows)], STOP])[0]

    ends = np.cumsum(sizes)
    best = max(
        scores[list(rows)].sum() + 0.7 * language(rows) for rows in product(*map(range, ends - sizes, ends))
    )
    path = best_path(model, 0.7, tokens, scores, sizes, lengths)
    assert scores[path].sum() + 0.7 * language(path) == pytest.approx(best)

    # Exchanging one form changes the whole utterance's score by just the difference of the two fits.
    local = fits(model, tokens, path, sizes, lengths)[:, :2].sum(1)
    for row, word in enumerate(np.repeat(np.arange(len(sizes)), sizes)):
        other = [*path[:word], row, *path[word + 1 :]]
        assert language(other) - language(path) == pytest.approx(local[row] - local[path[word]], abs=1e-3)
