"""A map or a chart in a page, with its downloads."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path

from dialect_norm.dialectometry.reporting.libraries import packed
from dialect_norm.dialectometry.reporting.vega import Chart
from dialect_norm.formats.tables.files import table_bytes
from dialect_norm.maps import Map, page, to_pdf, to_png, to_svg, to_table
from dialect_norm.maps.converting import is_plain, svg_to_pdf
from dialect_norm.maps.drawing import draw

Figure = Map | Chart

DOWNLOADS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf", "csv": "text/csv"}
SCRIPT = page.SCRIPT + Path(__file__).with_name("chart.js").read_text("utf-8")


def figure_file(figure: Figure, format: str) -> bytes:
    """In one of the `DOWNLOADS`."""
    if format == "csv":
        return table_bytes(
            Path("table.csv"), *(to_table(figure) if isinstance(figure, Map) else figure.table())
        )
    if isinstance(figure, Chart):
        return figure.render(format)
    return (
        to_svg(figure).encode() if format == "svg" else to_png(figure) if format == "png" else to_pdf(figure)
    )


def linked_figure(figure: Figure, folder: str) -> str:
    """Its downloads are at addresses under `folder`, where a server makes them when they are asked for."""
    return _html(figure, lambda name, _: f'href="{escape(f"{folder}/{name}")}"')


def packed_figure(figure: Figure) -> str:
    """It holds its SVG and its table. The browser makes the PNG, and the PDF too unless its text needs shaping."""
    files = {format: figure_file(figure, format) for format in ("svg", "csv")}
    if not is_plain(svg := files["svg"].decode()):
        files["pdf"] = svg_to_pdf(svg)

    def source(_: str, format: str) -> str:
        held = f'data-packed="{packed(files[format])}"' if format in files else f'data-made="{format}"'
        return f'href="#" {held}'

    return _html(figure, source)


def _html(figure: Figure, source: Callable[[str, str], str]) -> str:
    stem = "-".join(re.findall(r"[^\W_]+", figure.title.lower()))[:60] or "figure"
    links = (
        f'<a download="{stem}.{format}" {source(f"{stem}.{format}", format)}>{format.upper()}</a>'
        for format in DOWNLOADS
    )
    footer = f'<p class="dn-downloads">Download {" ".join(links)}</p>'
    return figure.html(footer) if isinstance(figure, Chart) else page.map_figure(draw(figure), footer)
