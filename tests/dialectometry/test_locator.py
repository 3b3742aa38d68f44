import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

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


def test_a_summary_gives_the_same_answers_and_keeps_what_is_said_once(places, tmp_path):
    path = tmp_path / "summary.json"
    save_summary(places, path)
    assert Locator.load(path)("sare sua").table() == Locator(places)("sare sua").table()
    assert letter_variants(load_summary(path), "d").table() == letter_variants(places, "d").table()
    assert letter_variants(load_summary(path), "rt").totals.sum() == 1
    assert "/home" not in path.read_text("utf-8")


@given(st.lists(st.tuples(*[st.text("abe\u0301 ", max_size=12)] * 2, st.integers(1, 99)), max_size=6))
def test_a_summary_gives_back_its_counts_and_links(tmp_path_factory, said):
    path = tmp_path_factory.mktemp("summary") / "summary.json"
    rows = [*said, ("aaaaaaaaaaaa", "a", 1)]
    speech = [Utterance([a] * n, [b] * n, speaker=str(n % 3)) for a, b, n in rows]
    survey = Survey.of(Corpus(speech), everyone=True)
    save_summary(survey, path, aligned=True)
    loaded = load_summary(path)
    assert loaded.pairs == survey.pairs and not (loaded.counts != survey.counts).nnz
    for side in ("pair", "first", "last"):
        assert getattr(loaded.links, side).tolist() == getattr(survey.aligned, side).tolist()


def test_a_summary_of_the_first_format_says_what_it_lacks(caplog):
    survey = load_summary(Path(__file__).parents[1] / "compatibility/0.1.0/summary.json")
    assert "lacks what was said once" in caplog.text and survey.left_out[0].reason == "a summary of format 1"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "format 3 is newer"),
        ({"format": "other"}, "its format is other"),
        ({"pairs": ["a", "a"], "cells": [{"small": n, "others": []} for n in "1y1"]}, "damaged"),
        ({"pairs": ["a", "a"], "cells": [{"small": n, "others": []} for n in "100"]}, "damaged"),
        ({"pairs": ["a", "a"], "cells": [{"small": n, "others": []} for n in "901"]}, "damaged"),
        ({"links": {"small": "111", "others": []}}, "damaged"),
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
