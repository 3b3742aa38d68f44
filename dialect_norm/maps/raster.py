"""A map as PNG, through matplotlib, which paints a long coast ten times as fast as an SVG renderer does."""

import io
from collections.abc import Iterable
from dataclasses import replace
from threading import Lock
from typing import Any

import numpy as np

from dialect_norm.maps.colours import PAPER
from dialect_norm.maps.converting import FONT
from dialect_norm.maps.description import Map
from dialect_norm.maps.drawing import draw
from dialect_norm.maps.shapes import Disc, Group, Path, Text, rectangle
from dialect_norm.maps.sheet import map_sheet, printed_names

_PIXELS_AN_INCH = 96
_POINTS = 72 / _PIXELS_AN_INCH  # a pixel
_saving = Lock()  # matplotlib's settings are global
_ANCHORS = {"start": "left", "middle": "center", "end": "right"}


def to_png(map: Map, dpi: float = 300) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.transforms import Affine2D

    scene = draw(map)
    sheet = map_sheet(scene)
    figure = Figure((sheet.width / _PIXELS_AN_INCH, sheet.height / _PIXELS_AN_INCH), facecolor=PAPER)
    page = Affine2D().scale(1 / sheet.width, -1 / sheet.height).translate(0, 1) + figure.transFigure
    inner = Affine2D().translate(sheet.left, sheet.top) + page
    box = Path([rectangle(0, 0, scene.width, scene.height)], scene.background)
    _paint(figure, [Group([box, *scene.abroad, scene.land])], inner, box)
    if scene.areas:
        _paint(figure, scene.areas, inner, box, scene.land if len(scene.land.lines) else None)
        _paint(figure, [Group([replace(scene.land, fill=None)])], inner, box)
    _paint(figure, [Group(scene.lines), *scene.markers], inner, box)
    _paint(figure, [*printed_names(scene), Group(scene.scale_bar)], inner, box)
    _paint(figure, sheet.groups, page)
    output = io.BytesIO()
    # A user's own settings must not crop it.
    with _saving, rc_context({"savefig.bbox": None}):
        figure.savefig(output, format="png", dpi=dpi, metadata={"Software": None}, facecolor=PAPER)
    return output.getvalue()


def _paint(
    figure: Any, groups: Iterable[Group], transform: Any, box: Path | None = None, clip: Path | None = None
) -> None:
    from matplotlib.collections import PathCollection
    from matplotlib.transforms import Bbox, TransformedBbox

    paths, shapes = [], []
    for group in groups:
        for shape in group.shapes:
            if isinstance(shape, Text):
                _write(figure, shape, group, transform)
            elif isinstance(shape, Disc) or len(shape.lines):
                paths.append(_path(shape, (group.x, group.y)))
                shapes.append(shape)
    if not shapes:
        return
    collection = PathCollection(
        paths,
        facecolors=[shape.fill or "none" for shape in shapes],
        edgecolors=[shape.stroke or "none" for shape in shapes],
        linewidths=[shape.width * _POINTS for shape in shapes],
        joinstyle="round",
        transform=transform,
        snap=False,
    )
    figure.add_artist(collection)
    if box:
        collection.set_clip_box(TransformedBbox(Bbox(box.lines[0][::2]), transform))
    if clip:
        collection.set_clip_path(_path(clip, (0, 0)), transform)


def _path(shape: Path | Disc, origin: tuple[float, float]) -> Any:
    from matplotlib.path import Path as Curve

    if isinstance(shape, Disc):
        angles = [360 * turn - 90 for turn in shape.turn or ()]
        unit = Curve.wedge(angles[0], angles[1]) if angles else Curve.unit_circle()
        return Curve(np.asarray(unit.vertices) * shape.radius + (shape.x, shape.y) + origin, unit.codes)
    curves = (
        Curve(np.vstack([line, line[: shape.closed]]) + origin, closed=shape.closed) for line in shape.lines
    )
    return Curve.make_compound_path(*curves)


def _write(figure: Any, text: Text, group: Group, transform: Any) -> None:
    from matplotlib.patheffects import withStroke

    figure.text(
        text.x + group.x,
        text.y + group.y,
        text.text,
        transform=transform,
        fontsize=text.size * _POINTS,
        family=FONT,
        weight="bold" if text.bold else "normal",
        color=text.colour,
        ha=_ANCHORS[text.anchor],
        parse_math=False,
        usetex=False,
        path_effects=[withStroke(linewidth=2 * _POINTS, foreground=PAPER)] * text.halo,
    )
