"""Putting the tabs together, and serving them."""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from html import escape
from itertools import product
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

import gradio as gr
from fastapi import Depends
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import collected_notices, notice
from dialect_norm.demo import figures
from dialect_norm.demo.memory import release_freed, releasing_memory
from dialect_norm.demo.page import Page, pane
from dialect_norm.demo.tabs import dialect, dictionary, embeddings, maps, normalize, results, transcript
from dialect_norm.demo.tabs.translation import Translations
from dialect_norm.demo.uploads import MAX_BYTES, Uploads, private_uploads
from dialect_norm.demo.variety import OWN, Variety, bundled_varieties, unload

LOOPBACK = "127.0.0.1"
MOST_WAITING = 500  # requests
_SCRIPTS = sorted(Path(__file__).with_name("scripts").glob("*.js"))
_HEADER = (
    "<h1>dialect-norm</h1><p>From dialect transcripts to the standard language, to dialect maps, and back. "
    "It runs offline on a laptop, and learns your dialect in minutes.</p>"
)


class Server(NamedTuple):
    url: str
    uploads: Uploads


def build_page(varieties: dict[str, Variety], translations: Translations, uploads: Uploads) -> gr.Blocks:
    tabs: dict[str, Callable[[Page, gr.Tab], None]] = {
        "Normalize": normalize.lay_out,
        "Transcript": transcript.lay_out,
        "Embeddings": embeddings.lay_out,
        "Maps": maps.lay_out,
        "To dialect": dialect.lay_out,
        "Dictionary": partial(dictionary.lay_out, translations=translations),
        "Results": results.lay_out,
    }
    with gr.Blocks(title="dialect-norm", analytics_enabled=False, fill_width=True) as blocks:
        with gr.Row(elem_id="top"):
            pane("header", _HEADER)
            page = Page(blocks, varieties, uploads)
        with gr.Tabs(overflow_behavior="wrap", elem_id="tabs") as shown:
            for title, lay_out in tabs.items():
                with gr.Tab(title, id=title) as tab:
                    lay_out(page, tab)
        page.finish(shown)
        credits = " ".join(f"{v.title}: {v.credit}" for v in varieties.values() if v.credit)
        pane("credits", f"<p>The models and counts come from these corpora. {escape(credits)}</p>")
    return blocks.queue(api_open=False, max_size=MOST_WAITING)


@contextmanager
def running(
    varieties: dict[str, Variety],
    translations: Translations,
    host: str | None = LOOPBACK,
    port: int | None = None,
) -> Iterator[Server]:
    """Serve in the background. A `host` of None is Gradio's: loopback, unless a Space's environment names one."""
    with private_uploads() as uploads, _gradio_settings(uploads), releasing_memory(list(varieties.values())):
        blocks = build_page(varieties, translations, uploads)
        try:
            _, url, _ = blocks.launch(
                server_name=host,
                server_port=port,
                share=False,
                ssr_mode=False,
                mcp_server=False,
                run_history=False,  # It would keep a visitor's text in the browser, and offer to send it away.
                enable_monitoring=False,
                max_file_size=MAX_BYTES,
                app_kwargs={
                    "routes": [*figures.ROUTES, *results.ROUTES],
                    "dependencies": [Depends(uploads.guard)],
                    "middleware": [Middleware(RequestBodyLimitMiddleware, max_body_size=2 * MAX_BYTES)],
                },
                theme=_theme(),
                css_paths=Path(__file__).with_name("style.css"),
                head=figures.HEAD
                + "".join(f"<script>{path.read_text('utf-8')}</script>" for path in _SCRIPTS),
                footer_links=["api"],
                prevent_thread_lock=True,
                inline=False,
                quiet=True,
            )
        except OSError as error:
            raise DialectNormError(
                f"{host or LOOPBACK}: cannot listen on {f'port {port}' if port else 'any port'}. "
                "Choose another with --port, or another --host."
            ) from error
        try:
            yield Server(url, uploads)
        finally:
            blocks.close(verbose=False)


@contextmanager
def _gradio_settings(uploads: Uploads) -> Iterator[None]:
    """Those that it takes from the environment only."""
    settings = {
        "GRADIO_TEMP_DIR": str(uploads.folder),
        "GRADIO_ANALYTICS_ENABLED": "False",
        # Or it would tabulate all requests after each one, for a page that is turned off.
        "GRADIO_ANALYTICS_CACHE_FREQUENCY": str(sys.maxsize),
    }
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)


def serve(
    own: Variety | None = None,
    dictionaries: Sequence[Path] = (),
    host: str | None = LOOPBACK,
    port: int | None = None,
) -> None:
    """Serve until interrupted. The user's `own` variety comes first, before the bundled ones."""
    varieties = ({OWN: own} if own else {}) | bundled_varieties()
    # A Space is stopped by this signal, and the uploads must go then too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(KeyboardInterrupt), running(varieties, Translations(dictionaries), host, port) as server:
        notice(f"The demo is at {server.url} until you press Ctrl-C.")
        Thread(target=_warm_up_beside, args=(server, list(varieties.values())), daemon=True).start()
        while True:
            time.sleep(1)


def _warm_up_beside(server: Server, varieties: Sequence[Variety]) -> None:
    try:
        warm_up(varieties)
    except (OSError, ImportError):
        # A Space that stops takes its unpacked package with it, and nobody waits for the rest.
        if server.uploads.folder.exists():
            raise


def warm_up(varieties: Sequence[Variety]) -> None:
    """Do the slow work before a visitor asks for it.

    What the page opens with comes first. Then comes what needs the most memory for a moment, while little is held.
    """
    first, counted = varieties[0], partial(embeddings.warm_up, sources=["counts"])
    every_tab = [tab.warm_up for tab in (normalize, embeddings, maps, dialect, dictionary)]
    with collector_paused():
        _prepare(first, [normalize.warm_up])
        for steps, variety in product([[counted], every_tab], varieties):
            _prepare(variety, steps)
            if variety is not first and unload(variety):
                gc.collect(0)  # All that this variety made is young, as the collector is paused.
            release_freed()
        gc.collect()
        gc.freeze()  # Walking all that has been loaded would hold a request up for half a second.
    release_freed()


def _prepare(variety: Variety, steps: Sequence[Callable[[Variety], None]]) -> None:
    for step in steps:
        # What a user's variety lacks is told to whoever asks for it.
        with collected_notices(), suppress(DialectNormError):
            step(variety)


def _theme() -> gr.themes.Base:
    """Its fonts come with Gradio, so the page fetches nothing."""
    # Gradio's semibold face lacks most letters.
    font: list[Any] = [gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700)), "system-ui", "sans-serif"]
    return gr.themes.Default(primary_hue="sky", neutral_hue="slate", font=font).set(
        body_text_color_subdued="*neutral_500",
        body_text_color_subdued_dark="*neutral_400",
        button_primary_text_color_dark="white",
        button_primary_background_fill="#0072b2",
        button_primary_background_fill_hover="#005d91",
        button_primary_background_fill_dark="#0072b2",
        button_primary_border_color="#0072b2",
        color_accent="#0072b2",
    )
