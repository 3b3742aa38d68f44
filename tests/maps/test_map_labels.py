"""Names, sizes and signs: what a reader needs in order to read a map."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from dialect_norm.maps import (
    Categories,
    Colours,
    Map,
    Place,
    Shares,
    Values,
    category_colours,
    to_svg,
    to_table,
)
from dialect_norm.maps.drawing import draw
from dialect_norm.maps.notation import explain_signs
from dialect_norm.maps.shapes import Name, text_width
from dialect_norm.maps.sheet import NAME_SIZE, place_names


def texts(map):
    return etree.fromstring(to_svg(map)).findall(".//{*}text")


def crowd(size):
    points = np.random.default_rng(0).random((size, 2)) + np.array([47, 8])
    return [Place(f"place {n}", *point) for n, point in enumerate(points)]


def test_listed_places_are_named_however_crowded_the_map_is():
    places = crowd(300)
    listed = [place.name for place in places[::60]]
    written = {text.text for text in texts(Map(Values(places, range(300)), listed=listed))}
    assert {name for name in written if name.startswith("place")} == set(listed)


def test_of_a_long_list_those_are_named_that_have_room():
    places = crowd(100)
    map = Map(Values(places, range(100))).naming([place.name for place in places])
    assert 10 < len({text.text for text in texts(map) if text.text.startswith("place")}) < 100


def test_speakers_of_one_location_get_its_name_once():
    places = [Place(name, 47, 8, label="Aarau") for name in ("A1", "A2")]
    names = [text.text for text in texts(Map(Values(places, [0, 1]))) if not text.get("aria-hidden")]
    assert names.count("Aarau") == 1 and "A1" not in names


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 200)), min_size=1, max_size=25))
def test_a_name_hides_no_marker_and_stays_in_the_frame(points):
    names = [Name(f"name {n}", x, y) for n, (x, y) in enumerate(points)]
    for group in place_names(names, np.array(points), 4, (200, 200)).values():
        (text,) = group.shapes
        width = text_width(text.text, NAME_SIZE)
        left = group.x + text.x - width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
        assert left >= -1e-6 and left + width <= 200 + 1e-6
        assert not any(left < x < left + width and -NAME_SIZE < y - group.y - text.y < 0 for x, y in points)


def test_no_text_of_a_file_is_under_eleven_pixels(shares):
    assert min(float(text.get("font-size")) for text in texts(Map(shares, "title", "caption"))) >= 11


def test_a_pie_is_smaller_where_it_stands_on_less(places):
    scene = draw(Map(Shares(places, ["a"], [[1]] * 4, [400, 250, 60, 2], unit="occurrences")))
    radii = [group.shapes[0].radius for group in scene.markers]
    assert radii[0] == radii[1] > radii[2] > radii[3]
    sizes = scene.margins.legend[-1]
    assert sizes.heading == "Occurrences" and scene.markers[3].tooltip.endswith("Occurrences: 2")
    assert [(entry.symbol[0].radius, entry.text) for entry in sizes.entries] == [
        *zip(radii[1:], ["250 to 400", "60", "2"], strict=True)
    ]


def test_colours_tell_the_values_that_they_stand_for(places):
    map = Map(Colours(places[:1], [[0, 0.5, 1]], channels=["PC1", "PC2", "PC3"], values=[[-2.5, 0, 1234]]))
    assert draw(map).markers[0].tooltip == "Bern\nPC1: −2.5\nPC2: 0\nPC3: 1,234"
    names, (row,) = to_table(map)
    assert row[names.index("dimension_1")] == -2.5 and row[names.index("red")] == 0


def test_thirty_categories_have_thirty_colours():
    places, names = crowd(30), [f"area {n}" for n in range(30)]
    fills = [group.shapes[0].fill for group in draw(Map(Categories(places, names))).markers if group.place]
    assert fills == list(category_colours(names).values()) and len(set(fills)) == 30


@pytest.mark.parametrize(
    ("forms", "context", "explained"),
    [
        (["r", "Bern", "EUR"], "", []),
        (["r", "∅"], "", ["∅"]),
        (["skoLe"], "", ["(L)"]),
        (["RR"], "V_#", ["(R)", "#", "V is"]),
    ],
)
def test_only_the_signs_that_appear_are_explained(forms, context, explained):
    text = explain_signs(forms, [context])
    assert [sign for sign in ("∅", "(L)", "(R)", "#", "V is", "C is") if sign in text] == explained
    assert bool(text) == bool(explained)
