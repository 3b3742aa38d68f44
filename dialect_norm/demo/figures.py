"""The one way in which a tab shows a map or a chart, and the addresses from which its downloads come."""

import json
import secrets
from collections import OrderedDict
from collections.abc import Callable
from html import escape
from pathlib import Path
from threading import Lock

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from dialect_norm.core.errors import DialectNormError
from dialect_norm.demo.messages import sentence
from dialect_norm.demo.views import note
from dialect_norm.dialectometry.reporting.figures import DOWNLOADS, SCRIPT, Figure, figure_file, linked_figure
from dialect_norm.dialectometry.reporting.vega import library
from dialect_norm.maps.page import STYLE

KEPT_FIGURES = 500  # the latest, of all visitors together

_shown: OrderedDict[str, Figure] = OrderedDict()
_keeping = Lock()


def figure_html(make: Callable[[], Figure]) -> str:
    """Without coordinates, a sentence stands in a map's place, and the rest of the answer is still shown."""
    token = secrets.token_hex(16)  # which only this visitor is told
    try:
        figure = make()
        inside = linked_figure(figure, f"figures/{token}")
    except DialectNormError as error:
        return note(sentence(str(error)))
    with _keeping:
        _shown[token] = figure
        if len(_shown) > KEPT_FIGURES:
            _shown.popitem(last=False)
    return f'<dn-figure html="{escape(inside)}"></dn-figure>'


def _download(request: Request) -> Response:
    figure, format = _shown.get(request.path_params["token"]), request.path_params["name"].rpartition(".")[2]
    if figure is None or format not in DOWNLOADS:
        return PlainTextResponse("The server no longer has this figure. Draw it again.", 404)
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    return Response(figure_file(figure, format), media_type=DOWNLOADS[format], headers=headers)


def _library(request: Request) -> Response:
    return Response(library(), media_type="text/javascript", headers={"Cache-Control": "max-age=86400"})


ROUTES = [Route("/figures/vega.js", _library), Route("/figures/{token}/{name}", _download)]
HEAD = (
    f"<script>{SCRIPT}dialectNorm.style = {json.dumps(STYLE)};\n"
    f"{Path(__file__).with_name('figures.js').read_text('utf-8')}</script>"
)
