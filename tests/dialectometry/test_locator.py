import json

import pytest

from dialect_norm import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry import Locator, Survey, letter_variants, load_summary, save_summary


@pytest.fixture(scope="module")
def places(country):
    once = Utterance(
        ["virtanen"], ["virtanen"], speaker="s00f", location="v00", dialect_area="SW", file="/home/x"
    )
    return Survey.of(Corpus([*country, once]), "location")


@pytest.mark.parametrize(
    ("text", "area"), [("Sare, sua ja nuari!", "NW"), ("sae suo", "SE"), ("saret suat", "NW")]
)
def test_a_text_is_placed_even_by_unseen_words(places, text, area):
    found = Locator(places)(text)
    assert found.area == area and found.scores == sorted(found.scores, reverse=True)


def test_a_summary_gives_the_same_answers_and_holds_only_repeated_words(places, tmp_path):
    path = tmp_path / "summary.json"
    save_summary(places, path)
    assert Locator.load(path)("sare sua").table() == Locator(places)("sare sua").table()
    assert letter_variants(load_summary(path), "d").table() == letter_variants(places, "d").table()
    assert "virtanen" not in path.read_text("utf-8") and "/home" not in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "format 2 is newer"),
        ({"format": "other"}, "its format is other"),
        ({"pairs": [["a", "a", [99], [1]]]}, "damaged"),
        ({"pairs": [["a", "a", [0], [-1]]]}, "damaged"),
        ({"sites": [[]]}, "damaged"),
    ],
)
def test_bad_summaries(places, tmp_path, change, message):
    path = tmp_path / "summary.json"
    save_summary(places, path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(DialectNormError, match=message):
        load_summary(path)


def test_foreign_and_empty_texts(places):
    locator = Locator(places)
    assert "another language" in str(locator("the salad is tall"))
    for text, message in (("... 12", "has no words"), ("привет", "nothing in common")):
        with pytest.raises(DialectNormError, match=message):
            locator(text)


def test_new_words_of_the_same_language_raise_no_doubt(places):
    found = Locator(places)("nuoma juori vedin piden")
    assert found.known == 0 and "another language" not in str(found)
