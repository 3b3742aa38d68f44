import pytest

from dialect_norm import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry import Survey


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
