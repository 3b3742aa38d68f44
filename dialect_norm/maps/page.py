"""A map as HTML that needs no network."""

import html
from pathlib import Path

from dialect_norm.maps.description import Map
from dialect_norm.maps.drawing import draw
from dialect_norm.maps.shapes import Scene
from dialect_norm.maps.svg import escape, scene_svg

_STYLE, _SCRIPT = (Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", "page.js"))
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def to_fragment(map: Map) -> str:
    """A figure for a page of one's own. Without scripts it still has its tooltips."""
    return _figure(draw(map))


def to_html(map: Map) -> str:
    return _page(draw(map))


def to_iframe(map: Map) -> str:
    """The whole page in a sandbox, for hosts such as Gradio that run no script of a fragment."""
    scene = draw(map)
    size = f"width:100%;max-width:{scene.width:g}px;aspect-ratio:{scene.width:g}/{scene.height:g}"
    return (
        f'<iframe sandbox="allow-scripts" title="{escape(scene.title or "Map")}" '
        f'style="{size};border:0;display:block;margin:auto" srcdoc="{html.escape(_page(scene))}"></iframe>'
    )


def _figure(scene: Scene) -> str:
    return (
        f'<figure class="dn-map" style="max-width:{scene.width:g}px">\n<style>{_STYLE}</style>\n'
        f"{scene_svg(scene)}\n<script>{_SCRIPT}</script>\n</figure>"
    )


def _page(scene: Scene) -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(scene.title or 'Map')}</title>\n</head>\n"
        f'<body style="margin:0;background:#fff">\n{_figure(scene)}\n</body>\n</html>\n'
    )
