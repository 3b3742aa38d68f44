from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialect_norm import DialectNormError
from dialect_norm.formats import ReadOptions, read_corpus
from dialect_norm.formats.parsing.coordinates import to_degrees, to_point

SPEECH = "speaker,dialect,standard\nA,mie,minä\nB,mää,minä\n"
NORTH = "speaker,lat,lon\nA,62.1,30.1\nB,61.9,25.2\nC,63.1,21.6\n"


def described(write, table, speech=SPEECH, name="speech.csv"):
    return read_corpus(write(name, speech), ReadOptions(speakers=Path(write("table.csv", table)))).utterances


@pytest.mark.parametrize(
    "table",
    [
        "speaker,latitude,longitude\nA,46°57′04″N,7°26′20″E",
        "speaker;Latitude (°N);Longitude (°E)\nA;46,951° N;7,439° E",
        "speaker;Breite;Länge\nA;N 46° 57.06';E 7° 26.34'",
        "speaker,lat_dd,long_dd\nA,46.951,7.439",
        'speaker,coordinates\nA,"46.951, 7.439"',
        "speaker,lat/lon\nA,46°57′04″N 7°26′20″E",
        "speaker,X,Y\nA,7.439,46.951",
        "speaker,x,y\nA,2'600'000,1'200'000",
    ],
)
def test_coordinates_are_read_as_people_copy_them(write, table):
    first = described(write, table)[0]
    assert (first.latitude, first.longitude) == pytest.approx((46.951, 7.439), abs=0.001)
    assert not first.facts


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (NORTH + "D,24.2,66.0", 'row 5: "24.2", "66.0" lies far .* swapped'),
        (NORTH + "D,62.5,", 'row 5: "62.5", "" is neither'),
        (NORTH + "D,25°E,62°N", "row 5: .* is neither"),
        (NORTH + "D,62°75′,25°", "row 5: .* is neither"),
        ("speaker,latitude,lomgitude\nA,62,30", "needs both .* lomgitude"),
    ],
)
def test_doubtful_coordinates_are_refused(write, table, message):
    with pytest.raises(DialectNormError, match=message):
        described(write, table)


@pytest.mark.parametrize("row", ["D,46.8,-92.1", "D,24.2 N,66.0 E", "D,NA,NA"])
def test_a_far_or_unknown_place_is_no_fault(write, row):
    assert described(write, NORTH + row)[0].latitude == 62.1


def test_a_table_of_places_serves_a_location_column_and_files_named_for_places(write):
    table = "Ort,lat,lon\nKitee,62.1,30.1\n"
    for name, speech in (
        ("a.csv", "speaker,village,dialect,standard\nA,KITEE,mie,minä"),
        ("kitee.csv", SPEECH),
    ):
        first = described(write, table, speech, name)[0]
        assert (first.speaker, first.location, first.latitude) == ("A", "Kitee", 62.1)


def test_facts_that_differ_in_letter_case_are_one(write):
    both = described(write, "speaker,location,sex\nA,Kitee,f\nB,kitee,F")
    assert [(u.location, u.facts) for u in both] == [("Kitee", {"sex": "f"})] * 2


@pytest.mark.parametrize(
    ("text", "point"),
    [("46,9 7,4", (46.9, 7.4)), ("46,9,7,4", (46.9, 7.4)), ("(34 S, 58 W)", (-34, -58)), ("46,9,7", None)],
)
def test_a_pair_is_cut_where_there_is_only_one_way(text, point):
    assert to_point(text) == point


@settings(derandomize=True, max_examples=50)
@given(st.integers(0, 179), st.integers(0, 59), st.integers(0, 59), st.sampled_from("EW"))
def test_minutes_and_seconds(degrees, minutes, seconds, side):
    expected = (degrees + minutes / 60 + seconds / 3600) * (1 if side == "E" else -1)
    assert to_degrees(f"{degrees}°{minutes}'{seconds}\"{side}", "longitude") == pytest.approx(
        expected, abs=1e-6
    )
