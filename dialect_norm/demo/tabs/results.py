"""Results: the scores that the bundled models record, and the pages that have their methods."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr
from markdown_it import MarkdownIt
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from dialect_norm.core.catalog import CITATION, CONFIGS, MODELS, URL
from dialect_norm.demo.page import Page, pane
from dialect_norm.dialectometry.reporting.pages import page as whole_page
from dialect_norm.models.folder import ModelInfo, bundled_path

# A checkout has the page among its docs, and a wheel has a copy that is made when it is built.
_PAGES = (Path(__file__).parents[1] / "results.md", Path(__file__).parents[3] / "docs" / "results.md")


def results() -> str:
    """The benchmark's tables and their methods, as Markdown."""
    return next(path for path in _PAGES if path.is_file()).read_text("utf-8")


def summary_html() -> str:
    infos = {name: ModelInfo.load(bundled_path(name)) for name in MODELS}
    benchmark, outside = [], []
    for name, info in infos.items():
        model, language = MODELS[name], escape(MODELS[name].title)
        standard, written, *speech = info.outside_scores
        outside.append([language, *map(_errors, ([standard], [written], speech))])
        if model.config in CONFIGS:
            report = info.scores[0]
            plain, common = (report["baselines"][key]["accuracy"] for key in ("leave_as_is", "most_frequent"))
            named = f"{language} ({_link(model.corpus.url, model.corpus.title)})"
            benchmark.append(
                [named, f"{plain:.1f}", f"{common:.1f}", f"<b>{report['scores']['accuracy']:.1f}</b>"]
            )
    cards = ", ".join(_link(f"pages/{name}", model.title) for name, model in MODELS.items())
    return (
        "<h2>On the benchmark</h2><p>Percent of words that are right, on the test split: new utterances of known "
        "speakers. The baselines leave each word as it is, or give it the form that it most often had in training. "
        "The Finnish and Norwegian train splits are rebuilt ones, and not the benchmark's own files.</p>"
        + _table(["Language", "Left as it is", "Commonest form", "The model"], benchmark)
        + "<h2>On other text</h2><p>Percent of words that are wrong, in running text that no model trained on. "
        "Written dialect is posts, blogs and news, and new speech is from other speakers or places. "
        "Except in Slovene, the written dialect is model-labelled, and no speaker has checked it. "
        "A star marks a validation split, where there is no test split.</p>"
        + _table(["Language", "Standard text", "Written dialect", "New speech"], outside)
        + f"<h2>More</h2><ul><li>{_link('pages/results', 'All results, with their methods')}: other splits, "
        "speed, new genres and new varieties.</li>"
        f"<li>What each model learned from, and its licence: {cards}.</li>"
        f"<li>{_link(URL, 'The benchmark')}: {escape(CITATION)}</li></ul>"
    )


def _errors(scores: Sequence[dict[str, Any]]) -> str:
    """What follows the comma in a set's kind tells it from another of that kind."""
    cells = (
        f"{score['errors']:.1f}{'*' * ('validation' in score['name'])}"
        + escape(f" ({score['kind'].partition(', ')[2]})".removesuffix(" ()"))
        for score in scores
    )
    return ", or ".join(cells) or "–"


def _link(address: str, text: str) -> str:
    """It opens beside the demo, which keeps what the visitor has typed."""
    return f'<a href="{escape(address)}" target="_blank" rel="noopener noreferrer">{escape(text)}</a>'


def _table(names: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        first, *numbers = cells
        return (
            f"<tr><{tag}>{first}</{tag}>"
            + "".join(f'<{tag} class="number">{n}</{tag}>' for n in numbers)
            + "</tr>"
        )

    return f'<div class="table"><table>{line("th", names)}{"".join(line("td", row) for row in rows)}</table></div>'


def _document(request: Request) -> Response:
    """The results page or a model's card. The other pages of the docs are not here, so only a link's text stays."""
    name = request.path_params["name"]
    if name != "results" and name not in MODELS:
        return PlainTextResponse("There is no such page.", 404)
    text = results() if name == "results" else (bundled_path(name) / "README.md").read_text("utf-8")
    text = re.sub(r"\A---\n.*?\n---\n|<!--.*?-->", "", text, flags=re.DOTALL)
    text = re.sub(r"!?\[([^\]]*)\]\((?!https://)[^)]*\)", r"\1", text)
    html = MarkdownIt("js-default").render(text)
    html = html.replace("<table>", '<div class="table"><table>').replace("</table>", "</table></div>")
    return HTMLResponse(whole_page(f"dialect-norm: {name}", [html]))


ROUTES = [Route("/pages/{name}", _document)]


def lay_out(page: Page, tab: gr.Tab) -> None:
    pane("results", summary_html())
    page.follow(tab, lambda variety: (), [])  # so that the other tabs rest while this one is open
    page.endpoint(results, [], [gr.Textbox(visible=False)])
