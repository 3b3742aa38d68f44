"""HTML for the report and for a chart. All text is escaped, and nothing is fetched."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from pathlib import Path

from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.reporting.figures import SCRIPT, packed_figure
from dialect_norm.dialectometry.reporting.libraries import libraries_html
from dialect_norm.dialectometry.reporting.vega import Chart
from dialect_norm.maps import Map
from dialect_norm.maps.page import START, STYLE, whole_page

Block = str | Table | Map | Chart

LONG_TABLE = 40  # rows; a longer one is folded
_SAVED = Path(__file__).with_name("saved.js").read_text("utf-8")
_STYLE = """
body { max-width: 1100px; margin: 2em auto; padding: 0 1em; color: #222; background: #fff;
  font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; }
h2 { margin-top: 2em; border-bottom: 1px solid #ccc; }
nav a { margin-right: 1em; }
p { max-width: 48em; }
.table { overflow-x: auto; margin: 1em 0; }
table { width: max-content; max-width: max(100%, 900px); border-collapse: collapse; font-size: 13px; }
th, td { padding: 2px 10px; text-align: left; vertical-align: top; border-bottom: 1px solid #e4e4e4; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
summary { cursor: pointer; }
pre { overflow-x: auto; }
.maps { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 480px), 1fr)); gap: 0 1.5em; }
.maps > figure { width: 100%; align-self: start; }
.dn-figure { margin-block: 1em; padding: 0; }
"""


def page(title: str, body: Iterable[str]) -> str:
    """With the scripts that its figures need."""
    shown = "\n".join(body)
    parts = [shown, *libraries_html(shown), f"<script>{SCRIPT}{_SAVED}{START}</script>"]
    return whole_page(title, parts, STYLE + _STYLE)


def blocks_html(blocks: Iterable[Block]) -> Iterator[str]:
    """Maps and charts that follow each other stand side by side."""
    for are_figures, run in groupby(blocks, _shares_a_row):
        shown = "\n".join(map(_block, run))
        yield f'<div class="maps">\n{shown}\n</div>' if are_figures else shown


def _shares_a_row(block: Block) -> bool:
    return isinstance(block, Map) or (isinstance(block, Chart) and block.map is not None)


def _block(block: Block) -> str:
    if isinstance(block, Table):
        return _table(block.filled())
    if isinstance(block, Map | Chart):
        return packed_figure(block)
    return f"<p>{escape(block)}</p>"


def _table(table: Table) -> str:
    cells, numeric = table.shown()
    classes = [' class="number"' * right for right in numeric]

    def row(tag: str, texts: Iterable[str]) -> str:
        shown = (f"<{tag}{classes[n]}>{escape(text)}</{tag}>" for n, text in enumerate(texts))
        return f"<tr>{''.join(shown)}</tr>"

    rows = "\n".join(
        [row("th", (name.replace("_", " ") for name in table.names)), *(row("td", line) for line in cells)]
    )
    shown = f'<div class="table"><table>\n{rows}\n</table></div>'
    if len(cells) <= LONG_TABLE:
        return shown
    return f"<details><summary>{len(cells):,} rows: {escape(', '.join(table.names[:4]))}</summary>{shown}</details>"
