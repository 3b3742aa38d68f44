"""Maps: the variants of any feature, the features that pattern in space, and the topics."""

import gradio as gr

from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo import views
from dialect_norm.demo.figures import figure_html
from dialect_norm.demo.messages import typed
from dialect_norm.demo.page import Page, first_example, offered, pane
from dialect_norm.demo.variety import DISCOVERED, Variety, by_place, discovery_of, kept
from dialect_norm.demo.views import Answer
from dialect_norm.dialectometry import (
    Table,
    Topics,
    Variants,
    fit_topics,
    letter_variants,
    word_variants,
)
from dialect_norm.dialectometry.similarity.topics import COMPONENTS, USUAL_COMPONENTS
from dialect_norm.dialectometry.variation.discovery import Feature
from dialect_norm.maps.notation import explain_signs

SHOWN_VARIANTS = 10  # as many as a map has colours
ITEMS = {"words": "Words", "3-grams": "Letter trigrams"}
_NOTATION = (
    'Standard letters, or a whole "word" in quotes. A context follows a slash: '
    "V is a vowel, C a consonant, # a word edge, and _ the letters."
)
_CHANGES = (
    "Each reads standard → dialect / context. ∅ is nothing, _ the letters' place, # a word's edge and V any vowel. "
    "A capital on the dialect's side is the transcribers' sign for a sound of its own."
)
_QUOTES = "\"'“”„«»"


def variants(variety: Variety, feature: str) -> Answer:
    """p(variant | standard) at each place. `feature` is letters (d), with a context (d / V_V), or a "word"."""
    feature = typed(feature, "a feature")
    if feature[0] in _QUOTES:
        found = word_variants(by_place(variety), feature.strip(_QUOTES))
    else:
        letters, _, context = map(str.strip, feature.partition("/"))
        found = letter_variants(by_place(variety), letters, context)
    return Answer(found.table().records(), lambda: [_overall(found), figure_html(found.map)])


def discovered(variety: Variety, rank: int = 1) -> Answer:
    """The sound changes that pattern most strongly in space, and the variants of the one with this rank."""
    discovery = discovery_of(variety)
    if rank not in range(1, len(discovery.features) + 1):
        raise DialectNormError(f"Pick a feature from 1 to {len(discovery.features)}.")
    feature = discovery.features[rank - 1]
    found = discovery.variants(feature)
    strength = (
        f"{_name(feature)} is said {feature.count:,} times. Moran's I is {feature.moran:.2f}, where 1 means that "
        f"neighbouring places are alike and 0 is chance. {feature.between:.0%} of the variance lies between places."
    )
    return Answer(
        {"features": discovery.table().records(), "variants": found.table().records()},
        lambda: [views.note(strength) + _overall(found), figure_html(found.map)],
    )


def topics(variety: Variety, count: int = USUAL_COMPONENTS, items: str = "words") -> Answer:
    """Dialect components from the dialect words alone, by NMF, and each place's share of them."""
    if count not in COMPONENTS or items not in ITEMS:
        raise DialectNormError("Choose a whole number of topics, and what they are made of.")
    found = _topics(variety, min(int(count), len(by_place(variety).sites)), items)
    overview = Table(["topic", "places", "most typical"], found.overview(8).rows)
    return Answer(
        {"topics": found.item_table().records(), "places": found.table().records()},
        lambda: [views.table_html(overview), figure_html(found.map)],
    )


def _overall(found: Variants) -> str:
    rows = [
        [variant, count, views.percent(share), places, words.replace(" → ", "\u00a0→\u00a0")]
        for variant, count, share, places, words in found.overall().rows
    ]
    table = Table(["variant", "count", "share", "places", "examples"], rows[:SHOWN_VARIANTS])
    rarer = len(rows) - SHOWN_VARIANTS
    signs = explain_signs(found.variants[:SHOWN_VARIANTS])
    return views.table_html(table) + views.note(
        f"And {rarer:,} rarer ones, which the CSV has." * (rarer > 0), signs
    )


@kept
def _topics(variety: Variety, count: int, items: str) -> Topics:
    return fit_topics(by_place(variety), count, items=items)


def _name(feature: Feature) -> str:
    return f"{feature.standard} → {feature.variant}" + f" / {feature.context}" * bool(feature.context)


def _ranks(variety: Variety) -> dict[str, object]:
    return offered([(_name(feature), n) for n, feature in enumerate(discovery_of(variety).features, 1)], 1)


def _start(variety: Variety) -> tuple[object, ...]:
    examples = [*variety.examples.features, *(f'"{word}"' for word in variety.examples.words[:3])]
    return *first_example(examples), gr.Tabs(selected="feature")


def warm_up(variety: Variety) -> None:
    for feature in variety.examples.features[:1]:
        variants(variety, feature)
    topics(variety)
    discovery_of(variety)


def lay_out(page: Page, tab: gr.Tab) -> None:
    with gr.Row(elem_id="features"):
        with gr.Column(), gr.Tabs(elem_classes="dn-inner") as inner:
            with gr.Tab("A feature", id="feature") as feature_tab:
                feature = gr.Textbox(label="Feature", info=_NOTATION, submit_btn="Map", elem_id="feature")
                examples, picked = page.chips("Example features", feature)
            with gr.Tab("Discovered", id="discovered") as discovered_tab:
                about = "The changes that pattern most strongly in space, found with no list to go by."
                pane("discovered-about", views.note(about, _CHANGES))
                ranks = list(range(1, DISCOVERED + 1))
                rank = gr.Radio(ranks, value=1, label="Features", container=False, elem_classes="dn-chips")
            with gr.Tab("Topics", id="topics") as topics_tab:
                about = "Dialect components from the transcripts alone, with no standard layer."
                pane("topics-about", views.note(about))
                with gr.Row():
                    count = gr.Slider(COMPONENTS[0], COMPONENTS[-1], USUAL_COMPONENTS, step=1, label="Topics")
                    kinds = [(title, name) for name, title in ITEMS.items()]
                    items = gr.Radio(kinds, value="words", label="Made of", min_width=260)
        drawn, table = pane("feature-map"), pane("feature-table")
    pane("maps-command", views.command("report interviews/ --speakers places.csv --model fin -o report"))
    panes = [table, drawn]
    started = page.follow(tab, _start, [feature, examples, inner])
    listed = page.prepare(_ranks, discovered_tab.select, [], rank)
    page.action(variants, [started, picked, feature.submit, feature_tab.select], [feature], panes)
    page.action(discovered, [listed, rank.input], [rank], panes)
    page.action(topics, [topics_tab.select, count.change, items.input], [count, items], panes)
