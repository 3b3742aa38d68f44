from dataclasses import replace

import pytest
from lxml import etree, html

from dialect_norm.dialectometry import (
    Locator,
    cluster,
    fit_topics,
    geography,
    letter_variants,
    profiles,
    project,
    word_variants,
)
from dialect_norm.dialectometry.reporting import charts
from dialect_norm.dialectometry.reporting.output import write_chart
from dialect_norm.dialectometry.reporting.pages import blocks_html, page
from dialect_norm.maps import Map, Place, Values, category_colours


@pytest.fixture(scope="module")
def vectors(survey):
    return profiles(survey)


def points(chart):
    return etree.fromstring(chart.render()).xpath("//*[contains(@class, 'sites_marks')]/*")


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_a_chart_has_the_same_bytes_on_every_run(vectors, format):
    first, second = (charts.scatter(project(vectors)).render(format) for _ in "ab")
    assert first == second


def test_a_scatter_plot_its_map_and_its_table_have_the_fact(vectors):
    chart = charts.scatter(project(vectors), "sex")
    sexes = [site.facts["sex"] for site in vectors.sites]
    assert [point.get("fill") for point in points(chart)] == 2 * [
        category_colours(sexes)[sex] for sex in sexes
    ]
    assert chart.map.markers.categories == sexes == [row["sex"] for row in chart.table().records()]


def test_a_unit_is_as_long_on_both_axes(vectors):
    projection = project(vectors)
    drawn = [point.get("transform")[10:-1].split(",") for point in points(charts.scatter(projection))[:32]]
    spans = [max(map(float, side)) - min(map(float, side)) for side in zip(*drawn, strict=True)]
    true = projection.points.max(axis=0) - projection.points.min(axis=0)
    assert spans[0] / spans[1] == pytest.approx(true[0] / true[1], rel=0.01)


def test_a_name_with_control_characters_and_markup_stays_text(vectors):
    name = '<b>\x07</b> "{datum}" font-family="x"'
    renamed = replace(vectors, sites=[replace(vectors.sites[0], name=name), *vectors.sites[1:]])
    chart = charts.dendrogram(cluster(renamed, 2, rounds=0))
    assert '</b> "{datum}"' in "".join(etree.fromstring(chart.render()).itertext())
    assert chart.render("pdf").startswith(b"%PDF")


def test_the_distance_plot_names_its_pairs_and_says_if_some_are_left_out(vectors, monkeypatch):
    monkeypatch.setattr(charts, "MOST_PAIRS", 20)
    chart = charts.distance_plot(geography(vectors), "counts")
    assert "20 of the 480 pairs" in chart.margins.notes[0] and len(points(chart)) == 20
    row, names = chart.table().records()[0], [f"{site.name} ({site.location})" for site in vectors.sites]
    first, second = names.index(row["first"]), names.index(row["second"])
    assert row["distance"] == pytest.approx(vectors.distances[first, second], abs=1e-5)


def test_a_chart_as_a_page_comes_with_its_map(vectors, tmp_path):
    write_chart(charts.dendrogram(cluster(vectors, 2, rounds=0)), tmp_path / "tree.html")
    assert html.parse(tmp_path / "tree.html").xpath("//figure/@data-kind") == ["chart", "map"]


def test_a_map_says_what_was_counted_and_explains_its_signs(survey):
    letter, word = letter_variants(survey, "d", "V_V").map(), word_variants(survey, "suo").map()
    assert (letter.title, word.title) == ("Variants of the letter “d” in V_V", "Variants of the word “suo”")
    assert "∅ means" in letter.caption and "V is any vowel" in letter.caption and "∅" not in word.caption
    assert fit_topics(survey, 2).map().markers.counts.tolist() == [site.words for site in survey.sites]
    likeness = Locator(survey)("sare sua")
    assert likeness.map().listed == [row[0] for row in likeness.table(5).rows]
    assert "score above 0" in likeness.map().caption


@pytest.mark.parametrize(
    ("title", "held"), [("Åre ∅ ʃ Ωж", False), ("東京", True), ("שלום", True), ("a\u0330", True)]
)
def test_a_page_holds_only_the_pdfs_that_its_own_font_cannot_set(title, held):
    shown = page("Test", blocks_html([Map(Values([Place("Bern", 47, 7.5)], [1]), title)]))
    assert ('.pdf" href="#" data-packed' in shown) == held
    assert ('id="dn-pdf"' in shown) == ('id="dn-font"' in shown) != held and 'id="dn-vega"' not in shown
