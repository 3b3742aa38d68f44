"""Dictionary: the variants of a word that were heard at each place."""

from itertools import chain

import gradio as gr
import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extract

from dialect_norm.core.errors import listing
from dialect_norm.core.folding import fold, tidy
from dialect_norm.demo import views
from dialect_norm.demo.figures import figure_html
from dialect_norm.demo.messages import typed
from dialect_norm.demo.page import Page, first_example, pane
from dialect_norm.demo.tabs import translation
from dialect_norm.demo.variety import Variety, by_place, kept
from dialect_norm.demo.views import Answer
from dialect_norm.dialectometry import Table, word_variants
from dialect_norm.lexicon import DialectDictionary
from dialect_norm.lexicon.dialects import STANDARD
from dialect_norm.text.variants import variant_spelling

SUGGESTED = 20  # words, of which a message names the best


def dictionary(variety: Variety, word: str) -> Answer:
    """A standard word's variants at each place, with their counts. A dialect form leads to its standard word."""
    word = typed(word, "a word")
    entries = _entries(variety, word)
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


def _entries(variety: Variety, typed_word: str) -> DialectDictionary:
    """The entries that the word can lead to. All of them together would take more memory than the model."""
    survey, hashes = by_place(variety), _hashes(variety)
    keys = {
        fold(typed_word.removeprefix(f"{STANDARD}:")).casefold(),
        variant_spelling(tidy(typed_word)).casefold(),
    }
    words = hashes[np.isin(hashes, list(map(hash, keys))).any(axis=1), 1]
    if not len(words):  # Those that are spelled most like it are then suggested.
        alike = extract(min(keys), {standard for _, standard in survey.pairs}, scorer=ratio, limit=SUGGESTED)
        words = np.array([hash(standard.casefold()) for standard, *_ in alike])
    columns = np.flatnonzero(np.isin(hashes[:, 1], words))
    cells, names = survey.counts[:, columns].tocoo(), survey.names
    counts: dict[str, dict[str, dict[str, int]]] = {name: {} for name in names}
    for count, site, pair in sorted(zip((-cells.data).tolist(), cells.row, columns[cells.col], strict=True)):
        variant, standard = survey.pairs[pair]
        if variant and standard:
            counts[names[site]].setdefault(standard, {})[variant] = -count
    return DialectDictionary(counts, survey.by)


@kept
def _hashes(variety: Variety) -> np.ndarray:
    """[pairs, 2]: of each dialect and standard form, in any letter case."""
    survey = by_place(variety)
    survey.require_standard()
    sides = map(hash, map(str.casefold, chain.from_iterable(survey.pairs)))
    return np.fromiter(sides, np.int64).reshape(-1, 2)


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
