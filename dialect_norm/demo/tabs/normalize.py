"""Normalize: a typed text word by word, and the places that it is most like."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import gradio as gr

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.result import Token
from dialect_norm.demo import views
from dialect_norm.demo.figures import figure_html
from dialect_norm.demo.messages import MAX_CHARACTERS, answered, sentence, typed
from dialect_norm.demo.page import Page, first_example, pane, stored
from dialect_norm.demo.places import PlaceField, label_for, model_places, suggestions
from dialect_norm.demo.variety import Variety, by_place, kept_in_use, normalizer_of
from dialect_norm.demo.views import Answer
from dialect_norm.demo.words import Word, words_html
from dialect_norm.dialectometry import Locator
from dialect_norm.formats.review_sheet.cells import NOTHING
from dialect_norm.formats.review_sheet.recasing import recased
from dialect_norm.text.assembly import replace_words

SHOWN_PLACES = 5


def normalize(variety: Variety, text: str, place: str | None = None) -> Answer:
    """The standard text, and each word's confidence and alternatives. `place` is a town, area or speaker."""
    return _normalized(variety, text, place, lambda keys: {})


def correct(variety: Variety, text: str, corrections: dict[str, str], place: str | None = None) -> Answer:
    """As /normalize, with your own forms for some words, by their positions from 0: {"3": "kalaan"}."""

    def by_position(keys: Sequence[str]) -> dict[str, str]:
        positions = {str(position): key for position, key in enumerate(keys)}
        if not isinstance(corrections, dict) or not corrections.keys() <= positions.keys():
            raise DialectNormError(
                f"Give each correction under its word's position, from 0 to {len(keys) - 1}."
            )
        return {positions[position]: typed(form, "a form") for position, form in corrections.items()}

    return _normalized(variety, text, place, by_position)


def _as_corrected(variety: Variety, text: str, place: str | None, corrections: str | None) -> Answer:
    return _normalized(variety, text, place, lambda keys: answered(corrections))


def _keys(variety: Variety, tokens: Sequence[Token]) -> Iterator[str]:
    """A word is known by its neighbours, so that its correction outlives an edit elsewhere in the text."""
    words, seen = ["", *(token.dialect for token in tokens), ""], Counter[tuple[str, ...]]()
    for around in zip(words, words[1:], words[2:], strict=False):
        seen[around] += 1
        yield views.field_key(variety.title, around, seen[around])


def _word(token: Token, key: str, correction: str | None) -> Word:
    if correction is not None:  # It gets its capitals and marks as one in a review sheet does.
        correction = recased("" if correction == NOTHING else correction, token.dialect, token.standard)
    return Word(token.dialect, [(token.standard, token.confidence), *token.alternatives], key, correction)


def _normalized(
    variety: Variety, text: str, place: str | None, by_key: Callable[[Sequence[str]], Mapping[str, str]]
) -> Answer:
    normalizer, text = normalizer_of(variety), typed(text, "some dialect", MAX_CHARACTERS)
    label, notes = label_for(variety, place)
    tokens = normalizer(text, label).tokens
    keys = list(_keys(variety, tokens))
    corrections = by_key(keys)
    words = [_word(token, key, corrections.get(key)) for token, key in zip(tokens, keys, strict=True)]
    standard = replace_words(text, (replace(t, standard=w.form) for t, w in zip(tokens, words, strict=True)))
    misfit = normalizer.misfit()
    doubt = str(misfit or "")
    if not (misfit and misfit.better) and (unknown := listing(normalizer.unknown_characters)):
        doubt += f" The model has never seen these characters, and may misread their words: {unknown}"
    return Answer(
        {
            "text": standard,
            "words": [word.record("dialect", "standard") for word in words],
            "misfit": misfit and str(misfit),
            "notes": notes,
        },
        lambda: [
            views.form("corrections", words_html(standard, words, "Confidence", "standard.txt"))
            + views.note(*notes, sentence(doubt.strip()))
        ],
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


@kept_in_use
def _locator(variety: Variety) -> Locator:
    return Locator(by_place(variety))


def _start(variety: Variety) -> tuple[object, ...]:
    return *first_example(variety.examples.dialect), "", suggestions("normalize", model_places(variety))


def warm_up(variety: Variety) -> None:
    for text in variety.examples.dialect[:1]:
        normalize(variety, text)
        locate(variety, text).panes()


def lay_out(page: Page, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=6):
            text = gr.Textbox(label="Dialect text", lines=1, max_lines=8, elem_id="dialect-text")
            examples, picked = page.chips("Examples", text)
            with gr.Row(elem_classes="dn-controls"):
                place = PlaceField("normalize", "Where it is from (optional)")
                button = gr.Button("Normalize", variant="primary", elem_id="normalize-button")
            words, places = pane("standard-words"), pane("like-places")
        with gr.Column(scale=5):
            likeness = pane("likeness-map")
    pane("normalize-command", views.command("normalize talk.txt --model fin -o talk-standard.txt"))
    started = page.follow(tab, _start, [text, examples, *place.controls])
    asked = [started, picked, button.click, text.submit, *place.triggers]
    page.show(_as_corrected, [*asked, words.submit], [text, place.box, stored("corrections")], [words])
    page.endpoint(normalize, [text, place.box])
    page.endpoint(correct, [text, gr.JSON(visible=False), place.box])
    page.action(locate, asked, [text], [likeness, places])
