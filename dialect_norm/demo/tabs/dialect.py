"""To dialect: a standard text as it is said at one place, and one word at all of them."""

from contextlib import suppress

import gradio as gr

from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo import views
from dialect_norm.demo.figures import figure_html
from dialect_norm.demo.messages import MAX_CHARACTERS, sentence, typed
from dialect_norm.demo.page import Page, first_example, pane
from dialect_norm.demo.places import PlaceField, suggestions
from dialect_norm.demo.variety import Variety, dialectalizer_of
from dialect_norm.demo.views import Answer
from dialect_norm.demo.words import Word, words_html
from dialect_norm.dialectometry import Table
from dialect_norm.maps import to_table
from dialect_norm.maps.notation import explain_signs

COMPARED_CHARACTERS = 300  # a longer text is not shown for other places too


def dialectalize(variety: Variety, text: str, place: str | None = None) -> Answer:
    """Standard text in the dialect of a place: a town, or coordinates such as 46.95,7.45."""
    dialectalizer = dialectalizer_of(variety)
    text = typed(text, "some standard text", MAX_CHARACTERS)
    said = dialectalizer(text, typed(place) or None)
    words = [Word(word.standard, [(f.text, f.probability) for f in word.forms]) for word in said.words]
    name, notes = said.place.name if said.place else None, list(map(sentence, said.notes))

    def panes() -> list[str]:
        others = [other for other in _examples(variety) if other != name and len(text) <= COMPARED_CHARACTERS]
        table = Table(["place", "text"], [[other, dialectalizer(text, other).text] for other in others])
        return [
            views.heading(f"In {name}" if name else "Over all places")
            + views.note(*notes)
            + words_html(said.text, words, "Probability there", "dialect.txt")
            + views.note(explain_signs(form for word in words for form, _ in word.forms))
            + views.table_html(table, "Elsewhere") * bool(others)
        ]

    records = [word.record("standard", "dialect") for word in words]
    return Answer({"text": said.text, "place": name, "words": records, "notes": notes}, panes)


def word_map(variety: Variety, word: str) -> Answer:
    """The generated forms of a standard word or short phrase at every place."""
    drawn = dialectalizer_of(variety).word_map(typed(word, "a word"))
    return Answer(
        Table.of(*to_table(drawn)).records(), lambda: [figure_html(lambda: drawn.naming(_examples(variety)))]
    )


def _examples(variety: Variety) -> list[str]:
    return list(variety.examples.places) or [place.name for place in dialectalizer_of(variety).places[:6]]


def _start(variety: Variety) -> tuple[object, ...]:
    examples = _examples(variety)
    places = sorted({*examples, *(place.name for place in dialectalizer_of(variety).places)})
    return (
        *first_example(variety.examples.standard),
        *first_example(examples),
        suggestions("dialect", dict.fromkeys(places, "")),
        *first_example(variety.examples.words),
    )


def warm_up(variety: Variety) -> None:
    for word in variety.examples.words[:1]:
        word_map(variety, word)
    with suppress(DialectNormError):  # An unknown name loads both lists of towns.
        dialectalizer_of(variety).locate("?")


def lay_out(page: Page, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=1):
            text = gr.Textbox(label="Standard text", lines=1, max_lines=8, elem_id="standard-text")
            examples, picked = page.chips("Example sentences", text)
            with gr.Row(elem_classes="dn-controls"):
                place = PlaceField("dialect", "Place: any town, or coordinates", "All places together")
                button = gr.Button("Say it there", variant="primary")
            places, place_picked = page.chips("Example places", place.box)
            said = pane("dialect-words")
        with gr.Column(scale=1):
            word = gr.Textbox(label="One word across the map", submit_btn="Map", elem_id="mapped-word")
            words, word_picked = page.chips("Example words", word)
            drawn = pane("word-map")
    pane("dialect-command", views.command("rules transcripts/ --speakers speakers.csv -o my.rules"))
    started = page.follow(tab, _start, [text, examples, place.box, places, place.names, word, words])
    asked = [started, picked, place_picked, button.click, text.submit, *place.triggers]
    page.action(dialectalize, asked, [text, place.box], [said])
    page.action(word_map, [started, word_picked, word.submit], [word], [drawn])
