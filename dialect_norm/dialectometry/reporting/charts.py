"""The pictures that are not maps. Their colours are those of the maps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dialect_norm.dialectometry.counts.sites import Site, has_points, site_values
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.reporting.colouring import (
    MOST_CATEGORIES,
    Colouring,
    by_values,
    legend_of,
    marks_of,
    symbol_layer,
)
from dialect_norm.dialectometry.reporting.vega import NARROWEST, PADDING, TEXT_SIZE, Chart, Spec
from dialect_norm.dialectometry.similarity.clusters import Clusters
from dialect_norm.dialectometry.similarity.explained import Geography
from dialect_norm.dialectometry.similarity.projection import Projection
from dialect_norm.maps import Categories, Map, Place, category_colours
from dialect_norm.maps.colours import FAINT_INK, PALETTE, PAPER
from dialect_norm.maps.shapes import Block, Disc, Entry, Margins, Name, Path, Text, text_width
from dialect_norm.maps.sheet import place_names
from dialect_norm.maps.symbols import number

MOST_LEAVES, MOST_POINTS = 500, 50  # that are named one by one
MOST_PAIRS = 1500  # that are drawn
ROW, TREE_HEIGHT = 14, 700  # pixels, of a named leaf and of a tree without names
LONGEST_NAME = 320  # pixels, of a leaf
PANEL = 300  # pixels, inside the axes
_MEASURES = {
    "v_measure": "V-measure against the areas",
    "moran": "Moran's I of the topics",
    "overlap": "Overlap of the topics",
}
_MEANINGS = {
    "v_measure": "V-measure is 1 where the largest topics are the traditional areas.",
    "moran": "Moran's I is near 1 where neighbours have the same topics, and near 0 by chance.",
    "overlap": "Overlap is the mean cosine between two topics, and lower is better.",
}
# The plain wheel and a finger scroll the page.
_ZOOM = {
    "type": "interval",
    "zoom": "wheel![event.ctrlKey || event.metaKey]",
    "translate": "[pointerdown[event.pointerType == 'mouse'], window:pointerup] > window:pointermove!",
}


def dendrogram(clusters: Clusters, colouring: Colouring | None = None) -> Chart:
    """Each cluster has its number and its bootstrap stability, and its colour unless `colouring` gives others."""
    sites, size = clusters.vectors.sites, len(clusters.labels)
    shown = colouring or by_values(sites, "cluster", clusters.labels)
    is_by_cluster = isinstance(shown, Categories) and shown.categories == list(map(str, clusters.labels))
    colours = category_colours(clusters.labels) if is_by_cluster else {}
    names = [" · ".join(dict.fromkeys(filter(None, (site.name, site.location, site.area)))) for site in sites]
    is_resampled = bool(np.isfinite(clusters.stability).any())
    longest = min(LONGEST_NAME, round(0.88 * max(text_width(name, TEXT_SIZE) for name in names)) + 16)

    def panels() -> list[Spec]:
        rows, branches, tops = _branches(clusters, colours)
        leaves = marks_of(shown)
        for leaf, name, row, label in zip(leaves, names, rows, clusters.labels, strict=False):
            leaf |= {"name": name, "x": 0, "y": row}
            leaf["tooltip"] += f"\nCluster: {label}" * (not is_by_cluster)
        # The names take their room from the panel, at whatever size a page gives it.
        named = f"height >= {ROW * size}"
        room = f"({named} ? min({longest}, 0.55 * width) : 8)"
        across = {
            "domain": [float(clusters.tree[:, 2].max()) or 1, 0],
            "range": [56 if is_resampled else 20, {"expr": f"width - {room}"}],
            "nice": False,
        }
        position = {
            "x": _number("x", "Ward's distance", across, grid=False, tickCount=4),
            "y": {"field": "y", "type": "quantitative", "scale": {"domain": [size - 0.3, -1]}, "axis": None},
        }
        lines = {"x2": {"field": "x2"}, "y2": {"field": "y2"}, "color": _given("colour")}
        top_text = {"type": "text", "align": "right", "baseline": "bottom", "dx": -3, "dy": -1}
        leaf_text = {"type": "text", "align": "left", "dx": 9, "limit": {"expr": f"{room} - 9"}}
        texts = position | {"text": {"field": "name"}}
        symbol = {"size": {"expr": f"{named} ? 100 : 36"}, "strokeWidth": {"expr": f"{named} ? 0.5 : 0"}}
        layers = [
            _layer(
                branches,
                {"type": "rule", "strokeWidth": 1.4, "strokeCap": "square", "aria": False},
                position | lines,
            ),
            _layer(tops, top_text | {"stroke": PAPER, "strokeWidth": 3}, texts),
            _layer(tops, top_text, texts),
            _layer(
                [{field: leaf[field] for field in ("name", "x", "y", "key")} for leaf in leaves],
                leaf_text,
                texts,
            )
            | {"transform": [{"filter": named}]},
            symbol_layer(leaves, position, **symbol),
        ]
        return [{"layer": layers, "padding": PADDING | {"left": 4, "right": 4}}]

    note = "A number marks the top of a cluster." + is_resampled * (
        " In brackets is its bootstrap stability, from 0 to 1: below 0.6, doubt the cluster."
    )
    margins = Margins(f"{clusters.k} clusters on {clusters.vectors.name}", legend_of(shown), [note])
    height = max(ROW * size, 200) if size <= MOST_LEAVES else TREE_HEIGHT
    drawn = _map(shown, margins.title, sites)
    return Chart(
        margins,
        panels,
        clusters.table,
        (380 + longest, height),
        1,
        drawn,
        rows=size,
        page_height=min(height, TREE_HEIGHT),
        overhang=LONGEST_NAME // 7 * (longest == LONGEST_NAME),
    )


def _branches(clusters: Clusters, colours: dict[str, str]) -> tuple[list[float], list[Spec], list[Spec]]:
    """The row of each node with the leaves first, the tree's lines, and each cluster's label at its top."""
    from scipy.cluster.hierarchy import leaves_list

    rows, labels = np.argsort(leaves_list(clusters.tree)).tolist(), list(clusters.labels)
    heights, lines, tops = [0.0] * len(labels), [], {label: n for n, label in enumerate(labels)}
    for left, right, exact, _ in clusters.tree.tolist():
        a, b, height = int(left), int(right), _short(exact)
        labels.append(labels[a] if labels[a] == labels[b] else 0)
        ends = [
            (heights[a], rows[a], rows[a], a),
            (heights[b], rows[b], rows[b], b),
            (height, rows[a], rows[b], -1),
        ]
        lines += [
            {"x": height, "x2": x, "y": y, "y2": y2, "colour": colours.get(str(labels[node]), FAINT_INK)}
            for x, y, y2, node in ends
        ]
        tops[labels[-1]] = len(rows)
        rows.append(round((rows[a] + rows[b]) / 2, 2))
        heights.append(height)
    names = [
        f"{n}" + f" ({share:.2f})" * bool(np.isfinite(share)) for n, share in enumerate(clusters.stability, 1)
    ]
    return (
        rows,
        lines,
        [{"name": name, "x": heights[tops[n]], "y": rows[tops[n]]} for n, name in enumerate(names, 1)],
    )


def scatter(projection: Projection, colour_by: str | Colouring | None = None) -> Chart:
    """The first dimension against the other two, coloured by a fact, by area, or as on the RGB map."""
    sites, notes = projection.vectors.sites, [str(projection)]
    if colour_by is None or isinstance(colour_by, str):
        fact = colour_by or "area"
        values = site_values(sites, colour_by) if colour_by else [site.area for site in sites]
        kinds = len(category_colours(values))
        shown = (
            by_values(sites, fact, values, projection)
            if 0 < kinds <= MOST_CATEGORIES
            else projection.colours()
        )
        notes += [f"The {kinds} values of {fact} are too many to colour by."] * (kinds > MOST_CATEGORIES)
    else:
        shown = colour_by

    def panel(second: int) -> Spec:
        points = projection.points[:, [0, second]]
        # A unit is as long on every axis of both panels.
        half = 0.55 * np.ptp(projection.points, axis=0).max() or 1
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        position = {
            side: _number(side, projection.axes[n], {"domain": [middle - half, middle + half], "nice": False})
            for side, n, middle in zip("xy", (0, second), centre.tolist(), strict=True)
        }
        marks = [
            mark | {"x": _short(x), "y": _short(y)}
            for mark, (x, y) in zip(marks_of(shown), points, strict=True)
        ]
        symbols = symbol_layer(marks, position, size=90 if len(sites) <= 150 else 45, clip=True)
        layers = [symbols | {"params": [{"name": "zoom", "select": _ZOOM, "bind": "scales"}]}]
        if len(sites) <= MOST_POINTS:
            layers.append(_names(marks, (points - centre) * (1, -1) / (2 * half) + 0.5, position))
        return {"layer": layers}

    def table() -> Table:
        names, rows = projection.table()
        if not isinstance(shown, Categories) or shown.label.lower() in names:
            return Table(names, rows)
        cells = zip(rows, shown.categories, strict=True)
        return Table([*names, shown.label.lower()], [[*row, value] for row, value in cells])

    title = f"{projection.vectors.by.capitalize()}s by {shown.label.lower()}"
    drawn = _map(shown, title if isinstance(shown, Categories) else projection.title, sites)
    margins = Margins(projection.title, legend_of(shown), notes)
    return Chart(margins, lambda: [panel(1), panel(2)], table, (PANEL, PANEL), 2, drawn, to_scale=True)


def _names(marks: list[Spec], fractions: np.ndarray, position: Spec) -> Spec:
    """Those that have room in the narrowest panel, and thus in any."""
    side = NARROWEST - PADDING["left"] - PADDING["right"]
    pixels = fractions * side
    wanted = [Name(mark["place"][:20], x, y) for mark, (x, y) in zip(marks, pixels, strict=True)]
    anchors = {"start": "left", "middle": "center", "end": "right"}
    names = [
        {field: marks[n][field] for field in ("x", "y", "key")}
        | {"name": text.text, "dx": round(text.x, 1), "dy": round(text.y, 1), "align": anchors[text.anchor]}
        for n, group in place_names(wanted, pixels, 4, (side, side)).items()
        for text in group.shapes
        if isinstance(text, Text)
    ]
    look = {field: {"expr": f"datum.{field}"} for field in ("dx", "dy", "align")}
    mark = {"type": "text", "baseline": "alphabetic", "color": FAINT_INK, "clip": True, **look}
    return _layer(names, mark, position | {"text": {"field": "name"}})


def distance_plot(geography: Geography, name: str) -> Chart:
    """The pairs of sites, and the mean at each range."""
    kilometres, distances, size = geography.kilometres, geography.distances, len(geography.kilometres)
    drawn = np.sort(np.random.default_rng(0).permutation(size)[:MOST_PAIRS])
    ranges = np.array_split(np.argsort(kilometres), min(20, 1 + size // 5))
    rows = [["pair", *geography.names(n), kilometres[n], distances[n]] for n in drawn]
    rows += [["mean", None, None, kilometres[pairs].mean(), distances[pairs].mean()] for pairs in ranges]
    table = Table.of(["kind", "first", "second", "kilometres", "distance"], rows)

    def panels() -> list[Spec]:
        pairs = [
            {
                "x": round(km, 1),
                "y": _short(apart),
                "tooltip": f"{a} and {b}\n{km:,.0f} km\nDistance: {number(apart)}",
            }
            for _, a, b, km, apart in table.rows[: len(drawn)]
        ]
        means = [{"x": km, "y": apart} for *_, km, apart in table.rows[len(drawn) :]]
        position = {
            "x": _number("x", "Kilometres", {}),
            "y": _number("y", "Linguistic distance", {"zero": False}),
        }
        dot = {"type": "circle", "color": PALETTE[0], "size": 16, "opacity": 0.5 if size < 1000 else 0.3}
        return [{"layer": [
            _layer(pairs, dot, position | {"description": {"field": "tooltip"}}) | {"name": "sites"},
            _layer(means, {"type": "line", "color": PALETTE[3], "strokeWidth": 2.5}, position),
        ]}]  # fmt: skip

    line = Path([np.array([(-9, 0), (9, 0)])], stroke=PALETTE[3], width=2.5, closed=False)
    key = Block(
        "", [Entry([Disc(0, 0, 3, PALETTE[0])], "A pair of sites"), Entry([line], "Mean of all pairs")]
    )
    note = f"Distances on {name}. r is Pearson's correlation." + (size > len(drawn)) * (
        f" A random {len(drawn):,} of the {size:,} pairs are drawn."
    )
    margins = Margins(f"Language and geography: r = {geography.pearson:.2f}", [key], [note])
    return Chart(margins, panels, lambda: table, (460, PANEL))


def sweep_plot(sweep: Table) -> Chart:
    """A panel for each method and measure."""
    records = sweep.records()
    methods = list(dict.fromkeys(record["method"] for record in records))
    measures = [name for name in _MEASURES if any(record[name] is not None for record in records)]
    settings = [Place(f"{r['method'].upper()}, {r['components']} topics", None, None) for r in records]
    kinds = Categories(settings, [record["items"] for record in records], "Items")

    def panel(method: str, measure: str) -> Spec:
        known = [
            (r, mark) for r, mark in zip(records, marks_of(kinds), strict=True) if r[measure] is not None
        ]
        marks = [
            mark | {"x": r["components"], "y": r[measure], "place": None}
            | {"tooltip": f"{mark['tooltip']}\n{_MEASURES[measure]}: {number(r[measure])}"}
            for r, mark in known
            if r["method"] == method
        ]  # fmt: skip
        span = {
            "domain": [end(r[measure] for r, _ in known) for end in (min, max)],
            "nice": True,
            "zero": False,
        }
        steps = sorted({record["components"] for record in records})
        position = {
            "x": _number(
                "x", f"Topics, by {method.upper()}", {"zero": False, "padding": 8}, values=steps, format="d"
            ),
            "y": _number("y", _MEASURES[measure], span),
        }
        lines = _layer(
            marks,
            {"type": "line", "aria": False},
            position | {"color": _given("colour"), "detail": {"field": "key"}},
        )
        return {"layer": [lines, symbol_layer(marks, position, size=60)]}

    def panels() -> list[Spec]:
        return [panel(method, measure) for method in methods for measure in measures]

    margins = Margins("Topic models", legend_of(kinds), [" ".join(_MEANINGS[name] for name in measures)])
    return Chart(margins, panels, lambda: sweep, (220, 190), len(measures))


def _map(colouring: Colouring, title: str, sites: Sequence[Site]) -> Map | None:
    return Map(colouring, title) if has_points(sites) else None


def _layer(values: list[Spec], mark: Spec, encoding: Spec) -> Spec:
    return {"data": {"values": values}, "mark": mark, "encoding": encoding}


def _number(field: str, title: str, scale: Spec, **axis: Any) -> Spec:
    return {"field": field, "type": "quantitative", "scale": scale, "axis": {"title": title, **axis}}


def _given(field: str) -> Spec:
    return {"field": field, "type": "nominal", "scale": None}


def _short(value: float) -> float:
    return float(f"{value:.5g}")
