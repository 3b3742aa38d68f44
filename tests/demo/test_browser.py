"""Every tab in headless Chromium. Any request that is not to the test's own server fails the test."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from dialect_norm.demo.tabs.dialect import dialectalize
from dialect_norm.demo.tabs.normalize import normalize
from dialect_norm.demo.uploads import MAX_BYTES
from dialect_norm.demo.variety import normalizer_of

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 90_000  # milliseconds: a cold tab on a busy machine
SWISS_PLACES, SWISS_SPEAKERS = 32, 43

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def opened(server):
    faults = []

    def refuse(route):
        faults.append(f"a request to {route.request.url}")
        route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS, env=dict(os.environ))
        context = browser.new_context(viewport={"width": 1280, "height": 900}, service_workers="block")
        context.set_default_timeout(PATIENCE)
        context.route(re.compile(f"^(?!{re.escape(server.url)})"), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(server.url)
        yield page, faults
        browser.close()


@pytest.fixture
def page(opened):
    page, faults = opened
    yield page
    assert not faults


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def pick(page, label):
    page.locator("label:visible").get_by_text(label, exact=True).click()


def drawn_map(page, pane, title):
    """The map's markers, once it has this title. They get their labels from its script."""
    frame = page.locator(f"#{pane} figure")
    expect(frame).to_contain_text(title)
    return frame.locator(".dn-markers > g[aria-label]")


def test_normalize(page, varieties):
    examples = varieties["gsw"].examples.dialect
    standard = page.locator("#standard-words .dn-text")
    expect(standard).to_have_text(normalize(varieties["gsw"], examples[0]).data["text"])
    pick(page, examples[-1])
    answer = normalize(varieties["gsw"], examples[-1]).data
    expect(standard).to_have_text(answer["text"])
    cards = page.locator("#standard-words .dn-word")
    expect(cards.locator(".dn-given")).to_have_text([word["dialect"] for word in answer["words"]])
    expect(cards.locator("b")).to_have_text([word["standard"] or "∅" for word in answer["words"]])
    colours = cards.locator(".dn-form").evaluate_all(
        "all => all.map(e => getComputedStyle(e).borderBottomColor)"
    )
    assert [colour == "rgb(0, 114, 178)" for colour in colours] == [
        w["confidence"] >= 0.9 for w in answer["words"]
    ]
    assert cards.locator(".dn-other").count() > 0
    expect(page.locator("#like-places tr").nth(1)).to_contain_text("Bern")
    expect(drawn_map(page, "likeness-map", "Most like")).to_have_count(SWISS_PLACES)
    assert page.locator("#likeness-map figure").bounding_box()["width"] > 500


def test_a_place_reaches_the_model(page, varieties):
    text = varieties["gsw"].examples.dialect[-1]
    anywhere, there = (
        [f"{token.confidence:.0%}" for token in normalizer_of(varieties["gsw"])(text, place).tokens]
        for place in (None, "area:Glarus")
    )
    assert anywhere != there
    page.get_by_label("Dialect text").fill(text)
    page.locator("#normalize-place input").click()
    page.get_by_role("option", name="Glarus (area)").click()
    page.locator("#normalize-button").click()
    expect(page.locator("#standard-words .dn-form small")).to_have_text(there)


def test_text_stays_text_and_a_fault_is_a_sentence(page):
    text = 'mer <b id="mine">händ</b> ${6*7} {{value}} & es huus'
    page.get_by_label("Dialect text").fill(text)
    page.locator("#normalize-button").click()
    expect(page.locator("#standard-words .dn-text")).to_contain_text("${6*7} {{")
    expect(page.locator("#standard-words .dn-text")).to_contain_text("</b>")
    assert page.locator("#mine").count() == 0
    page.get_by_label("Dialect text").fill("")
    page.locator("#normalize-button").click()
    expect(page.locator("#standard-words")).to_have_text("Type some dialect first.")


def test_a_transcript_comes_back_with_its_layer_and_a_sheet(page, tmp_path):
    (tmp_path / "large.txt").write_bytes(b"a " * (MAX_BYTES // 2 + 1))
    page.locator("#transcript input[type=file]").set_input_files(tmp_path / "large.txt")
    expect(page.get_by_text(re.compile("maximum allowed size")).first).to_be_visible()
    (tmp_path / "talk.csv").write_text("speaker,text\nA,mer händ es huus\n", "utf-8")
    page.locator("#transcript input[type=file]").set_input_files(tmp_path / "talk.csv")
    expect(page.locator("#transcript .file-preview")).to_contain_text("talk")
    page.get_by_role("button", name="Add a standard layer").click()
    links = page.locator("#downloads a[download]")
    expect(links).to_have_count(2)
    expect(page.locator("#transcript-notes")).to_contain_text("Words to review")
    with page.expect_download() as download:
        links.first.click()
    assert download.value.suggested_filename == "talk-standard.csv"
    assert re.fullmatch(
        r"A,mer händ es huus,\w+ haben .*", Path(download.value.path()).read_text("utf-8").split("\n")[1]
    )


def test_maps(page):
    open_tab(page, "Maps")
    expect(drawn_map(page, "feature-map", "the letter “l” in _C")).to_have_count(SWISS_PLACES)
    page.locator("#feature input, #feature textarea").fill("ck")
    page.locator("#feature").get_by_role("button", name="Map").click()
    drawn_map(page, "feature-map", "the letters “ck”")
    expect(page.locator("#feature-table td:first-child").get_by_text("gg", exact=True)).to_be_visible()
    open_tab(page, "Discovered")
    expect(page.locator("#feature-table")).to_contain_text("Moran's I")
    pick(page, "ll → u")
    drawn_map(page, "feature-map", "the letters “ll”")
    open_tab(page, "Topics")
    expect(drawn_map(page, "feature-map", "6 topics")).to_have_count(SWISS_PLACES)
    expect(page.locator("#feature-table tr")).to_have_count(1 + 6)


def test_to_dialect(page, varieties):
    open_tab(page, "To dialect")
    text, said = varieties["gsw"].examples.standard[0], page.locator("#dialect-words .dn-text")
    bern, basel = (dialectalize(varieties["gsw"], text, place).data["text"] for place in ("Bern", "Basel"))
    assert bern != basel
    expect(said).to_have_text(bern)
    page.locator("#dialect-place input").click()
    page.get_by_role("option", name="Basel").click()
    expect(said).to_have_text(basel)
    page.locator("#dialect-place input").fill("46.95, 7.45")
    page.get_by_role("button", name="Say it there").click()
    expect(page.locator("#dialect-words h3").first).to_have_text("In 46.95, 7.45")
    pick(page, "kinder")
    expect(drawn_map(page, "word-map", "ching")).to_have_count(SWISS_PLACES)


def test_dictionary(page, dictionaries):
    open_tab(page, "Dictionary")
    expect(page.locator("#entry h3")).to_have_text("haben")
    page.locator("#headword input, #headword textarea").fill("viu")
    page.get_by_role("button", name="Look up").click()
    expect(page.locator("#entry tr", has_text="Köniz")).to_contain_text("viu (")
    expect(drawn_map(page, "entry-map", "the word “viel”")).to_have_count(SWISS_PLACES)
    page.locator("#dictionaries input[type=file]").set_input_files(dictionaries)
    expect(page.locator("#dictionaries .file-preview")).to_contain_text("spa-fra")
    page.get_by_label("Word", exact=True).fill("dog")
    page.get_by_label("From", exact=True).fill("eng")
    page.get_by_role("button", name="Find translations").click()
    expect(page.locator("#candidates tr", has_text="chien")).to_contain_text("spa:perro")


def test_the_open_tab_and_then_the_others_follow_the_language(page):
    open_tab(page, "Dictionary")
    pick(page, "Slovene")
    expect(page.locator("#entry h3")).to_have_text("kaj")
    open_tab(page, "Maps")
    drawn_map(page, "feature-map", "the letter “g”")


def test_no_tab_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 740})
    for name in ("Normalize", "Embeddings", "Maps", "To dialect", "Dictionary", "Results"):
        open_tab(page, name)
        expect(page.get_by_role("tab", name=name, exact=True)).to_have_attribute("aria-selected", "true")
        edges = page.locator(".dn-pane:visible").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().right)"
        )
        assert edges and max(edges) <= 375, name
