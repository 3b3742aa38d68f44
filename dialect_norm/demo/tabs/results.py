"""Results: the page of the docs that has the benchmark's tables and their methods."""

import re
from pathlib import Path

import gradio as gr
from markdown_it import MarkdownIt

from dialect_norm.demo.page import Page, pane

# A checkout has the page among its docs, and a wheel has a copy that is made when it is built.
_PAGES = (Path(__file__).parents[1] / "results.md", Path(__file__).parents[3] / "docs" / "results.md")


def results() -> str:
    """The benchmark's tables and their methods, as Markdown."""
    return next(path for path in _PAGES if path.is_file()).read_text("utf-8")


def results_html() -> str:
    """Links to the other pages of the docs would lead nowhere here, so only their text stays."""
    text = re.sub(r"<!--.*?-->|^# .*", "", results(), flags=re.MULTILINE)
    text = re.sub(r"!?\[([^\]]*)\]\((?!https://)[^)]*\)", r"\1", text)
    html = MarkdownIt("js-default").render(text)
    return html.replace("<table>", '<div class="table"><table>').replace("</table>", "</table></div>")


def lay_out(page: Page, tab: gr.Tab) -> None:
    pane("results", results_html())
    page.follow(tab, lambda variety: (), [])  # so that the other tabs rest while this one is open
    page.endpoint(results, [], [gr.Textbox(visible=False)])
