import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_norm import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry import Survey, compare_with_atlas, discover, letter_variants, word_variants
from dialect_norm.maps import Place, Shares


def said(*texts):
    """A speaker for each text, whose words are written `dialect>standard`, with _ for a space."""
    pairs = ([word.replace("_", " ").split(">") for word in text.split()] for text in texts)
    layers = (map(list, zip(*words, strict=True)) for words in pairs)
    return Survey.of(Corpus([Utterance(*two, speaker=f"s{n}") for n, two in enumerate(layers)]))


def totals(variants):
    return dict(zip(variants.variants, variants.counts.sum(axis=0).tolist(), strict=True))


def test_letters_inserted_beside_a_span_are_not_its_variant():
    assert totals(letter_variants(said("hoket>hockt hoke>hocke brugg>bruck"), "ck")) == {"k": 2, "gg": 1}


def test_a_letter_inserted_inside_a_span_is():
    assert totals(letter_variants(said("kolome>kolme kolme>kolme"), "lm")) == {"lm": 1, "lom": 1}


@pytest.mark.parametrize(
    ("letters", "context", "count"),
    [
        ("ll", "", 3),
        ("ll", "V_V", 1),
        ("ll", "_#", 1),
        ("ll", "_C", 1),
        ("LL", "e_t", 1),
        ("l", "", 2),
        ("l", "#_", 1),
    ],
)
def test_contexts(letters, context, count):
    survey = said("alle>alle fall>fall stellt>stellt lang>lang wald>wald")
    assert letter_variants(survey, letters, context).counts.sum() == count


def test_marks_and_inner_capitals_stay_but_first_capitals_go():
    assert totals(letter_variants(said("Taːlo>Talo taːlo>talo"), "a")) == {"aː": 2}
    assert totals(letter_variants(said("fLere>flere Lang>lang"), "l")) == {"L": 1, "l": 1}


def test_no_data_is_not_zero():
    found = letter_variants(said("sare>sade sare>sade", "sae>sade", "talo>talo"), "d")
    assert found.table().only("speaker", "variant", "count", "probability").rows == [
        ["s0", "r", 2, 1],
        ["s0", "∅", 0, 0],
        ["s1", "∅", 1, 1],
        ["s1", "r", 0, 0],
    ]
    assert np.isnan(found.probability("s2", "r"))
    assert found.table("0").only("speaker", "examples").rows == [["s0", ""], ["s1", "sade → sae"]]


def test_the_interval_is_wilsons():
    row = letter_variants(said("sare>sade " * 8 + "sale>sade " * 2), "d").table().records()[0]
    assert (row["low"], row["high"]) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_phrases_span_tokens_and_merged_tokens_are_one_word():
    survey = said("nüme>nicht_mehr nid>nicht mee>mehr nid>nicht nie>nimmer uf>aufs s>")
    assert totals(word_variants(survey, "Nicht  mehr")) == {"nüme": 1, "nid mee": 1}
    assert totals(word_variants(survey, ["nicht mehr", "nimmer"])) == {"nüme": 1, "nid mee": 1, "nie": 1}
    assert totals(word_variants(survey, "aufs")) == {"uf s": 1}


@given(st.lists(st.tuples(*[st.text("abe(.", min_size=1, max_size=6)] * 2), min_size=1, max_size=8))
def test_every_occurrence_is_counted_once(pairs):
    pairs.append(("ab", "ab"))
    found = letter_variants(said(" ".join(map(">".join, pairs))), "ab")
    assert found.counts.sum() == sum(form.count("ab") for _, form in pairs)
    low, high = found.intervals()
    assert (low <= found.probabilities + 1e-9).all() and (found.probabilities <= high + 1e-9).all()


@pytest.mark.parametrize(
    ("letters", "context", "message"),
    [
        ("x", "", 'no standard word has "x"'),
        ("", "", "no standard word"),
        ("d", "VV", "write _ for the letters"),
    ],
)
def test_bad_variables(survey, letters, context, message):
    with pytest.raises(DialectNormError, match=message):
        letter_variants(survey, letters, context)


def test_discovery_puts_what_patterns_in_space_first(survey):
    found = discover(survey)
    assert {feature[:3] for feature in found.features[:3]} == {
        ("uo", "", "ua"),
        ("d", "", "r"),
        ("d", "", "∅"),
    }
    assert all(feature.score < found.features[2].score / 3 for feature in found.features[3:])
    for feature in found.features:
        assert totals(found.variants(feature))[feature.variant] == feature.count


def test_discovery_of_words(survey):
    assert all("d" in word or "uo" in word for word, *_ in discover(survey, 10, whole_words=True).features)


def test_a_few_chance_occurrences_make_no_pattern(survey):
    from dialect_norm.dialectometry.variation.spatial import Neighbourhood

    around, south = Neighbourhood.of(survey.sites, ""), (np.arange(16) < 8)[:, None]
    # Both have a share of 1 in the south and 0 in the north, from one occurrence a place or from a hundred.
    chances = np.array([1, 100]) * np.ones((16, 1))
    moran, between = around.rate_pattern(south * chances, chances)
    assert moran.min() > 0.3 and between == pytest.approx([0, 0.99], abs=0.001)


@pytest.mark.parametrize(("north", "south", "agreement"), [("saare", "sae", 1), ("sae", "saare", 0)])
def test_agreement_with_an_atlas(survey, north, south, agreement):
    places = [Place(site.name, site.latitude + 0.01, site.longitude) for site in survey.sites[::2]]
    atlas = Shares(places, [north, south], [[place.latitude > 62, place.latitude < 62] for place in places])
    compared = compare_with_atlas(word_variants(survey, "sade"), atlas)
    assert compared.matches == {"sare": "saare", "sae": "sae"}
    assert (compared.agreement, compared.occurrence_agreement) == (agreement, agreement)
    assert (compared.p_value < 0.01) == bool(agreement)
    swapped = compare_with_atlas(compared.variants, atlas, {"sare": "sae", "sae": "saare"})
    assert swapped.agreement == 1 - agreement
