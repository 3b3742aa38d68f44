"""Embeddings: the speakers as points, on a map and as a tree, in the same colours."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import gradio as gr
import numpy as np

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo import views
from dialect_norm.demo.figures import figure_html
from dialect_norm.demo.messages import typed
from dialect_norm.demo.page import Page, offered, open_list, pane
from dialect_norm.demo.variety import Variety, by_speaker, forget, kept, normalizer_of, stand_in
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
from dialect_norm.dialectometry.reporting.charts import dendrogram, scatter
from dialect_norm.dialectometry.reporting.colouring import MOST_CATEGORIES, Colouring, by_values
from dialect_norm.dialectometry.similarity.projection import METHODS

SOURCES = {"model": "The model's embeddings", "counts": "Counted variants"}
CLUSTERS = range(2, 11)
USUAL_CLUSTERS = 6
ENOUGH_SPEAKERS = 10  # with fewer in the model, the tab opens on the corpus's
_AGREEMENT = "Both are 1 where the clusters are those groups. By chance, the adjusted Rand index is 0."
POSITION = "position"  # to colour by the three dimensions, as red, green and blue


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
    k = min(int(clusters), len(_speakers(variety, vectors).sites))
    projection, found = _projection(variety, vectors, method), _clusters(variety, vectors, k)
    sites = found.vectors.sites
    values = found.labels if colour_by == "cluster" else [site.facts.get(colour_by) for site in sites]
    told = {"cluster": found.labels} | ({} if colour_by == POSITION else {colour_by: values})

    def panes() -> list[str]:
        colouring: Colouring = (
            projection.colours() if colour_by == POSITION else by_values(sites, colour_by, values, projection)
        )
        points, tree = scatter(projection, colouring), dendrogram(found, colouring)
        findings = found.findings(None if colour_by in ("cluster", POSITION) else colour_by)[:1]
        return [
            figure_html(lambda: points),
            figure_html(lambda: points.map or projection.map()),  # which says why there is none
            figure_html(lambda: tree) + views.note(*findings, _AGREEMENT * bool(findings)),
        ]

    rows = enumerate(projection.table().records())
    return Answer([row | {fact: cells[n] for fact, cells in told.items()} for n, row in rows], panes)


@kept
def _vectors(variety: Variety, source: str) -> Vectors:
    if source == "counts":
        found = profiles(by_speaker(variety))
        return Vectors(found.name, found.by, found.sites, found.values)  # without its counts, twice as large
    normalizer = normalizer_of(variety)
    normalizer.name = f"the {variety.title} model"  # for the titles
    if variety.survey_source is None:
        return label_embeddings(normalizer)
    survey = by_speaker(variety)
    return label_embeddings(normalizer, Corpus(list(map(stand_in, survey.sites)), survey.origin))


@kept
def _speakers(variety: Variety, source: str) -> Vectors:
    """The vectors without their values, which no chart needs."""
    vectors = _vectors(variety, source)
    return replace(vectors, values=np.empty((len(vectors.sites), 0)))


@kept
def _projection(variety: Variety, source: str, method: str) -> Projection:
    return replace(project(_vectors(variety, source), method), vectors=_speakers(variety, source))


@kept
def _clusters(variety: Variety, source: str, k: int) -> Clusters:
    return replace(cluster(_vectors(variety, source), k, rounds=0), vectors=_speakers(variety, source))


def _facts(variety: Variety, source: str) -> list[str]:
    """Those that tell the speakers apart in few enough colours."""
    sites = _speakers(variety, source).sites
    names = dict.fromkeys(["area", *(name for site in sites for name in site.facts)])
    sizes = {name: len({site.facts.get(name) for site in sites} - {None}) for name in names}
    facts = [name for name in names if 1 < sizes[name] <= min(MOST_CATEGORIES, len(sites) - 1)]
    facts.insert("area" in facts, "cluster")
    return list(dict.fromkeys([POSITION, *facts]))


def _colours(variety: Variety, source: str, chosen: str | None = None) -> dict[str, object]:
    facts = _facts(variety, source)
    titles = ["position (RGB)" if fact == POSITION else fact.replace("_", " ") for fact in facts]
    return offered(list(zip(titles, facts, strict=True)), chosen if chosen in facts else facts[0])


def _start(variety: Variety) -> tuple[object, ...]:
    try:
        is_enough = len(_speakers(variety, "model").sites) >= ENOUGH_SPEAKERS
    except DialectNormError:
        is_enough = False
    source = "model" if is_enough or variety.survey_source is None else "counts"
    return source, _colours(variety, source)


def warm_up(variety: Variety, sources: Iterable[str] = SOURCES) -> None:
    """Once every choice has its result, the vectors can go."""
    for source in sources:
        with suppress(DialectNormError):  # A user's variety may have one of the two.
            for k in CLUSTERS:
                _clusters(variety, source, min(k, len(_speakers(variety, source).sites)))
            for method in METHODS:
                _projection(variety, source, method)
            forget(variety, _vectors, source)


def lay_out(page: Page, tab: gr.Tab) -> None:
    about = (
        "Each point is a speaker or a place: the vector that the model has for it, or how often it has each "
        "variant. Neither is told where anybody lives. Point at one to see who it is, and click it for the map."
    )
    pane("embeddings-about", views.note(about))
    with gr.Row():
        sources = [(title, name) for name, title in SOURCES.items()]
        source = gr.Radio(sources, value="model", label="Vectors", scale=5, min_width=280)
        methods = [(title, name) for name, title in METHODS.items()]
        method = gr.Radio(methods, value="pca", label="Projection", scale=3, min_width=280)
        colour = open_list("Colour by", "colour-by")
        k = gr.Slider(CLUSTERS[0], CLUSTERS[-1], USUAL_CLUSTERS, step=1, label="Clusters", scale=2)
    with gr.Row(elem_id="speakers"):
        points, drawn, tree = pane("points"), pane("speaker-map"), pane("tree")
    pane("embeddings-command", views.command("embeddings CORPUS --model MODEL -o map.html --plot points.svg"))
    started = page.follow(tab, _start, [source, colour])
    switched = page.prepare(_colours, source.input, [source, colour], colour)
    triggers = [started, switched, method.input, colour.select, k.change]
    page.action(embeddings, triggers, [source, method, colour, k], [points, drawn, tree])
