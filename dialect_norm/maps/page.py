"""A map as HTML that needs no network, and the frame that a chart's HTML shares with it.

The title, legend and caption are the page's own text, so they keep their size however narrow the picture gets.
"""

import html
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dialect_norm.maps.description import Map
from dialect_norm.maps.drawing import draw
from dialect_norm.maps.legend import SIZE
from dialect_norm.maps.shapes import SCALE_SIZE, Block, Entry, Group, Margins, Scene, text_width
from dialect_norm.maps.sheet import INDENT, MAX_TEXT, NEAR_SPOTS, SPOTS, map_sheet
from dialect_norm.maps.svg import escape, frame_svg, group_svg, svg_element

STYLE, _FIGURE_SCRIPT, _MAP_SCRIPT = (
    Path(__file__).with_name(name).read_text("utf-8") for name in ("figure.css", "figure.js", "map.js")
)
SCRIPT = _FIGURE_SCRIPT + _MAP_SCRIPT
START = 'document.querySelectorAll(".dn-figure").forEach(dialectNorm.start);'
_POLICY = "default-src 'none'; img-src blob:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def to_fragment(map: Map) -> str:
    """A figure for a page of one's own. Without scripts it still has its tooltips."""
    return _fragment(draw(map))


def to_html(map: Map) -> str:
    return whole_page(map.title or "Map", [to_fragment(map)])


def to_iframe(map: Map) -> str:
    """The whole page in a sandbox, for hosts that run no script of a fragment. It scrolls where it is narrow."""
    scene, title = draw(map), map.title or "Map"
    sheet, inside = map_sheet(scene), html.escape(whole_page(title, [_fragment(scene)]))
    size = f"width:100%;max-width:{sheet.width + 60:g}px;height:{sheet.height + 40:g}px"
    return (
        f'<iframe sandbox="allow-scripts" title="{escape(title)}" '
        f'style="{size};border:0;display:block;margin:auto" srcdoc="{inside}"></iframe>'
    )


def whole_page(title: str, body: Iterable[str], style: str = "body { margin: 0; background: #fff; }") -> str:
    """The browser is told to fetch nothing for it."""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n</head>\n<body>\n"
        + "\n".join(body)
        + "\n</body>\n</html>\n"
    )


def map_figure(scene: Scene, footer: str = "") -> str:
    """For a page that has `STYLE` and `SCRIPT`."""
    names = [[text, round(x, 2), round(y, 2), listed] for text, x, y, listed in scene.names]
    told = {
        "names": names,
        "crowded": scene.crowded,
        "radius": scene.radius,
        "spots": SPOTS,
        "near": NEAR_SPOTS,
    }
    picture = svg_element(scene.width, scene.height, [frame_svg(scene)], ' role="group"')
    credit = f'<small class="dn-credit">{escape(scene.credit)}</small>' * bool(scene.credit)
    return figure("map", scene.margins, picture + credit, scene.width, told, footer)


def figure(kind: str, margins: Margins, picture: str, width: float, told: Any, footer: str = "") -> str:
    """`picture` is HTML that is at most `width` wide, and `told` is for the script of this kind of figure."""
    # Between single quotes, the many double ones of JSON need no escaping.
    data = html.escape(json.dumps(told, separators=(",", ":"), allow_nan=False)).replace("&quot;", '"')
    widths = f"--width:{width:g}px;--key:{max([120, *map(_width, margins.legend)]):.0f}px"
    return (
        f'<figure class="dn-figure" data-kind="{kind}" data-told=\'{data}\' style="{widths}">\n'
        + f"<figcaption>{escape(margins.title)}</figcaption>\n" * bool(margins.title)
        + f'<div class="dn-body"><div class="dn-stage">{picture}</div>\n'
        + f'<div class="dn-key">{"".join(map(_block, margins.legend))}</div>' * bool(margins.legend)
        + "</div>\n"
        + "".join(f'<p class="dn-caption">{escape(note)}</p>\n' for note in margins.notes)
        + f"{footer}</figure>"
    )


def _fragment(scene: Scene) -> str:
    return f"<style>{STYLE}</style>\n{map_figure(scene)}\n<script>{SCRIPT}{START}</script>"


def _block(block: Block) -> str:
    heading = f"<strong>{escape(block.heading)}</strong>" * bool(block.heading)
    scale = svg_element(*SCALE_SIZE, [group_svg(Group(block.scale))]) if block.scale else ""
    entries = "".join(map(_entry, block.entries))
    look = ' class="dn-sizes"' * block.to_scale + f' style="--entry:{_width(block):.0f}px"'
    return f"<div>{heading}{scale}<ul{look}>{entries}</ul></div>"


def _width(block: Block) -> float:
    longest = max((text_width(entry.text, SIZE) for entry in block.entries), default=0)
    return max(min(longest, MAX_TEXT) + INDENT, SCALE_SIZE[0] * bool(block.scale))


def _entry(entry: Entry) -> str:
    symbol = f'<svg width="24" height="20" viewBox="-12 -10 24 20">{group_svg(Group(entry.symbol))}</svg>'
    picks = "" if entry.key is None else f' data-picks="{entry.key}" role="button" tabindex="0"'
    return f"<li{picks}>{symbol}<span>{escape(entry.text)}</span></li>"
