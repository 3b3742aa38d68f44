"""A map's data, for other programs: every place at its true position, and every variant."""

import math
from collections.abc import Iterator
from typing import Any

from dialect_norm.core.geography import Place
from dialect_norm.maps.colours import to_hex
from dialect_norm.maps.description import Map, Surface
from dialect_norm.maps.layers import Categories, Layer, Shares, Values


def to_table(map: Map) -> tuple[list[str], list[list[Any]]]:
    """Column names and rows. Shares take a row for each variant, and no data is an empty cell."""
    records = []
    for layer, place, facts in _records(map):
        start = {**layer, "place": place.name, "latitude": _number(place.latitude)}
        start["longitude"] = _number(place.longitude)
        note = {"note": place.note.replace("\n", "; ")} if place.note else {}
        if "shares" not in facts:
            records.append(start | facts | note)
        elif facts["shares"] is None:
            records.append(start | dict.fromkeys(["variant", "count", "probability"]) | note)
        else:
            for variant, share in facts["shares"].items():
                count = None if facts["count"] is None else round(share * facts["count"], 1)
                records.append(
                    start | {"variant": variant or "∅", "count": count, "probability": share} | note
                )
    names = list(dict.fromkeys(name for record in records for name in record)) or ["place"]
    return names, [[record.get(name) for name in names] for record in records]


def to_geojson(map: Map) -> dict[str, Any]:
    """A point for each place. Its properties are flat, as a GIS needs them: a share is `p_` and the variant."""
    features = []
    for layer, place, facts in _records(map):
        shares = {f"p_{variant}": share for variant, share in (facts.pop("shares", None) or {}).items()}
        if shares:
            facts["variant"] = max(shares, key=shares.__getitem__).removeprefix("p_")
        point = {"type": "Point", "coordinates": [_number(place.longitude), _number(place.latitude)]}
        properties = {**layer, "place": place.name, **facts, **shares, "note": place.note or None}
        features.append(
            {"type": "Feature", "geometry": point if place.located else None, "properties": properties}
        )
    return {"type": "FeatureCollection", "name": map.title, "features": features}


def _records(map: Map) -> Iterator[tuple[dict[str, str], Place, dict[str, Any]]]:
    for role, given in zip(("markers", "under"), map.layers, strict=False):
        layer = given.sampled() if isinstance(given, Surface) else given
        for n, (place, known) in enumerate(zip(layer.places, layer.known, strict=True)):
            yield {"layer": role} if map.under else {}, place, _facts(layer, n, known)


def _facts(layer: Layer, n: int, known: bool) -> dict[str, Any]:
    if isinstance(layer, Categories):
        return {"category": layer.categories[n]}
    if not isinstance(layer, Shares | Values):
        channels = dict(zip(("red", "green", "blue"), map(_number, layer.rgb[n]), strict=True))
        if layer.values is not None:
            channels = {f"dimension_{d}": _number(x) for d, x in enumerate(layer.values[n], 1)} | channels
        return {**channels, "colour": to_hex(layer.rgb[n]) if known else None}
    count = None if layer.counts is None else _number(layer.counts[n])
    if isinstance(layer, Values):
        return {"value": _number(layer.values[n]), "count": count}
    shares = dict(zip(layer.variants, map(_number, layer.shares[n]), strict=True))
    return {"shares": shares if known else None, "count": count}


def _number(value: float | None) -> float | None:
    return None if value is None or not math.isfinite(value) else float(f"{value:.8g}")
