"""Answers as HTML. Every text is escaped here, or by the library that draws it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2s
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dialect_norm.dialectometry import Table
from dialect_norm.dialectometry.reporting.pages import blocks_html


@dataclass(frozen=True)
class Answer:
    """The API gives `data`. The page shows `panes`, a piece of HTML for each output, and only it draws them."""

    data: Any
    panes: Callable[[], Sequence[str]]


def copyable(html: str, file: str = "") -> str:
    """A text or a table with a button that copies it, and one that saves it if it has a file name."""
    save = f'<button type="button" data-save="{escape(file)}">Download</button>' * bool(file)
    buttons = f'<div class="dn-buttons"><button type="button" data-copy>Copy</button>{save}</div>'
    return f'<div class="dn-result">{html}{buttons}</div>'


def table_html(table: Table, title: str = "") -> str:
    """A long table is not folded, as in a report, and scrolls instead."""
    return heading(title) + copyable("".join(blocks_html([table])).replace("<details>", "<details open>", 1))


def downloads(files: Mapping[Path, str]) -> str:
    """A link to each of these results, with what it is."""
    links = (
        f'<a href="gradio_api/file={quote(str(path))}" download="{escape(path.name)}">'
        f"<b>{escape(path.name)}</b> <span>{escape(about)}</span></a>"
        for path, about in files.items()
    )
    return f'<div class="dn-downloads">{"".join(links)}</div>'


def form(name: str, html: str) -> str:
    """The browser keeps the value of each field inside that has a `data-key`, and sends them as `page.stored`."""
    return f'<div data-store="{name}">{html}</div>'


def field_key(*parts: object) -> str:
    """The same for the same parts, in every request and after a restart."""
    return blake2s(repr(parts).encode(), digest_size=8).hexdigest()


def heading(title: str) -> str:
    return f"<h3>{escape(title)}</h3>" if title else ""


def note(*sentences: str) -> str:
    return "".join(f'<p class="dn-note">{escape(text)}</p>' for text in sentences if text)


def fault(message: str) -> str:
    return f'<p class="dn-fault" role="alert">{escape(message)}</p>'


def command(line: str) -> str:
    """How to do on one's own corpus what the tab does."""
    return f'<p class="dn-command">With your own data: <code>dialect-norm {escape(line)}</code></p>'


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 else "<1%"
