"""Every tab in headless Chromium. Any request that is not to the test's own server fails the test."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pympi import Eaf

from dialect_norm import read_corpus
from dialect_norm.demo.tabs.dialect import dialectalize
from dialect_norm.demo.tabs.normalize import locate, normalize
from dialect_norm.demo.uploads import MAX_BYTES
from dialect_norm.demo.variety import dialectalizer_of, normalizer_of
from dialect_norm.formats import open_document
from tests.demo.browsing import drawn_map, needs_chromium, open_tab, pick, watched

SWISS_PLACES, SWISS_SPEAKERS = 32, 43

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def opened(server):
    with watched(server.url, permissions=["clipboard-read", "clipboard-write"]) as page_and_faults:
        yield page_and_faults


@pytest.fixture
def page(opened):
    page, faults = opened
    yield page
    assert not faults


def enter(page, field, text):
    """As a person does: a click into the field, the keys, and Enter."""
    box = page.locator(f"#{field} [data-testid=textbox]")
    box.click()
    if not field.endswith("-place"):
        box.clear()
    page.keyboard.type(text) if text else box.clear()
    box.press("Enter")


def upload(page, field, *paths):
    if page.locator(f"#{field} .file-preview").count():
        page.locator(f"#{field}").get_by_label("Clear").click()
    expect(page.locator(f"#{field} .file-preview")).to_have_count(0)
    page.locator(f"#{field} input[type=file]").set_input_files(paths)
    expect(page.locator(f"#{field} .file-preview")).to_contain_text(paths[-1].stem)


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return Path(download.value.path())


def copied(page, pane):
    page.locator(f"#{pane} [data-copy]").first.click()
    expect(page.locator(f"#{pane} [data-copy]").first).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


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


def test_a_typed_place_reaches_the_model_and_every_result_follows_the_text(page, varieties):
    text = f"Ja, {varieties['gsw'].examples.dialect[-1].lower()}"
    anywhere, there = (
        [f"{token.confidence:.0%}" for token in normalizer_of(varieties["gsw"])(text, place).tokens]
        for place in (None, "Ennenda")
    )
    assert anywhere != there
    expect(page.locator("#like-places table")).to_be_visible()
    page.get_by_label("Dialect text").fill(text)
    for name in ("standard-words", "like-places", "likeness-map"):
        expect(page.locator(f"#{name}")).to_have_css("opacity", "0.35")
    expect(page.locator("#standard-words [data-save]")).to_be_hidden()
    enter(page, "normalize-place", "Ennenda")
    expect(page.locator("#standard-words .dn-form small")).to_have_text(there)
    expect(page.locator("#normalize-place input")).to_have_value("Ennenda")
    assert page.locator("#normalize-place input").evaluate("box => box.list.options.length") > 5
    best = locate(varieties["gsw"], text).data[0]["location"]
    expect(page.locator("#like-places tr").nth(1)).to_contain_text(best)
    expect(page.locator("#likeness-map")).to_have_css("opacity", "1")


def test_a_typed_text_is_corrected_by_mouse_and_keyboard_and_copied_and_saved(page, varieties):
    text = "Mir hei aus ching nid viu gäud gha."
    enter(page, "normalize-place", "")
    enter(page, "dialect-text", text)
    answer, standard = normalize(varieties["gsw"], text).data, page.locator("#standard-words .dn-text")
    expect(standard).to_have_text(answer["text"])
    forms, cards = [word["standard"] for word in answer["words"]], page.locator("#standard-words .dn-word")
    doubtful = max(range(1, len(forms)), key=lambda n: len(answer["words"][n]["alternatives"]))
    forms[doubtful], forms[0] = answer["words"][doubtful]["alternatives"][0]["standard"], "Ihr"
    cards.nth(doubtful).locator("summary").click()
    cards.nth(doubtful).get_by_role("button").nth(1).click()
    cards.first.locator("summary").press("Enter")
    for _ in range(2 + len(answer["words"][0]["alternatives"])):
        page.keyboard.press("Tab")
    page.keyboard.type("ihr\n")
    corrected = " ".join(filter(None, forms)) + "."
    expect(standard).to_have_text(corrected)
    expect(cards.first.locator("summary")).to_be_focused()
    assert (
        downloaded(page, page.locator("#standard-words [data-save]")).read_text("utf-8") == f"{corrected}\n"
    )
    assert copied(page, "standard-words") == corrected
    assert copied(page, "like-places").startswith("location\tarea")
    enter(page, "dialect-text", f"{text} 42")
    expect(standard).to_have_text(f"{corrected} 42")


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


def test_unclear_columns_are_offered_and_the_downloads_follow_the_upload(page, tmp_path):
    enter(page, "normalize-place", "Nowhere")
    open_tab(page, "Transcript")
    (tmp_path / "large.txt").write_bytes(b"a " * (MAX_BYTES // 2 + 1))
    page.locator("#transcript input[type=file]").set_input_files(tmp_path / "large.txt")
    expect(page.get_by_text(re.compile("maximum allowed size")).first).to_be_visible()
    (tmp_path / "talk.csv").write_text(
        'speaker,"first, slow",again,again\nA,mer händ,es huus,nöd so\n', "utf-8"
    )
    upload(page, "transcript", tmp_path / "talk.csv")
    expect(page.locator("#tiers summary")).to_have_text("Which columns hold the dialect speech?")
    page.locator("#tiers label", has_text="first, slow").click()
    page.locator("#tiers label", has_text="nöd so").click()
    link = page.locator("#downloads a[download='talk-standard.csv']")
    assert re.search(r"nöd so,\w+ haben,nicht so$", downloaded(page, link).read_text("utf-8").strip())
    (tmp_path / "talk.wav").write_bytes(b"RIFF\0\0\0\0WAVEfmt ")
    upload(page, "transcript", tmp_path / "talk.wav")
    expect(page.locator("#downloads")).to_contain_text("has to be transcribed first")
    expect(page.locator("#downloads a, #tiers label")).to_have_count(0)


def test_an_elan_file_is_corrected_on_the_page(page, tmp_path):
    said = ["Mer händ es huus.", "Das huus isch gross.", "Isch es gross?"]
    elan = Eaf()
    elan.add_tier("speech")
    for number, text in enumerate(said):
        elan.add_annotation("speech", 1000 * number, 1000 * number + 900, text)
    elan.to_file(tmp_path / "talk.eaf")
    open_tab(page, "Transcript")
    upload(page, "transcript", tmp_path / "talk.eaf")

    def word(dialect):
        return page.locator(".dn-rows > li", has=page.locator(f".dn-given:text-is('{dialect}')")).first

    word("huus").get_by_role("textbox").fill("Heim")
    page.keyboard.press("Enter")
    word("händ").get_by_role("textbox").press("Enter")
    expect(word("händ").get_by_label("right", exact=True)).to_be_checked()
    word("gross").get_by_label("depends on context").check()
    expect(word("gross").locator("li")).to_have_count(2)
    word("gross").locator("li", has_text="Isch es").get_by_role("textbox").fill("riesig")
    page.keyboard.press("Tab")
    page.reload()
    expect(word("huus").get_by_role("textbox")).to_have_value("Heim")
    expect(page.locator("#downloads")).to_contain_text("Words corrected: 3.")
    layered, sheet = (
        downloaded(page, page.locator(f"#downloads a[download='{name}']")).rename(tmp_path / name)
        for name in ("talk-standard.eaf", "talk-review.xlsx")
    )
    ends = [segment.standard[0].split(None, 1)[1] for segment in open_document(layered).segments]
    assert ends == ["haben ein Heim.", "Heim ist gross.", "es riesig?"]
    assert {"Heim", "haben", "riesig"} <= {form for u in read_corpus(sheet) for form in u.standard}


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
    pick(page, "Basel")
    expect(said).to_have_text(basel)
    assert copied(page, "dialect-words") == basel
    enter(page, "dialect-place", "Baar")  # a town without data, which is not to become a listed name
    expect(page.locator("#dialect-words h3").first).to_contain_text("In Baar")
    page.locator("#dialect-place input").fill("46.95, 7.45")
    page.get_by_role("button", name="Say it there").click()
    expect(page.locator("#dialect-words h3").first).to_have_text("In 46.95, 7.45")
    pick(page, "kinder")
    places = [place for place in dialectalizer_of(varieties["gsw"]).places if place.located]
    expect(drawn_map(page, "word-map", "ching")).to_have_count(len(places))


def test_dictionary(page, dictionaries):
    open_tab(page, "Dictionary")
    expect(page.locator("#entry h3")).to_have_text("haben")
    page.locator("#headword input, #headword textarea").fill("viu")
    page.get_by_role("button", name="Look up").click()
    expect(page.locator("#entry tr", has_text="Köniz")).to_contain_text("viu (")
    expect(drawn_map(page, "entry-map", "the word “viel”")).to_have_count(SWISS_PLACES)
    upload(page, "dictionaries", *dictionaries)
    page.get_by_label("Word", exact=True).fill("dog")
    page.get_by_label("From", exact=True).fill("eng")
    page.get_by_role("button", name="Find translations").click()
    expect(page.locator("#candidates tr", has_text="chien")).to_contain_text("spa:perro")
    upload(page, "dictionaries", dictionaries[0])
    expect(page.locator("#candidates")).to_be_empty()


def test_examples_follow_the_language_and_typed_texts_stay(page, varieties):
    open_tab(page, "Dictionary")
    pick(page, "nicht")
    pick(page, "Slovene")
    expect(page.locator("#entry h3")).to_have_text("kaj")
    enter(page, "headword", "tudi")
    open_tab(page, "To dialect")
    expect(page.locator("#dialect-words h3").first).to_have_text("In Ljubljana")
    enter(page, "standard-text", "Wir haben Milch.")
    pick(page, "Swiss German")
    expect(page.locator("#dialect-place input")).not_to_have_value("Ljubljana")
    expect(page.locator("#standard-text textarea")).to_have_value("Wir haben Milch.")
    place = page.locator("#dialect-place input").input_value()
    said = dialectalize(varieties["gsw"], "Wir haben Milch.", place).data["text"]
    expect(page.locator("#dialect-words .dn-text")).to_have_text(said)


def test_typed_text_outlives_a_link_and_a_network_cut_in_the_browser_alone(page, server):
    open_tab(page, "Normalize")
    box, sent = page.get_by_label("Dialect text"), []
    enter(page, "normalize-place", "")
    expect(page.locator("#likeness-map")).to_have_css("opacity", "1")
    open_tab(page, "Results")
    page.on("request", lambda request: sent.append(request.post_data or ""))
    open_tab(page, "Normalize")
    box.fill("es huus am see")
    open_tab(page, "Results")
    page.goto(f"{server.url}robots.txt")
    page.go_back()
    expect(page.get_by_role("tab", name="Results")).to_have_attribute("aria-selected", "true")
    assert not any("am see" in data for data in sent)
    open_tab(page, "Normalize")
    expect(page.locator("#standard-words .dn-given").last).to_have_text("see")
    page.context.set_offline(True)
    page.locator("#normalize-button").click()
    expect(page.get_by_text("Attempting reconnection").first).to_be_visible()
    box.fill("es huus am bach")
    with page.expect_navigation():
        page.context.set_offline(False)
    expect(box).to_have_value("es huus am bach")
    expect(page.locator("#standard-words .dn-given").last).to_have_text("bach")


def test_no_tab_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 740})
    for name in ("Normalize", "Transcript", "Embeddings", "Maps", "To dialect", "Dictionary", "Results"):
        open_tab(page, name)
        expect(page.get_by_role("tab", name=name, exact=True)).to_have_attribute("aria-selected", "true")
        edges = page.locator(".dn-pane:visible").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().right)"
        )
        assert edges and max(edges) <= 375, name
