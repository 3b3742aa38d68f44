import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness

from dialect_norm import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo.counting import bundled_summary
from dialect_norm.dialectometry import Site, Survey, Vectors, profiles, project
from dialect_norm.dialectometry.similarity.projection import METHODS


def vectors(values):
    return Vectors("points", "speaker", [Site(str(n)) for n in range(len(values))], np.array(values, float))


@pytest.mark.parametrize("method", METHODS)
def test_small_real_samples_never_collapse(method):
    whole, chance = profiles(bundled_summary("slv")), np.random.default_rng(0)
    for size in (5, 6, 8, 10, 12, 16, 24, 35):
        sample = vectors(whole.values[chance.permutation(35)[:size]])
        found = project(sample, method)
        widths = found.points.std(axis=0)
        assert widths[0] > 0.01 and widths[1] > widths[0] / 100 and found.fit > 0.5
    assert trustworthiness(sample.distances, found.points, metric="precomputed") > 0.9


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("values", "message"),
    [
        (1 + 1e-9 * np.random.default_rng(0).random((9, 4)), "all have the same points"),
        (np.eye(9), "equally far apart"),
        (np.full((9, 2), np.nan), "not all finite"),
        (np.eye(2), "3 or more rows, not 2"),
    ],
)
def test_what_has_no_shape_is_refused(method, values, message):
    with pytest.raises(DialectNormError, match=message):
        project(vectors(values), method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1e-9, 1])
def test_a_dimension_of_noise_gets_no_colour(method, scale):
    line = np.arange(12)[:, None] * [1, 0, 0] + 1e-4 * np.random.default_rng(0).random((12, 3))
    found = project(vectors(scale * line), method)
    assert np.ptp(found.rgb[:, 0]) == 1 and np.ptp(found.rgb[:, 2]) < 0.05 and found.fit > 0.9


def test_speakers_who_say_the_same_do_not_differ_by_rounding():
    speech = [Utterance(["sua", "suo", "suo"], ["suo"] * 3, speaker=str(n)) for n in range(7)]
    with pytest.raises(DialectNormError, match="all have the same correspondences"):
        project(profiles(Survey.of(Corpus(speech))))


@pytest.mark.parametrize("shape", [(6, 30), (30, 6)])
def test_principal_components_are_scikit_learns(shape):
    values, pca = np.random.default_rng(0).normal(size=shape), PCA(3)
    found = project(vectors(values))
    assert found.points == pytest.approx(pca.fit_transform(values))
    assert found.explained == pytest.approx(pca.explained_variance_ratio_)
