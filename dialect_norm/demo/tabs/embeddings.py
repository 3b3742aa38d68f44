"""Embeddings: the speakers as points, as colours on a map, and as a tree."""

from dataclasses import replace
from typing import Any

import gradio as gr

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo import views
from dialect_norm.demo.figures import figure_html
from dialect_norm.demo.messages import typed
from dialect_norm.demo.page import Page, offered, open_list, pane
from dialect_norm.demo.variety import Variety, by_speaker, kept, normalizer_of, stand_in
from dialect_norm.demo.views import Answer
from dialect_norm.dialectometry import (
    Clusters,
    Projection,
    Vectors,
    cluster,
    label_embeddings,
    profiles,
    project,
)
from dialect_norm.dialectometry.reporting.charts import MOST_CATEGORIES, Chart, dendrogram, scatter
from dialect_norm.dialectometry.similarity.projection import METHODS

SOURCES = {"model": "The model's embeddings", "counts": "Counted variants"}
CLUSTERS = range(2, 11)
USUAL_CLUSTERS = 6
ENOUGH_SPEAKERS = 10  # with fewer in the model, the tab opens on the corpus's
POINTS_SIZE = 12.5, 4.6  # inches, for the width of the page
UNNAMED_SIZE, LETTER = (7.0, 7.0), 0.052  # inches, of a dendrogram and of a letter in its names
MOST_NAMED = 120  # leaves; more names than these take over a second to draw


def embeddings(
    variety: Variety,
    vectors: str = "model",
    method: str = "pca",
    colour_by: str | None = None,
    clusters: int = USUAL_CLUSTERS,
) -> Answer:
    """Each speaker in three dimensions, with their cluster and their value of `colour_by`."""
    if vectors not in SOURCES or method not in METHODS or clusters not in CLUSTERS:
        raise DialectNormError("Choose the vectors, the method and a whole number of clusters first.")
    colour_by, facts = typed(colour_by) or "cluster", _facts(variety, vectors)
    if colour_by not in facts:
        raise DialectNormError(
            f'These speakers do not differ in "{colour_by}". Colour by: {", ".join(facts)}.'
        )
    k = min(int(clusters), len(_vectors(variety, vectors).sites))
    projection, found = _projection(variety, vectors, method), _clusters(variety, vectors, k)
    sites = [
        replace(site, facts=site.facts | {"cluster": label})
        for site, label in zip(found.vectors.sites, found.labels, strict=True)
    ]
    coloured = replace(projection, vectors=replace(projection.vectors, sites=sites))
    rows = zip(projection.table().records(), sites, strict=True)
    findings = found.findings(None if colour_by == "cluster" else colour_by)[:1]
    return Answer(
        [row | {fact: site.facts.get(fact) for fact in ("cluster", colour_by)} for row, site in rows],
        lambda: [
            figure_html(lambda: replace(scatter(coloured, colour_by), size=POINTS_SIZE))
            + views.note(f"{len(sites)} speakers. {projection}"),
            _map(variety, vectors, method),
            _tree(variety, vectors, k) + views.note(*findings),
        ],
    )


@kept
def _vectors(variety: Variety, source: str) -> Vectors:
    if source == "counts":
        return profiles(by_speaker(variety))
    normalizer = normalizer_of(variety)
    if variety.survey_source is None:
        return label_embeddings(normalizer)
    survey = by_speaker(variety)
    return label_embeddings(normalizer, Corpus(list(map(stand_in, survey.sites)), survey.origin))


@kept
def _projection(variety: Variety, source: str, method: str) -> Projection:
    return project(_vectors(variety, source), method)


@kept
def _clusters(variety: Variety, source: str, k: int) -> Clusters:
    return cluster(_vectors(variety, source), k, rounds=0)


@kept
def _map(variety: Variety, source: str, method: str) -> str:
    return figure_html(_projection(variety, source, method).map)


@kept
def _tree(variety: Variety, source: str, k: int) -> str:
    """With fixed margins, since fitting them to the speakers' names takes as long as drawing."""
    from matplotlib.text import Annotation

    found = _clusters(variety, source, k)
    tree, is_named = dendrogram(found), len(found.labels) <= MOST_NAMED
    width, height = tree.size if is_named else UNNAMED_SIZE

    def draw(figure: Any) -> None:
        figure.set_layout_engine(None)
        tree.draw(figure)
        names = [text for text in figure.axes[0].texts if not isinstance(text, Annotation)]
        for name in () if is_named else names:
            name.remove()
        room = 0.2 + is_named * LETTER * max((len(name.get_text()) for name in names), default=0)
        figure.subplots_adjust(0.2 / width, 0.5 / height, 1 - room / width, 0.98 - 0.25 / height)

    return figure_html(lambda: Chart(tree.title, (width, height), draw))


def _facts(variety: Variety, source: str) -> list[str]:
    """Those that tell the speakers apart in few enough colours."""
    sites = _vectors(variety, source).sites
    names = dict.fromkeys(["area", *(name for site in sites for name in site.facts)])
    sizes = {name: len({site.facts.get(name) for site in sites} - {None}) for name in names}
    facts = [name for name in names if 1 < sizes[name] <= min(MOST_CATEGORIES, len(sites) - 1)]
    facts.insert("area" in facts, "cluster")
    return list(dict.fromkeys(facts))


def _colours(variety: Variety, source: str, chosen: str | None = None) -> dict[str, object]:
    facts = _facts(variety, source)
    return offered(
        [(fact.replace("_", " "), fact) for fact in facts], chosen if chosen in facts else facts[0]
    )


def _start(variety: Variety) -> tuple[object, ...]:
    try:
        is_enough = len(_vectors(variety, "model").sites) >= ENOUGH_SPEAKERS
    except DialectNormError:
        is_enough = False
    source = "model" if is_enough or variety.survey_source is None else "counts"
    return source, _colours(variety, source)


def warm_up(variety: Variety) -> None:
    for source in SOURCES:
        embeddings(variety, source).panes()
        for method in METHODS:
            _map(variety, source, method)


def lay_out(page: Page, tab: gr.Tab) -> None:
    about = (
        "Each point is a speaker: the vector that the model has for them, or how often they say each variant. "
        "Neither is told where anybody lives."
    )
    pane("embeddings-about", views.note(about))
    with gr.Row():
        sources = [(title, name) for name, title in SOURCES.items()]
        source = gr.Radio(sources, value="model", label="Vectors", scale=5, min_width=280)
        methods = [(title, name) for name, title in METHODS.items()]
        method = gr.Radio(methods, value="pca", label="Projection", scale=3, min_width=280)
        colour = open_list("Colour by", "colour-by")
        k = gr.Slider(CLUSTERS[0], CLUSTERS[-1], USUAL_CLUSTERS, step=1, label="Clusters", scale=2)
    points = pane("points")
    with gr.Row():
        with gr.Column():
            rgb = pane("rgb-map")
        with gr.Column():
            tree = pane("tree")
    pane("embeddings-command", views.command("embeddings CORPUS --model MODEL -o map.html --plot points.svg"))
    started = page.follow(tab, _start, [source, colour])
    switched = page.prepare(_colours, source.input, [source, colour], colour)
    triggers = [started, switched, method.input, colour.select, k.change]
    page.action(embeddings, triggers, [source, method, colour, k], [points, rgb, tree])
