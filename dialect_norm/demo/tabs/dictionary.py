"""Dictionary: the variants of a word that were heard at each place."""

from collections import defaultdict

import gradio as gr

from dialect_norm.core.errors import listing
from dialect_norm.core.folding import fold
from dialect_norm.demo import views
from dialect_norm.demo.figures import figure_html
from dialect_norm.demo.messages import typed
from dialect_norm.demo.page import Page, first_example, pane
from dialect_norm.demo.tabs import translation
from dialect_norm.demo.variety import Variety, by_place, kept
from dialect_norm.demo.views import Answer
from dialect_norm.dialectometry import Table, word_variants
from dialect_norm.lexicon import DialectDictionary


def dictionary(variety: Variety, word: str) -> Answer:
    """A standard word's variants at each place, with their counts. A dialect form leads to its standard word."""
    word, entries = typed(word, "a word"), _entries(variety)
    meanings = list(entries.standards(word))
    standard = entries.headword(word)
    places = entries.variants(standard)
    others = [meaning for meaning in meanings if meaning != standard]
    table = Table(
        ["place", "variants"],
        [[place, ", ".join(f"{form} ({n})" for form, n in said.items())] for place, said in places.items()],
    )
    about = f"Heard {entries.words[standard]:,} times, at {len(places)} of {len(entries.places)} places."
    also = f" “{word}” also stands for: {listing(others)}." * bool(others)
    also += f" For that word itself, look up standard:{word}." * (fold(word) in others)
    return Answer(
        {"standard": standard, "places": places, "other_meanings": others},
        lambda: [
            views.heading(standard) + views.note(about + also) + views.table_html(table),
            figure_html(lambda: word_variants(by_place(variety), standard).map().naming(list(places))),
        ],
    )


@kept
def _entries(variety: Variety) -> DialectDictionary:
    survey = by_place(variety)
    survey.require_standard()
    counts: dict[str, dict[str, dict[str, int]]] = {name: defaultdict(dict) for name in survey.names}
    cells, names = survey.counts.tocoo(), survey.names
    order = (-cells.data).argsort(kind="stable")
    for site, pair, count in zip(
        *(a[order].tolist() for a in (cells.row, cells.col, cells.data)), strict=True
    ):
        variant, standard = survey.pairs[pair]
        if variant and standard:
            counts[names[site]][standard][variant] = count
    return DialectDictionary({name: dict(words) for name, words in counts.items()}, survey.by)


def _start(variety: Variety) -> tuple[object, ...]:
    words = list(variety.examples.words)
    return first_example(words[1:] + words[:1])  # The first is on another tab's map already.


def warm_up(variety: Variety) -> None:
    for word in variety.examples.words[:1]:
        dictionary(variety, word)


def lay_out(page: Page, tab: gr.Tab, translations: translation.Translations) -> None:
    with gr.Row():
        with gr.Column(scale=5):
            word = gr.Textbox(
                label="A standard word or a dialect form", submit_btn="Look up", elem_id="headword"
            )
            examples, picked = page.chips("Example headwords", word)
            entry = pane("entry")
        with gr.Column(scale=6):
            drawn = pane("entry-map")
    translation.add_section(page, translations)
    pane("dictionary-command", views.command("lexicon dialects CORPUS -o dictionary.xlsx"))
    started = page.follow(tab, _start, [word, examples])
    page.action(dictionary, [started, picked, word.submit], [word], [entry, drawn])
