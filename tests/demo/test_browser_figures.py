"""The maps and charts of the demo and of a saved report, and the Results tab, as a browser shows them."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import requests
from lxml import etree
from PIL import Image
from playwright.sync_api import expect

from dialect_norm import model_path
from dialect_norm.core.catalog import MODELS
from dialect_norm.demo import figures
from dialect_norm.demo.tabs.embeddings import embeddings
from dialect_norm.dialectometry import Site, Table, Vectors, cluster, geography, project
from dialect_norm.dialectometry.reporting.charts import dendrogram, distance_plot, scatter, sweep_plot
from dialect_norm.dialectometry.reporting.report import SurveyReport
from dialect_norm.maps import Map, Place, Values
from dialect_norm.models.folder import ModelInfo
from tests.demo.browsing import DESKTOP, PHONE, drawn_map, needs_chromium, open_tab, pick, watched

pytestmark = needs_chromium

SPEAKERS = 43
POINTS, MARKERS = ".sites_marks > path", ".dn-markers > g[data-place]"
HOSTILE = "=1+1 </script><img src=x onerror=alert(1)> '\"&quot;"
# Each text of a figure, with its size on the screen.
TEXT_SIZES = """figure => [...figure.querySelectorAll("*")]
    .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()))
    .map(e => [e.textContent, parseFloat(getComputedStyle(e).fontSize)
        * (e.getScreenCTM ? Math.hypot(e.getScreenCTM().a, e.getScreenCTM().b) : 1)])"""
FITTED = """async figure => {
    const fits = () => figure.querySelector(".dn-stage text")
        && [...figure.querySelectorAll(".dn-stage svg")].every(svg => svg.getBoundingClientRect().right <= innerWidth);
    for (let frames = 0; !fits(); frames++) {
        if (frames > 2000) throw new Error("The figure is wider than the screen.");
        await new Promise(requestAnimationFrame);
    } }"""


@pytest.fixture(scope="module")
def opened(server):
    with watched(server.url, has_touch=True) as page_and_faults:
        yield page_and_faults


@pytest.fixture
def page(opened):
    page, faults = opened
    page.set_viewport_size(DESKTOP)
    yield page
    assert not faults


@pytest.fixture
def speakers(page):
    """The Embeddings tab, with its three figures drawn."""
    open_tab(page, "Embeddings")
    expect(page.locator(f"#points {POINTS}")).to_have_count(2 * SPEAKERS)
    expect(page.locator(f"#tree {POINTS}")).to_have_count(SPEAKERS)
    expect(page.locator(f"#speaker-map {MARKERS}[aria-label]")).to_have_count(SPEAKERS)
    return page


@pytest.fixture(scope="module")
def saved_report(tmp_path_factory):
    """One figure of each kind."""
    names = [HOSTILE, *"bcdefg"]
    sites = [
        Site(name, 61 + n / 2, 24 + n % 3, 100, {"location": f"Village {n}", "area": "NS"[n < 3]})
        for n, name in enumerate(names)
    ]
    vectors = Vectors("counts", "speaker", sites, np.random.default_rng(0).random((len(sites), 5)))
    columns = ["method", "items", "components", "overlap", "moran", "v_measure"]
    sweep = Table(columns, [["nmf", "words", k, 1 / k, None, None] for k in (3, 4)])
    projection = project(vectors)
    drawn = [projection.map(), scatter(projection), dendrogram(cluster(vectors, 2, rounds=3))]
    drawn += [distance_plot(geography(vectors), "counts"), sweep_plot(sweep)]
    path = tmp_path_factory.mktemp("report") / "report.html"
    SurveyReport("Test", {"All": [("", figure) for figure in drawn]}).write(path)
    return path


@pytest.fixture
def report(page, saved_report):
    tab = page.context.new_page()
    faults = []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.goto(saved_report.as_uri())
    expect(tab.locator(".sites_marks")).to_have_count(5)
    yield tab
    tab.close()
    assert not faults


def colour_by(page, fact):
    page.get_by_label("Colour by").click()
    page.get_by_role("option", name=fact).click()


def colours(page, selector):
    """Each speaker's fill."""
    read = (
        "all => all.map(e => [e.ariaLabel.split('\\n')[0], (e.firstElementChild ?? e).getAttribute('fill')])"
    )
    return dict(page.locator(selector).evaluate_all(read))


def downloads(figure):
    files = {}
    for format in ("svg", "png", "pdf", "csv"):
        with figure.page.expect_download() as download:
            figure.get_by_role("link", name=format.upper()).click()
        assert download.value.suggested_filename.endswith(f".{format}")
        files[format] = Path(download.value.path()).read_bytes()
    svg = etree.fromstring(files["svg"])
    assert figure.locator("figcaption").text_content() in "".join(svg.itertext())
    picture = Image.open(io.BytesIO(files["png"]))
    assert picture.width == pytest.approx(float(svg.get("width")) * 300 / 96, abs=2)
    assert len(picture.convert("RGB").getcolors(10**6)) > 50
    (sheet,) = pypdfium2.PdfDocument(files["pdf"])
    assert figure.locator("figcaption").text_content() in sheet.get_textpage().get_text_range()
    assert b"/Subtype /Image" not in files["pdf"]
    assert sheet.get_width() == pytest.approx(float(svg.get("width")) * 72 / 96, abs=1)
    printed, painted = (
        np.array(image.convert("RGB").resize((20, 20)), float) for image in (sheet.render().to_pil(), picture)
    )
    assert np.abs(printed - painted).max() < 40
    return list(csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig"))))


def assert_readable(page):
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        shown = page.locator("figure:visible").all()
        assert shown
        for figure in shown:
            figure.evaluate(FITTED)
            page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
            sizes = figure.evaluate(TEXT_SIZES)
            assert len(sizes) > 8
            assert [(text, pixels) for text, pixels in sizes if pixels < 11] == []


@pytest.mark.parametrize(
    ("tab", "pane", "table"),
    [
        ("Normalize", "likeness-map", "like-places"),
        ("Maps", "feature-map", None),
        ("To dialect", "word-map", "dialect-words"),
        ("Dictionary", "entry-map", None),
    ],
)
def test_a_map_is_readable_has_downloads_and_names_the_listed_places(page, tab, pane, table):
    open_tab(page, tab)
    expect(drawn_map(page, pane, "Download").first).to_be_attached()
    assert_readable(page)
    expect(page.locator(f"#{pane} .dn-downloads a")).to_have_text(["SVG", "PNG", "PDF", "CSV"])
    if table:
        listed = page.locator(f"#{table} td:first-child")
        expect(listed.first).to_be_visible()
        assert set(listed.all_text_contents()) <= set(page.locator(f"#{pane} .dn-name").all_text_contents())
        listed.last.click()
        expect(page.locator(f"#{pane} .dn-tip")).to_contain_text(listed.last.text_content())


def test_the_files_of_a_map_and_of_a_chart(speakers):
    on_map, in_plot = (downloads(speakers.locator(f"#{pane} figure")) for pane in ("speaker-map", "points"))
    assert len(on_map) == SPEAKERS and [row["place"] for row in on_map] == [row["speaker"] for row in in_plot]


def test_a_figure_that_the_server_has_dropped_says_so(page, server, monkeypatch):
    monkeypatch.setattr(figures, "KEPT_FIGURES", 1)
    monkeypatch.setattr(figures, "_shown", type(figures._shown)())
    drawn = Map(Values([Place("Bern", 47, 7.5)], [1]))
    old, new = (re.search(r"figures/\w+/figure\.csv", figures.figure_html(lambda: drawn))[0] for _ in "ab")
    assert "Bern" in requests.get(server.url + new).text
    assert requests.get(server.url + old).status_code == 404
    open_tab(page, "Normalize")
    page.locator("#likeness-map").get_by_role("link", name="CSV").click()
    expect(page.locator("#likeness-map").get_by_role("alert")).to_contain_text("Draw it again")


def test_the_rgb_maps_tooltip_has_the_plots_values(speakers, varieties):
    row = min(embeddings(varieties["gsw"], "counts").data, key=lambda row: row["dimension_1"])
    speakers.locator(f'#speaker-map [data-place="{row["speaker"]}"]').hover(force=True)
    told = speakers.locator("#speaker-map .dn-tip").text_content()
    values = [float(value.replace("−", "-")) for value in re.findall(r"PC\d .*: (\S+)", told)]
    assert values == pytest.approx([row[f"dimension_{n}"] for n in (1, 2, 3)], rel=0.01) and values[0] < 0


@pytest.mark.parametrize("pane", ["points", "tree"])
def test_a_point_says_who_and_where_and_a_click_finds_it_on_the_map(speakers, pane):
    point = speakers.locator(f'#{pane} {POINTS}[aria-label^="1212"]').first
    point.scroll_into_view_if_needed()
    point.hover(force=True)
    expect(speakers.locator(f"#{pane} .dn-tip")).to_contain_text("1212\nNaters · Wallis")
    point.click(force=True)
    expect(speakers.locator("#speaker-map .dn-tip")).to_contain_text("Naters")
    ring = speakers.locator("#speaker-map .dn-ring")
    expect(ring).to_be_in_viewport()
    # Both at once, since the page may still be scrolling.
    boxes = """ring => [ring, ring.closest("figure").querySelector('[data-place="1212"]')]
        .map(element => element.getBoundingClientRect().toJSON())"""
    around, marker = ring.evaluate(boxes)
    for start, end in (("left", "right"), ("top", "bottom")):
        assert around[start] < (marker[start] + marker[end]) / 2 < around[end]
    speakers.locator("#speaker-map .dn-stage").click(position={"x": 100, "y": 4})
    expect(speakers.locator("#speakers .dn-ring")).to_have_count(0)


def test_on_a_phone_a_tap_tells_and_leads_to_the_map(speakers):
    assert_readable(speakers)
    leaf = speakers.locator(f'#tree {POINTS}[aria-label^="1048"]')
    leaf.evaluate("leaf => leaf.scrollIntoView({ block: 'center' })")
    box = leaf.bounding_box()
    speakers.touchscreen.tap(box["x"] + 60, box["y"] + box["height"] / 2)  # on the name
    expect(speakers.locator("#tree .dn-tip")).to_contain_text("Ennenda")
    speakers.get_by_role("button", name="Show on the map").tap()
    expect(speakers.locator("#speaker-map .dn-ring")).to_be_in_viewport()


def test_colour_by_colours_all_three_figures_alike(speakers, varieties):
    colour_by(speakers, "transcriber")
    for pane in ("points", "speaker-map", "tree"):
        expect(speakers.locator(f"#{pane} .dn-key")).to_contain_text("Peters")
    expect(speakers.locator(POINTS)).to_have_count(3 * SPEAKERS)
    on_map = colours(speakers, f"#speaker-map {MARKERS}")
    assert on_map == colours(speakers, f"#points {POINTS}") == colours(speakers, f"#tree {POINTS}")
    rows = embeddings(varieties["gsw"], "counts", colour_by="transcriber").data
    meanings = {(on_map[row["speaker"]], row["transcriber"]) for row in rows}
    assert len(meanings) == len(set(on_map.values())) == len({row["transcriber"] for row in rows})
    branches = speakers.locator("#tree .mark-rule.role-mark line")
    assert set(branches.evaluate_all("all => all.map(e => e.getAttribute('stroke'))")).isdisjoint(
        on_map.values()
    )
    speakers.locator("#points .dn-key").get_by_text("Peters").click()
    others = sum(row["transcriber"] != "Peters" for row in rows)
    expect(speakers.locator(f"#points {POINTS}.dn-dim")).to_have_count(2 * others)


def test_the_other_controls_redraw_the_figures(speakers):
    pick(speakers, "MDS")
    expect(speakers.locator("#points .dn-stage")).to_contain_text("MDS 1")
    speakers.get_by_label("number input for Clusters").fill("3")
    expect(speakers.locator("#tree figcaption")).to_contain_text("3 clusters")
    pick(speakers, "The model's embeddings")
    expect(speakers.locator("#points figcaption")).to_contain_text("MDS of the embeddings")


def test_results_are_short_and_the_models_own_and_their_links_lead_somewhere(page, server):
    open_tab(page, "Results")
    shown = page.locator("#results")
    for model in MODELS.values():
        expect(shown.locator("td", has_text=model.title).first).to_be_visible()
    accuracy = ModelInfo.load(model_path("gsw")).scores[0]["scores"]["accuracy"]
    expect(shown.locator("tr", has_text="ArchiMob").locator("td").last).to_have_text(f"{accuracy:.1f}")
    assert len(shown.inner_text().split()) < 300
    links = shown.locator("a").evaluate_all("all => all.map(a => [a.href, a.target])")
    own = [address for address, _ in links if address.startswith(server.url)]
    assert len(own) == 1 + len(MODELS) and {target for _, target in links} == {"_blank"}
    for address in own:
        answer = requests.get(address)
        assert answer.ok and "<table>" in answer.text and not re.search(r'<a href="(?!https://)', answer.text)


def test_a_saved_report_is_readable_and_linked_with_no_server(report):
    report.locator("figure").nth(1).locator(POINTS).first.click(force=True)
    expect(report.locator("[data-kind=map] .dn-tip")).to_contain_text(f"{HOSTILE}\nVillage 0")
    assert report.locator("img").count() == 0
    assert_readable(report)


@pytest.mark.parametrize("figure", [0, 2])
def test_a_saved_report_holds_its_downloads(report, figure):
    rows = downloads(report.locator("figure").nth(figure))
    name = next(iter(rows[0].values()))
    assert len(rows) == 7 and name.endswith(HOSTILE) and not name.startswith("=")
