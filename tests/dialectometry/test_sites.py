from dataclasses import replace

import pytest

from dialect_norm import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.facts import fact_values
from dialect_norm.dialectometry import Survey
from dialect_norm.dialectometry.similarity.agreement import place_mates
from dialect_norm.dialectometry.variation.spatial import Neighbourhood


@pytest.mark.parametrize(
    ("by", "where", "count", "first"),
    [
        ("speaker", (), 32, "s00f"),
        ("Place", (), 16, "v00"),
        ("area, sex", (), 8, "NE, f"),
        ("speaker", "Sex = F", 16, "s00f"),
        ("speaker", ["sex!=f", "born>=1930"], 4, "s30m"),
        ("location", "area=NW,SE", 8, "v02"),
    ],
)
def test_grouping_and_filtering(country, by, where, count, first):
    names = Survey.of(country, by, where).names
    assert (len(names), names[0]) == (count, first)


def test_a_group_lies_at_its_middle_and_keeps_the_facts_that_all_share(country):
    site = Survey.of(country, "area").sites[0]
    assert (site.latitude, site.longitude, site.words, site.facts) == (62.25, 26.5, 960, {"area": "NE"})


@pytest.mark.parametrize(
    ("by", "where", "message"),
    [
        ("age", (), "The choices are: speaker, location, area, sex, born"),
        ("speaker", "sex", "write it as sex=f"),
        ("speaker", "sex=w", "The values are: f, m"),
        ("speaker", "sex<3", '"f" is not a number'),
        ("speaker", ["sex=f", "sex=m"], "no speaker has sex=f and sex=m"),
    ],
)
def test_bad_selections(country, by, where, message):
    with pytest.raises(DialectNormError, match=message):
        Survey.of(country, by, where)


def test_one_code_at_two_places_is_two_speakers_and_a_nameless_file_is_one():
    voices = [("A", "1.eaf", "Oulu"), ("A", "2.eaf", "Turku"), ("B", "1.eaf", "Oulu"), ("B", "3.eaf", "Oulu")]
    voices += [(None, "x/anna.txt", None), (None, "1.eaf", None)]
    corpus = Corpus(
        [Utterance(["no"], speaker=who, file=file, location=place) for who, file, place in voices]
    )
    assert Survey.of(corpus).names == ["A (Oulu)", "A (Turku)", "anna", "B"]


def test_too_many_sites_are_refused():
    with pytest.raises(DialectNormError, match="10,001 rows"):
        Survey.of(Corpus([Utterance(["no"], speaker=str(n)) for n in range(10_001)]))


def test_numbers_in_names_sort_as_numbers():
    corpus = Corpus([Utterance(["a"], speaker=name) for name in ("S10", "s3", "S1", "S2")])
    assert Survey.of(corpus).names == ["S1", "S2", "s3", "S10"]


def placed(*rows):
    speech = (
        Utterance(["sua"], ["suo"], speaker=f"s{n}", location=name, latitude=north, longitude=east)
        for n, (name, north, east) in enumerate(rows)
    )
    return Corpus(list(speech))


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ([("Nes", 60.5, 9.0), ("Nes", 65.7, 12.0)], ["Nes (60.50N 9.00E)", "Nes (65.70N 12.00E)"]),
        # Two farms of a parish are one place, unless another place lies between them.
        ([("Nes", 60.0, 9.0), ("Nes", 60.3, 9.0), ("Ås", 60.4, 9.0), ("Nes", None, None)], ["Nes", "Ås"]),
        (
            [("Nes", -60.0, -9.0), ("Nes", -60.3, -9.0), ("Ås", -60.1, -9.0)],
            ["Nes (60.00S 9.00W)", "Nes (60.30S 9.00W)", "Ås"],
        ),
    ],
)
def test_places_with_one_name(rows, names):
    assert Survey.of(placed(*rows), "location").names == names


def test_namesakes_are_apart_in_every_analysis():
    corpus = placed(("Nes", 60.5, 9.0), ("Nes", 65.7, 12.0), ("Ås", 59.7, 10.8), ("Vik", 61.0, 6.6))
    speakers = Survey.of(corpus)
    assert len(Neighbourhood.of(speakers.sites, "").kilometres) == 4
    assert place_mates([1, 1, 2, 2], speakers.sites) is None
    assert len(set(fact_values(corpus.utterances, "place", "")[1])) == 4  # as search, align and lexicon ask
    assert Survey.of(corpus, where="location=nes").names == ["s0", "s1"]
    assert Survey.of(corpus, where="location=Nes (65.70N 12.00E)").names == ["s1"]
    assert Survey.of(Corpus([replace(u, speaker="A") for u in corpus])).names[1] == "A (Nes (65.70N 12.00E))"
