from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm.alignment.phrases import END, START
from dialect_norm.models.csmt.ngrams import BEGIN, code_points, step, walk
from dialect_norm.models.csmt.speller import DECODED, UNTUNED
from dialect_norm.models.ranking.lexicon import TrainingLexicon
from dialect_norm.training.settings.csmt import CsmtSettings
from dialect_norm.training.statistical.tables import count_speller, vocabulary_model


def speller_of(pairs, text=None):
    lexicon = TrainingLexicon(text=text or {}).extended(pairs)
    return count_speller(lexicon, vocabulary_model(lexicon), CsmtSettings())


def best(speller, word):
    (forms,) = speller.propose([word], np.zeros((1, 1)))
    return max(forms, key=forms.get)


@pytest.fixture(scope="module")
def speller(toy_corpus):
    return speller_of(toy_corpus.pairs(), {"luomi": 3, "tieto": 1})


def test_rules_carry_over_to_new_words(speller):
    assert [best(speller, word) for word in ("luamis", "viäni", "suami")] == ["luomissa", "vieni", "suomi"]


def test_insertions_deletions_and_splits_at_the_edges():
    stems = ["mak", "lob", "kal", "bom", "lam", "kob"]
    speller = speller_of([(f"{stem}xs", f"ge{stem} es") for stem in stems])
    assert best(speller, "balxs") == "gebal es"


@given(st.text("aioskltä", max_size=6), st.sampled_from("ζ語🙂\ud800"), st.text("aioskltä", max_size=6))
def test_an_unknown_character_is_in_every_form(speller, before, unknown, after):
    (forms,) = speller.propose([before + unknown + after], np.zeros((1, 1)))
    assert all(form.count(unknown) == 1 for form in forms)
    assert sum(forms.values()) == pytest.approx(1)


@given(st.lists(st.text("aiosuklät", min_size=1, max_size=9), min_size=1, max_size=4))
def test_a_list_has_the_features_of_its_forms_whatever_the_batch(speller, words):
    sizes, forms, features = speller.n_best(words)
    assert forms == [form for word in words for form in speller.n_best([word]).forms]
    assert sizes.sum() == len(forms)
    for form, row in zip(forms[::5], features[::5], strict=True):
        letters, named = code_points(START + form + END).copy(), dict(zip(UNTUNED, row, strict=True))
        assert named["letters"] == len(letters)
        for name, model in zip(("forms", "vocabulary"), speller.models[1:], strict=True):
            score = walk(model, step(model, 0, BEGIN)[1], letters, 0, len(letters))[0]
            assert named[name] == pytest.approx(score, abs=1e-3)


@pytest.mark.parametrize("word", ["kuaris", "siänis", "mäsuas", "oollaan"])
def test_the_beam_finds_what_a_far_wider_one_does(speller, word):
    narrow, wide = (replace(speller, beam=beam).n_best([word]).features[:, :DECODED] for beam in (8, 500))
    weights = speller.weights[:DECODED]
    assert (narrow @ weights).max() == pytest.approx((wide @ weights).max(), abs=1e-3)
