import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from dialect_norm import DialectNormError
from dialect_norm.cli import app
from dialect_norm.maps import Interpolator, Place, Shares, coordinates, distances, read_atlas

SITES = "code,name,lat,lon\nB1,Bern,46.951,7.439\nZ1,Zürich,47.378,8.54\n"


def atlas_of(tmp_path, text, sites=None):
    for name, content in (("map.csv", text), ("sites.csv", sites or "")):
        (tmp_path / name).write_text(content, encoding="utf-8")
    return read_atlas(tmp_path / "map.csv", sites and tmp_path / "sites.csv")


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        (
            "place,latitude,longitude,variant,count\nBern,46.951,7.439,ng,3\nBern,46.951,7.439,n,1\nZürich,47.378,8.54,n,1",
            None,
        ),
        ("A title\n\nOrt;Lat;Long;ng;n\r\nBern;46,951;7,439;3;1\r\n;;;;\r\nZürich;47,378;8,54;;1\r\n", None),
        ("name,x,y,ng,n\nBern,600000,200000,75%,25%\nZürich,683188,248066,0,100%", None),
        ("name,x,y,ng,n\nBern,1'200'000,2'600'000,3,1\nZürich,1248066,2683188,0,1", None),
        ("name,lat,lon,variant,n\nBern,46.951,7.439,ng,3\n,,,n,1\nZürich,47.378,8.54,n,1", None),
        ("name,lat,lon,variant,n\nBern,46.951,7.439,ng,3\nZürich,47.378,8.54,n,1\nBern,,,n,1", None),
        ("name,coordinates,ng,n\nBern,46°57′04″N 7°26′20″E,3 000,1'000\nZürich,47.378 8.54,0,1", None),
        ("name,lat,lon,ng,n\nBern,46.951,7.439,75.000,25.000\nZürich,47.378,8.54,0,1.000", None),
        ("code,variant\nb1,ng\nB1,ng\nB1,ng\nB1,n\nZ1,n", SITES),
        ("village,ng,n\nBern,0.75,0.25\nZürich,0,1", SITES),
    ],
)
def test_every_layout_gives_the_same_atlas(tmp_path, text, sites):
    atlas = atlas_of(tmp_path, text, sites)
    assert [place.name for place in atlas.places] == ["Bern", "Zürich"]
    assert np.allclose(coordinates(atlas.places), [(46.951, 7.439), (47.378, 8.54)], atol=0.002)
    assert atlas.shares[:, atlas.variants.index("ng")].tolist() == [0.75, 0]
    assert sorted(atlas.variants) == ["n", "ng"]


@pytest.mark.parametrize(
    ("text", "sites", "message"),
    [
        ("code,variant\nB1,ng", None, "no latitude and longitude.*`sites=`"),
        ("code,variant\nB1,ng\nQ7,n", SITES, 'row 3: .* has no site "Q7"'),
        ("code,variant\nQ7,n", SITES, "no column holds"),
        ("place,lat,lon,variant\nBern,146,7,ng", None, "row 2: .* is neither"),
        ("place,lat,lon,ng\nBern,46,7,1\nThun,46,8,many", None, 'row 3: "many" is not a count'),
        ('place,lat,lon,variant,count\nBern,46,7,ng,"1,200"\nBern,46,7,n,3', None, "row 2: .* thousands"),
        ("place;lat;lon;ng;n\nBern;46;7;3;1.200", None, "row 2: .* thousands"),
        ("place,lat,lon,ng\nBern,46,7,1\nThun,46,8,1\nChur,9,46,1", None, "row 4: .* swapped"),
        ("place,lat,lon\nBern,46,7", None, 'needs a column "variant"'),
    ],
)
def test_a_bad_atlas_gets_its_place_and_cause(tmp_path, text, sites, message):
    with pytest.raises(DialectNormError, match=message):
        atlas_of(tmp_path, text, sites)


def test_distances_are_great_circles():
    assert distances([(0, 0)], [(0, 90), (0, 0)])[0] == pytest.approx([10007.6, 0], abs=0.1)


@given(st.floats(46.5, 47.5), st.floats(7.5, 9))
def test_interpolated_shares_sum_to_one(latitude, longitude):
    layer = Shares([Place("a", 47, 7), Place("b", 47, 8), Place("c", 47, 9)], "xy", [[1, 0], [1, 1], [0, 0]])
    shares = Interpolator.fit(layer).at([(latitude, longitude)])[0]
    assert shares.sum() == pytest.approx(1)
    assert 0.5 <= shares[0] <= 1


def test_nothing_is_known_far_from_the_data(shares):
    near, far = Interpolator.fit(shares).at([(46.95, 7.45), (60, 25)])
    assert near.argmax() == 0
    assert np.isnan(far).all()


def test_a_place_is_left_out_with_all_its_speakers():
    layer = Shares([Place("a", 47, 7), Place("b", 47, 7), Place("c", 47, 8)], "xy", [[1, 0], [1, 0], [0, 1]])
    assert Interpolator.fit(layer).left_out().tolist() == [[0, 1], [0, 1], [1, 0]]


def test_the_command_draws_and_scores(tmp_path):
    atlas_of(tmp_path, "code,variant\nB1,gäng\nZ1,immer", SITES)
    words = [tmp_path / "map.csv", "--sites", tmp_path / "sites.csv", "--surface", "-o", tmp_path / "a.svg"]
    assert "2 sites with data" in CliRunner().invoke(app, ["atlas", *map(str, words)]).output
    assert "gäng" in (tmp_path / "a.svg").read_text("utf-8")


def test_nicht_mehr_predicts_left_out_sites_better_than_the_commonest_variant(sds):
    atlas = sds("4168_nicht_mehr_categ.txt")
    assert (len(atlas.places), atlas.known.sum(), atlas.variants[0]) == (565, 535, "nüme")
    predicted, commonest = Interpolator.fit(atlas).accuracy()
    assert commonest == pytest.approx(300 / 535)
    assert predicted > commonest + 0.15


def test_a_table_with_a_column_for_each_variant_and_two_codes(sds):
    atlas = sds("sads-1-12.txt")
    assert (atlas.variants, atlas.known.sum()) == (["EN", "ENE", "ENER"], 377)
