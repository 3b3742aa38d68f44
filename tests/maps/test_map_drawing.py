import io
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from PIL import Image

from dialect_norm import DialectNormError
from dialect_norm.maps import (
    MAP_EXTENSIONS,
    Categories,
    Colours,
    Map,
    Place,
    Shares,
    Surface,
    Values,
    category_colours,
    coordinates,
    distances,
    read_atlas,
    read_outlines,
    to_fragment,
    to_geojson,
    to_html,
    to_iframe,
    to_png,
    to_svg,
    to_table,
    write_map,
)
from dialect_norm.maps.colours import LAND, PALETTE, SEA
from dialect_norm.maps.drawing import draw
from dialect_norm.maps.frame import Frame
from dialect_norm.maps.outlines import natural_earth
from dialect_norm.maps.sheet import map_sheet


def markers(map):
    return {group.tooltip.split("\n")[0]: group for group in draw(map).markers if group.tooltip}


def legend(map):
    return [entry.text for block in draw(map).margins.legend for entry in block.entries]


def colour_at(map, point):
    sheet = map_sheet(draw(map))
    points = coordinates(place for layer in map.layers for place in layer.places)
    x, y = Frame.around(points, map.outlines or natural_earth()).pixels(np.array([point]))[0] + (
        sheet.left,
        sheet.top,
    )
    return "#" + bytes(Image.open(io.BytesIO(to_png(map, dpi=96))).getpixel((x, y))[:3]).hex()


@pytest.mark.parametrize("extension", [name for name in MAP_EXTENSIONS if name != ".xlsx"])
def test_every_form_has_the_same_bytes_on_every_run(shares, tmp_path, extension):
    paths = [tmp_path / f"{name}{extension}" for name in "ab"]
    for path in paths:
        write_map(Map(shares, "immer", under=Surface.of(shares)), path)
    assert paths[0].read_bytes() == paths[1].read_bytes() != b""
    with pytest.raises(DialectNormError, match="already exists"):
        write_map(Map(shares), paths[0])


def test_an_unknown_extension_is_refused(shares, tmp_path):
    with pytest.raises(DialectNormError, match=r"ends in one of \.html"):
        write_map(Map(shares), tmp_path / "map.jpg")


def test_no_data_is_not_zero(places):
    map = Map(Values(places, [0, None, 1, 0.5], "p", (0, 1)))
    drawn = markers(map)
    assert drawn["Bern"].tooltip == "Bern\np: 0"
    assert drawn["Zürich"].tooltip == "Zürich\nno data\na note"
    assert drawn["Bern"].shapes[0].fill != drawn["Zürich"].shapes[0].fill
    assert "no data" in legend(map)
    assert [row[3] for row in to_table(map)[1]] == [0, None, 1, 0.5]


def test_pies_show_the_shares(shares):
    wedges = markers(Map(shares))["Bern"].shapes[:2]
    assert [wedge.fill for wedge in wedges] == list(PALETTE[:2])
    assert np.allclose([wedge.turn for wedge in wedges], [(0, 0.8), (0.8, 1)])
    assert legend(Map(shares))[:4] == ["gäng", "immer", "∅ (nothing)", "no data"]


def test_rare_variants_are_drawn_together_and_exported_apart(places):
    map = Map(Shares(places, [f"v{n}" for n in range(14)], np.tile(np.arange(14, 0, -1), (4, 1))))
    assert legend(map) == [*(f"v{n}" for n in range(10)), "other"]
    assert len(to_table(map)[1]) == 4 * 14


def test_a_name_has_one_colour_in_both_layers_and_in_other_plots(places, shares):
    atlas = Categories([Place("Thun", 46.76, 7.63)], ["immer"])
    drawn = markers(Map(shares, under=atlas))
    assert drawn["Thun"].shapes[0].fill == drawn["Zürich"].shapes[0].fill
    clusters = Categories(places, [10, 2, 2, 1])
    assert markers(Map(clusters))["Bern"].shapes[0].fill == category_colours([1, 2, 10])["10"] == PALETTE[2]


@given(
    st.lists(
        st.tuples(st.sampled_from([60, 60.01, 61, 64]), st.sampled_from([24, 25, 28])),
        min_size=1,
        max_size=30,
    )
)
def test_markers_never_overlap(points):
    layer = Colours([Place(str(n), *point) for n, point in enumerate(points)], np.zeros((len(points), 3)))
    drawn = list(markers(Map(layer, names=False)).values())
    centres = np.array([(group.x, group.y) for group in drawn])
    gaps = np.hypot(*(centres[:, None] - centres).T) + 1000 * np.eye(len(drawn))
    assert len(drawn) == len(points)
    assert gaps.min() >= 2 * drawn[0].shapes[0].radius


@pytest.mark.parametrize("centre", [(70, 25), (46.8, 8.2), (-17, 179.9), (-34, -64)])
def test_distances_on_the_page_are_true_in_every_direction(centre):
    points = (np.array([(0, 0), (1, 0), (0, 2), (-1, -1)]) + centre + 180) % 360 - 180
    frame = Frame.around(points, natural_earth())
    pixels = frame.pixels(points)
    assert np.allclose(np.hypot(*(pixels[:, None] - pixels).T) / frame.scale, distances(points), rtol=0.01)
    assert np.allclose(frame.points(pixels), points)
    assert pixels[1, 1] < pixels[0, 1] and pixels[2, 0] > pixels[0, 0]


def test_land_and_sea_lie_where_they_should_in_any_country():
    japan = Map(Values([Place("Kyoto", 35.0, 135.8), Place("Sendai", 38.3, 140.8)], [0, 1]))
    assert colour_at(japan, (36.2, 138.2)) == LAND
    assert colour_at(japan, (38.0, 136.0)) == SEA


def test_a_surface_has_its_variants_colour_and_ends_far_from_the_data(places):
    map = Map(Surface.of(Shares(places[:3], ["a", "b"], [[1, 0], [0, 1], [1, 0]]), 10), names=False)
    west, east = colour_at(map, (47.0, 7.5)), colour_at(map, (47.3, 8.5))
    assert int(west[5:], 16) > int(west[1:3], 16) and int(east[5:], 16) < int(east[1:3], 16)
    narrow = Map(
        Surface.of(
            Shares([places[0], Place("x", 46.96, 7.46), Place("y", 46.94, 7.44), places[3]], ["a"], [[1]] * 4)
        )
    )
    assert colour_at(narrow, (46.9, 8.5)) == LAND


def test_users_text_stays_text():
    text = '</title></svg><script>alert("$x^$")</script> & \x07'
    map = Map(Shares([Place(text, 47, 8, text)], [text], [[1]], label=text), text, text)
    assert text[:-1] in "".join(etree.fromstring(to_svg(map)).itertext())
    for page in (to_html(map), to_fragment(map), html.fromstring(to_iframe(map)).get("srcdoc")):
        assert page.count("<script") == 1
        assert not re.search(r"(src|href)=\"[^#]|url\([^#]", page)
    assert to_png(Map(map.markers.__class__([Place("$x^$", 47, 8)], ["$"], [[1]])), 20).startswith(b"\x89PNG")


def test_a_place_without_coordinates_is_named_and_exported(places):
    map = Map(Categories([*places, Place("Nowhere", None, None)], list("aabbc")))
    assert "for lack of coordinates: Nowhere" in to_svg(map)
    features = to_geojson(map)["features"]
    assert features[0]["geometry"]["coordinates"] == [7.45, 46.95]
    assert (features[-1]["geometry"], features[-1]["properties"]["category"]) == (None, "c")
    with pytest.raises(DialectNormError, match="no place has coordinates"):
        to_svg(Map(Categories([Place("Nowhere", None, None)], ["a"])))


def test_a_maps_table_reads_back_as_an_atlas(shares, tmp_path):
    write_map(Map(shares), tmp_path / "map.csv")
    back = read_atlas(tmp_path / "map.csv")
    columns = [back.variants.index(variant) for variant in shares.variants]
    assert np.allclose(back.shares[:, columns], shares.shares, equal_nan=True)
    assert back.counts.tolist() == shares.counts.tolist()


def square(west, south, side):
    return [
        [west, south],
        [west + side, south],
        [west + side, south + side],
        [west, south + side],
        [west, south],
    ]


def test_own_outlines_may_overlap_and_have_holes(places, tmp_path):
    shapes = [[square(7, 46, 3), square(8, 46.2, 0.4)], [square(8.5, 47.6, 1)[::-1]]]
    features = [
        {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": rings}} for rings in shapes
    ]
    (tmp_path / "own.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    map = Map(Values(places, [1, 2, 3, 4]), outlines=read_outlines(tmp_path / "own.geojson"))
    assert colour_at(map, (48.1, 9)) == LAND != colour_at(map, (46.4, 8.2))
    assert "Natural Earth" not in to_svg(map)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n,", "line 2: is not GeoJSON"),
        ("[1]", "not GeoJSON"),
        ('{"type": "Polygon", "coordinates": [[1, 2]]}', "not GeoJSON"),
        ("[" * 100_000, "not GeoJSON"),
        ('{"type": "Point", "coordinates": [1, 2]}', "no GeoJSON polygon"),
        ('{"type": "LineString", "coordinates": [[600000, 200000], [0, 0]]}', "WGS 84"),
    ],
    ids=range(6),
)
def test_bad_outlines_get_one_line(tmp_path, text, message):
    (tmp_path / "own.geojson").write_text(text)
    with pytest.raises(DialectNormError, match=message):
        read_outlines(tmp_path / "own.geojson")
