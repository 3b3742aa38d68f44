"""CLDF, Gabmap's table, KML places, and tables that hold several maps."""

import json
from zipfile import ZipFile

import openpyxl
import pytest
from typer.testing import CliRunner

from dialect_norm import DialectNormError
from dialect_norm.cli import app
from dialect_norm.maps import read_atlas, read_atlases

MAPS = {
    "I": {"Rauma": {"mnää"}, "Kitee": {"mie", "minä"}},
    "road": {"Rauma": {"tiä"}},
}
SITES = "ID,Name,Latitude,Longitude\n2,Rauma,61.13,21.5\n1,Kitee,62.1,30.14\n"
FORMS = (
    "ID,Language_ID,Parameter_ID,Value,Form\n1,2,I,mnää,mnää\n"
    '2,1,I,"mie, minä",mie\n3,1,I,"mie, minä",minä\n4,2,road,tiä,tiä\n'
)
GABMAP = "# two items\n\tI\troad\nRauma\tmnää\ttiä\nKitee\tmie / minä\t\n"
PLACEMARK = "<Placemark><name>{}</name><Point><coordinates>\n{},0 </coordinates></Point></Placemark>"
KML = (
    '<kml xmlns="http://earth.google.com/kml/2.1"><Folder><Placemark><name>Coast</name><Polygon/></Placemark>'
    f"{PLACEMARK.format('Rauma', '21.5,61.13')}{PLACEMARK.format('Kitee', '30.14,62.1')}</Folder></kml>"
)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def answers(maps):
    return {
        item: {
            place.name: {variant for variant, share in zip(shares.variants, row, strict=True) if share}
            for place, row, known in zip(shares.places, shares.shares, shares.known, strict=True)
            if known
        }
        for item, shares in maps.items()
    }


@pytest.mark.parametrize(
    "text",
    [
        FORMS,
        GABMAP,
        GABMAP.replace("\n\tI", "\nI"),
        GABMAP.replace("\n\tI", "\nplace\tI"),
        "place,concept,variant\nRauma,I,mnää\nKitee,,mie\nKitee,,minä\nRauma,road,tiä\n",
    ],
)
def test_each_item_is_a_map(write, text):
    assert answers(read_atlases(write("answers.txt", text), write("sites.csv", SITES))) == MAPS


def test_a_cldf_dataset_finds_its_sites_and_names(write, tmp_path):
    write("words.csv", FORMS.replace(",I,", ",p1,"))
    write("languages.csv", SITES)
    write("parameters.csv", "ID,Name\np1,I\n")
    table = {"url": "words.csv", "dc:conformsTo": "http://cldf.clld.org/v1.0/terms.rdf#FormTable"}
    metadata = write("Wordlist-metadata.json", json.dumps({"tables": [table]}))
    for path in (metadata, tmp_path, tmp_path / "words.csv"):
        assert answers(read_atlases(path)) == MAPS


@pytest.mark.parametrize("packed", [False, True])
def test_kml_places(write, tmp_path, packed):
    with ZipFile(tmp_path / "places.kmz", "w") as archive:
        archive.writestr("doc.kml", KML)
    maps = read_atlases(
        write("data.txt", GABMAP), tmp_path / "places.kmz" if packed else write("places.kml", KML)
    )
    assert answers(maps) == MAPS
    assert [(place.latitude, place.longitude) for place in maps["I"].places] == [(61.13, 21.5), (62.1, 30.14)]


def test_a_place_without_a_placemark_is_named(write, caplog):
    maps = read_atlases(write("data.txt", GABMAP + "Oulu\tmää\t\n"), write("places.kml", KML))
    assert not maps["I"].places[-1].located and "has no placemark for Oulu" in caplog.text


def test_each_worksheet_is_a_map_and_one_may_hold_the_sites(tmp_path):
    book = openpyxl.Workbook()
    for line in SITES.splitlines():
        book.active.append(line.split(","))
    for item, places in MAPS.items():
        sheet = book.create_sheet(item)
        for row in [("place", "variant"), *((place, form) for place in places for form in places[place])]:
            sheet.append(row)
    book.save(tmp_path / "atlas.xlsx")
    assert answers(read_atlases(tmp_path / "atlas.xlsx")) == MAPS


def test_maps_are_never_pooled(write, tmp_path):
    forms, sites = write("forms.csv", FORMS), write("sites.csv", SITES)
    with pytest.raises(DialectNormError, match=r"holds 2 maps \(I, road\)"):
        read_atlas(forms, sites)
    with pytest.raises(DialectNormError, match=r'no item "you". Its items are: I, road'):
        read_atlases(forms, sites, items=["you"])
    command = ["atlas", str(forms), "--sites", str(sites), "-o", str(tmp_path / "map.csv")]
    for more in ([], ["--item", "road"]):
        CliRunner().invoke(app, command + more, catch_exceptions=False)
    for name, item in [("map.I.csv", "I"), ("map.road.csv", "road"), ("map.csv", "road")]:
        assert answers({item: read_atlas(tmp_path / name)}) == {item: MAPS[item]}


@pytest.mark.parametrize(
    "text",
    [
        "I\troad\t\nmnää\ttiä\tRauma\nmie / minä\t\tKitee\n",
        "I\tplace\troad\nmnää\tRauma\ttiä\nmie / minä\tKitee\t\n",
        f"```tsv\n{GABMAP}```\n",
    ],
)
def test_gabmaps_table_with_its_places_in_any_column_or_in_a_fence(write, text):
    assert answers(read_atlases(write("answers.txt", text), write("sites.csv", SITES))) == MAPS


@pytest.mark.parametrize("layout", ["```csv\n{}\n{}```\n", "{}\n,°N,°E,,n\n{}", "{}\n-,(deg),(deg),-,-\n{}"])
def test_a_fence_or_a_row_of_units_is_no_site(write, layout):
    rows = "Rauma,61.13,21.5,mnää,8\nKitee,62.1,30.14,mie,5\n"
    shares = read_atlas(write("a.csv", layout.format("place,latitude,longitude,variant,count", rows)))
    assert [place.name for place in shares.places] == ["Rauma", "Kitee"]
