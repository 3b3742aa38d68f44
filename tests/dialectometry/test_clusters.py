import random
from dataclasses import replace

import morfessor
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import NMF
from sklearn.metrics import silhouette_score

from dialect_norm import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo.counting import bundled_summary
from dialect_norm.dialectometry import Site, Survey, Vectors, cluster, fit_topics, profiles, sweep_topics
from dialect_norm.dialectometry.counts.items import ITEMS, count_items
from dialect_norm.dialectometry.counts.morphs import Morphs
from dialect_norm.dialectometry.similarity.lda import fit_lda
from dialect_norm.dialectometry.similarity.nmf import Factorizer


def points(values):
    return Vectors("points", "speaker", [Site(str(n)) for n in range(len(values))], np.array(values, float))


@pytest.fixture(scope="module")
def by_place(country):
    """With the words in ie left out, which hide the areas."""
    kept = []
    for utterance in country:
        pairs = [pair for pair in utterance.pairs() if "ie" not in pair[1]]
        kept.append(
            replace(utterance, dialect=[word for word, _ in pairs], standard=[form for _, form in pairs])
        )
    return Survey.of(Corpus(kept), "location")


@pytest.mark.parametrize("on", ["correspondences", "words"])
def test_the_areas_are_found_and_are_stable(by_place, on):
    found = cluster(profiles(by_place, on))
    assert (found.k, found.agreement().v_measure) == (4, pytest.approx(1))
    assert found.stability.min() > 0.9


def test_features_define_the_clusters(by_place):
    described = profiles(by_place)
    found = cluster(described, 4, rounds=0)
    label = found.labels[by_place.names.index("v30")]
    own = {row[1]: row[2:4] for row in found.features(described, 30).rows if row[0] == label}
    assert own["-d- → r"] == [1, pytest.approx(1 / 3, abs=0.05)] and "-uo- → ua" in own
    assert "-d- → ∅" not in own


def test_clusters_depend_on_neither_places_nor_the_order_of_the_speech(country, survey):
    bare = [replace(u, location=None, dialect_area=None, latitude=None, longitude=None) for u in country]
    random.Random(1).shuffle(bare)
    first, second = (cluster(profiles(one), 5) for one in (survey, Survey.of(Corpus(bare))))
    assert first.labels == second.labels and first.stability.tolist() == second.stability.tolist()
    assert second.agreement() is None


def test_speakers_of_few_words_join_their_dialect_and_not_each_other():
    whole, chance = bundled_summary("fin"), np.random.default_rng(0)
    counts, cut = whole.counts.copy(), range(0, 99, 10)
    for row in cut:
        own = counts.data[counts.indptr[row] : counts.indptr[row + 1]]
        own[:] = chance.multivariate_hypergeometric(own, 150)
    labels = cluster(profiles(replace(whole, counts=counts)), 8, rounds=0).labels
    fellows = [
        [n for n, site in enumerate(whole.sites) if site.location == whole.sites[row].location] for row in cut
    ]
    assert sum(len({labels[n] for n in place}) == 1 for place in fellows) >= 8


def test_a_cluster_of_one_has_no_stability():
    found = cluster(points([[0], [1], [2], [50], [51], [52], [999]]), 3)
    cells = [row[2] for row in found.table().rows]
    assert cells[-1] is None and min(cells[:-1]) > 0.9
    assert np.isnan(found.stability).tolist() == [label == found.labels[-1] for label in (1, 2, 3)]


def test_noise_is_not_stable():
    assert cluster(points(np.random.default_rng(0).normal(size=(60, 20))), 4).stability.max() < 0.6


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=12), st.data())
def test_there_are_exactly_k_clusters_even_with_ties(values, data):
    assume(len(set(values)) > 1)
    k, vectors = data.draw(st.integers(2, len(values))), points(values)
    assert set(cluster(vectors, k, rounds=2).labels) == set(range(1, k + 1))
    assert vectors.distances == pytest.approx(squareform(pdist(values)), abs=1e-6)


@pytest.mark.parametrize(
    "values", [[0, 1, 2, 50, 51, 52], [0, 1, 20, 21, 50, 51], [0, 1, 9], [0, 0, 5, 5, 9]]
)
def test_the_number_with_the_best_silhouette_is_taken(values):
    vectors = points([[value] for value in values])
    scores = {
        k: silhouette_score(vectors.values, cluster(vectors, k, 0).labels) for k in range(2, len(values))
    }
    found = cluster(vectors, rounds=0)
    assert found.silhouettes == pytest.approx(scores) and found.k == max(scores, key=scores.get)
    assert (f"Of 2 to {len(values) - 1} clusters, {found.k} have" in found.choice()) == (len(values) > 3)
    assert not cluster(vectors, 2, rounds=0).choice()


def test_too_few_speakers():
    with pytest.raises(DialectNormError, match="3 clusters take 3 or more"):
        cluster(points([[0], [1]]), 3)


def test_speakers_with_no_layer_are_named_and_left_out(country, caplog):
    mixed = Corpus([replace(u, standard=None) if u.speaker == "s00f" else u for u in country])
    assert len(profiles(Survey.of(mixed)).sites) == 31
    assert "no standard layer: s00f" in caplog.text


@pytest.mark.parametrize("method", ["nmf", "lda"])
@pytest.mark.parametrize("items", ITEMS)
def test_topics_tell_the_areas_apart(by_place, method, items):
    first, second = (fit_topics(by_place, 4, method, items) for _ in range(2))
    assert first.weights.tolist() == second.weights.tolist()
    assert first.weights.sum(axis=1) == pytest.approx(1) and first.components.sum(axis=1) == pytest.approx(1)
    assert cluster(first.vectors(), 4, rounds=0).agreement().v_measure == pytest.approx(1)


def test_morfessor_pieces_make_up_the_words_and_leave_the_global_generator_alone(survey):
    state = random.getstate()
    letters = [
        counts @ [len(item.strip("_")) for item in items]
        for items, counts in (count_items(survey, "morfessor"), survey.words)
    ]
    assert letters[0].tolist() == letters[1].tolist() and random.getstate() == state


def test_morphs_are_those_of_the_morfessor_package():
    stems, endings = (
        ["talo", "kissa", "koira", "järvi", "puu", "metsä"],
        ["", "ssa", "lla", "sta", "mme", "kin"],
    )
    words = [stem + ending for stem in stems for ending in endings]
    model = morfessor.BaselineModel()
    model.load_data([(1, word) for word in words])
    model.train_batch()
    morphs = Morphs.fit(words)
    assert set(morphs.costs) == set(dict(model.get_constructions())) == {*stems, *endings[1:]}
    assert morphs.segment("puussakin") == ["puu", "ssa", "kin"] and morphs.segment("xtalo") == ["x", "talo"]


@given(st.lists(st.text("ab語", min_size=1, max_size=50), min_size=1, max_size=6))
def test_any_words_are_made_of_their_morphs(words):
    morphs = Morphs.fit(words)
    assert ["".join(morphs.segment(word)) for word in words] == words and min(morphs.costs.values()) > 0


def test_lda_recovers_planted_topics():
    chance = np.random.default_rng(0)
    topics, shares = chance.dirichlet([0.05] * 100, 3), chance.dirichlet([0.3] * 3, 60)
    counts = np.array([chance.multinomial(2000, row) for row in shares @ topics], np.float32)
    _, found = fit_lda(counts, chance.random((60, 3)))
    found /= found.sum(axis=1, keepdims=True)
    assert np.abs(found[:, None] - topics).sum(axis=2).min(axis=0).max() < 0.1


def test_nmf_is_as_good_as_scikit_learns():
    chance = np.random.default_rng(0)
    table = chance.gamma(0.3, size=(60, 5)) @ chance.gamma(0.3, size=(5, 200)) + chance.random((60, 200))
    for k in (2, 5):
        weights, components = Factorizer(table, 5)(k)
        theirs = NMF(k, init="nndsvda", max_iter=2000, random_state=0).fit(table).reconstruction_err_
        assert min(weights.min(), components.min()) >= 0
        assert np.linalg.norm(table - weights @ components) < 1.001 * theirs


def test_there_are_no_more_topics_than_the_sites_have(caplog):
    speech = [Utterance(["kala", "vene", "talo", ["suo", "sua"][n % 2]], speaker=str(n)) for n in range(8)]
    found = fit_topics(Survey.of(Corpus(speech)), 4)
    assert sorted(found.top_items(1)) == [["sua"], ["suo"]] and "2 different topics, not 4" in caplog.text
    with pytest.raises(DialectNormError, match="there are no topics"):
        fit_topics(Survey.of(Corpus(speech[::2])))


def test_the_sweep_has_a_row_for_each_setting(by_place):
    records = sweep_topics(by_place, [3, 4], items=["words", "3-grams"]).records()
    assert len({(r["method"], r["items"], r["components"]) for r in records}) == len(records) == 8
    assert records[1]["v_measure"] == pytest.approx(fit_topics(by_place, 4).agreement().v_measure, abs=1e-5)
    assert min(record["moran"] for record in records) > 0.1
