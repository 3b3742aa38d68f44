"""Normalize: a typed text word by word, and the places that it is most like."""

import gradio as gr

from dialect_norm.core.errors import listing
from dialect_norm.demo import views
from dialect_norm.demo.figures import figure_html
from dialect_norm.demo.messages import MAX_CHARACTERS, typed
from dialect_norm.demo.page import Page, first_example, offered, open_list, pane
from dialect_norm.demo.tabs import transcript
from dialect_norm.demo.variety import Variety, by_place, kept, normalizer_of
from dialect_norm.demo.views import Answer, Word
from dialect_norm.dialectometry import Locator

SHOWN_PLACES = 5


def normalize(variety: Variety, text: str, place: str | None = None) -> Answer:
    """The standard text, and each word's confidence and alternatives. `place` is a location, area or speaker."""
    normalizer = normalizer_of(variety)
    result = normalizer(typed(text, "some dialect", MAX_CHARACTERS), typed(place) or None)
    words = [Word(t.dialect, [(t.standard, t.confidence), *t.alternatives]) for t in result.tokens]
    misfit = normalizer.misfit()
    doubt = str(misfit or "")
    if not (misfit and misfit.better) and (unknown := listing(normalizer.unknown_characters)):
        doubt += f" The model has never seen these characters, and may misread their words: {unknown}"
    return Answer(
        {
            "text": result.text,
            "words": [word.record("dialect", "standard") for word in words],
            "misfit": misfit and str(misfit),
        },
        lambda: [views.words_html(result.text, words, "Confidence") + views.note(doubt.strip())],
    )


def locate(variety: Variety, text: str) -> Answer:
    """The places of the corpus, from the most like the text to the least, with the words that speak for each."""
    text = typed(text, "some dialect", MAX_CHARACTERS)
    likeness = _locator(variety)(text)
    best = likeness.table(SHOWN_PLACES)
    best = best.only(*(name for name in (likeness.by, "area", "words", "score") if name in best.names))
    return Answer(
        likeness.table().records(),
        lambda: [figure_html(likeness.map), views.table_html(best, "The places that it is most like")],
    )


@kept
def _locator(variety: Variety) -> Locator:
    return Locator(by_place(variety))


def _start(variety: Variety) -> tuple[object, ...]:
    labels = normalizer_of(variety).info.labels.members if variety.model_source else {}
    named = [label.partition(":") for label in sorted(labels)]
    places = [
        (name + " (area)" * (kind == "area"), f"{kind}:{name}")
        for wanted in ("area", "location")
        for kind, _, name in named
        if kind == wanted
    ] or [(name, f"{kind}:{name}") for kind, _, name in named if kind == "speaker"]
    return *first_example(variety.examples.dialect), offered([("Anywhere", ""), *places], "")


def warm_up(variety: Variety) -> None:
    for text in variety.examples.dialect[:1]:
        normalize(variety, text)
        locate(variety, text).panes()


def lay_out(page: Page, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=6):
            text = gr.Textbox(label="Dialect text", lines=2, max_lines=8, elem_id="dialect-text")
            examples, picked = page.chips("Examples", text)
            with gr.Row(elem_classes="dn-controls"):
                place = open_list("Where it is from (optional)", "normalize-place")
                button = gr.Button("Normalize", variant="primary", elem_id="normalize-button")
            words, places = pane("standard-words"), pane("like-places")
        with gr.Column(scale=5):
            likeness = pane("likeness-map")
    transcript.add_section(page, place)
    pane("normalize-command", views.command("normalize interview.eaf --model fin -o interview-standard.eaf"))
    started = page.follow(tab, _start, [text, examples, place])
    asked = [started, picked, button.click, text.submit]
    page.action(normalize, [*asked, place.select], [text, place], [words])
    page.action(locate, asked, [text], [likeness, places])
