"""A scene as SVG. Text stays text, so it can be edited in a drawing program."""

import hashlib
import html
import math
import re
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from dialect_norm.maps.colours import PAPER
from dialect_norm.maps.description import Map
from dialect_norm.maps.drawing import draw
from dialect_norm.maps.shapes import Disc, Group, Path, Scene, Shape, Text
from dialect_norm.maps.sheet import Sheet, map_sheet, printed_names

FONTS = "Helvetica, Arial, 'DejaVu Sans', sans-serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_outlines: WeakKeyDictionary[Path, str] = WeakKeyDictionary()  # Maps of the same places share their coast.
_frames: WeakKeyDictionary[Scene, str] = WeakKeyDictionary()


def to_svg(map: Map) -> str:
    scene = draw(map)
    sheet = map_sheet(scene)
    return sheet_svg(
        sheet, [f'<g transform="translate({sheet.left:g} {sheet.top:g})">', frame_svg(scene), "</g>"]
    )


def legal_xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def escape(text: str) -> str:
    return html.escape(legal_xml(text))


def svg_element(width: float, height: float, parts: Iterable[str], attributes: str = "") -> str:
    start = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} {height:g}" '
        f'font-family="{FONTS}" stroke-linejoin="round"{attributes}>'
    )
    return "\n".join(filter(None, [start, *parts, "</svg>"]))


def sheet_svg(sheet: Sheet, picture: Iterable[str]) -> str:
    """A whole file: the picture with its title, legend and caption."""
    parts = [f'<rect width="100%" height="100%" fill="{PAPER}"/>', *picture, *map(group_svg, sheet.groups)]
    return (
        svg_element(sheet.width, sheet.height, parts, f' role="group" aria-label="{escape(sheet.title)}"')
        + "\n"
    )


def frame_svg(scene: Scene) -> str:
    """Once for each scene, as `draw` is."""
    if scene not in _frames:
        _frames[scene] = _frame(scene)
    return _frames[scene]


def _frame(scene: Scene) -> str:
    width, height = scene.width, scene.height
    land = _outline(scene.land)
    # Several maps may share a page. Equal names then stand for equal shapes.
    name = "m" + hashlib.sha256(f"{width} {height} {land}".encode()).hexdigest()[:10]
    box = f'width="{width:g}" height="{height:g}"'
    clip = f' clip-path="url(#{name}-clip)"' if land else ""
    parts = [
        f'<defs><path id="{name}" d="{land}"/>',
        f'<clipPath id="{name}-clip"><use xlink:href="#{name}"/></clipPath>',
        f'<clipPath id="{name}-frame"><rect {box}/></clipPath></defs>',
        f'<g class="dn-frame" clip-path="url(#{name}-frame)">',
        f'<rect {box} fill="{scene.background}"/>',
        '<g class="dn-world">',
        *map(_shape, scene.abroad),
        f'<use xlink:href="#{name}" fill="{scene.land.fill}"/>',
        f"<g{clip}>",
        *map(group_svg, scene.areas),
        "</g>",
        f'<use xlink:href="#{name}" fill="none" stroke="{scene.land.stroke}" stroke-width="{scene.land.width}"/>',
        *map(_shape, scene.lines),
        '</g><g class="dn-markers">',
        *map(group_svg, scene.markers),
        '</g><g class="dn-names">',
        *map(group_svg, printed_names(scene)),
        '</g><g class="dn-scale">',
        *map(_shape, scene.scale_bar),
        "</g></g>",
    ]
    return "\n".join(filter(None, parts))


def group_svg(group: Group) -> str:
    place = f' transform="translate({_number(group.x)} {_number(group.y)})"' if group.x or group.y else ""
    named = f' data-place="{escape(group.place)}"' * bool(group.place)
    title = f"<title>{escape(group.tooltip)}</title>" if group.tooltip else ""
    return f"<g{place}{named}>{title}{''.join(map(_shape, group.shapes))}</g>"


def _shape(shape: Shape) -> str:
    if isinstance(shape, Text):
        return _text(shape)
    paint = f'fill="{shape.fill or "none"}"'
    if shape.stroke:
        paint += f' stroke="{shape.stroke}" stroke-width="{shape.width:g}"'
    if shape.key is not None:
        paint += f' data-key="{shape.key}"'
    if isinstance(shape, Path):
        return f'<path d="{_outline(shape)}" {paint}/>' if len(shape.lines) else ""
    if shape.turn:
        return f'<path d="{_wedge(shape, *shape.turn)}" {paint}/>'
    return f'<circle cx="{_number(shape.x)}" cy="{_number(shape.y)}" r="{_number(shape.radius)}" {paint}/>'


def _text(text: Text) -> str:
    start = f'<text x="{_number(text.x)}" y="{_number(text.y)}" font-size="{text.size:g}"'
    start += f' text-anchor="{text.anchor}"' * (text.anchor != "start") + ' font-weight="bold"' * text.bold
    # Not every drawing program knows `paint-order`, so the halo is a copy under the text.
    paints = [f'fill="{PAPER}" stroke="{PAPER}" stroke-width="2" aria-hidden="true"'] * text.halo
    return "".join(
        f"{start} {paint}>{escape(text.text)}</text>" for paint in [*paints, f'fill="{text.colour}"']
    )


def _wedge(disc: Disc, start: float, end: float) -> str:
    def rim(turn: float) -> str:
        x, y = disc.radius * math.sin(math.tau * turn), disc.radius * math.cos(math.tau * turn)
        return f"{_number(disc.x + x)} {_number(disc.y - y)}"

    radius = _number(disc.radius)
    arc = f"A{radius} {radius} 0 {int(end - start > 0.5)} 1 {rim(end)}"
    return f"M{_number(disc.x)} {_number(disc.y)}L{rim(start)}{arc}z"


def _outline(path: Path) -> str:
    """Steps of tenths of a pixel, taken after rounding so that no error adds up along a coast."""
    if path in _outlines:
        return _outlines[path]
    parts = []
    for line in path.lines:
        steps = np.diff(np.round(line * 10).astype(int), axis=0, prepend=0) / 10
        x, y, *rest = (f"{step:g}" for step in steps.ravel().tolist())
        parts.append(f"M{x} {y}l{' '.join(rest)}{'z' * path.closed}")
    return _outlines.setdefault(path, re.sub(r"(?<!\d)0\.", ".", "".join(parts)).replace(" -", "-"))


def _number(value: float) -> str:
    return f"{round(float(value), 2) + 0:g}"
