"""The sites' colours and shapes, which a chart shares with its map."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dialect_norm.dialectometry.counts.sites import Site, place_of
from dialect_norm.dialectometry.similarity.projection import Projection
from dialect_norm.maps import Categories, Colours, Map
from dialect_norm.maps.colours import CATEGORY_PALETTE, INK
from dialect_norm.maps.legend import legend
from dialect_norm.maps.shapes import Block, Disc, Path, Shape
from dialect_norm.maps.symbols import Keys, symbols, tooltips, value_lines

Colouring = Categories | Colours

MOST_CATEGORIES = len(CATEGORY_PALETTE)


def by_values(
    sites: Sequence[Site], fact: str, values: Sequence[Any], projection: Projection | None = None
) -> Categories:
    """A colour for each value of the fact. With a projection, tooltips also give a site's position in it."""
    notes = [""] * len(sites)
    if projection:
        notes = ["\n".join(value_lines(projection.axes, point)) for point in projection.points]
    places = [place_of(site, note, area=fact != "area") for site, note in zip(sites, notes, strict=True)]
    return Categories(places, values, fact.replace("_", " ").capitalize())


def legend_of(colouring: Colouring) -> list[Block]:
    return legend(Map(colouring), Keys.of(Map(colouring)))


def marks_of(colouring: Colouring) -> list[dict[str, Any]]:
    """For each site, the fields from which Vega draws the symbol that it has on the map."""
    drawn = symbols(colouring, Keys.of(Map(colouring)), 1)
    told = tooltips(colouring)
    if any(place.located for place in colouring.places):
        unplaced = "\nNot on the map, for lack of coordinates"
        told = [
            text + unplaced * (not place.located) for place, text in zip(colouring.places, told, strict=True)
        ]
    return [
        {"place": place.name, "tooltip": tooltip, "shape": "".join(map(_outline, shapes))} | _paint(shapes[0])
        for place, tooltip, shapes in zip(colouring.places, told, drawn, strict=True)
    ]


def symbol_layer(marks: list[dict[str, Any]], position: dict[str, Any], **look: Any) -> dict[str, Any]:
    return {
        "name": "sites",
        "data": {"values": marks},
        "mark": {"type": "point", "stroke": INK, "strokeWidth": 0.5, "opacity": 1, **look},
        "encoding": {
            **position,
            "fill": {"field": "colour", "type": "nominal", "scale": None},
            "shape": {"field": "shape", "type": "nominal", "scale": None},
            "description": {"field": "tooltip"},
        },
    }


def _paint(shape: Shape) -> dict[str, Any]:
    return {"colour": getattr(shape, "fill", None), "key": getattr(shape, "key", None)}


def _outline(shape: Shape) -> str:
    if isinstance(shape, Disc):
        r = round(shape.radius, 2)
        return f"M{r},0A{r},{r} 0 1 1 {-r},0A{r},{r} 0 1 1 {r},0Z"
    lines = shape.lines if isinstance(shape, Path) else ()
    return "".join("M" + "L".join(f"{x:g},{y:g}" for x, y in np.round(line, 2) + 0) + "Z" for line in lines)
