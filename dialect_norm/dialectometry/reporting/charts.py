"""The pictures that are not maps. Their colours are those of the maps."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dialect_norm.dialectometry.counts.sites import site_values
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.similarity.clusters import Clusters
from dialect_norm.dialectometry.similarity.explained import Geography
from dialect_norm.dialectometry.similarity.projection import Projection
from dialect_norm.maps import category_colours
from dialect_norm.maps.colours import FAINT_INK, INK, OTHER, PALETTE
from dialect_norm.maps.svg import legal_xml

MOST_LEAVES, MOST_POINTS = 500, 50  # that are named one by one
MOST_CATEGORIES = 30
_MARKERS = "osD^vP*Xhp<"
_STYLE = {
    "text.parse_math": False,  # a speaker's name is text, whatever signs it has
    "svg.fonttype": "none",
    "svg.hashsalt": "dialect-norm",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_MEASURES = {
    "v_measure": "V-measure against the areas",
    "moran": "Moran's I of the topics",
    "overlap": "Overlap of the topics (lower is better)",
}


@dataclass(frozen=True)
class Chart:
    title: str
    size: tuple[float, float]  # inches
    draw: Callable[[Any], None]  # onto a matplotlib figure

    @cached_property
    def svg(self) -> bytes:
        """Drawn once, as a report has it both in its page and as a file."""
        return self.render()

    def render(self, format: str = "svg", dpi: float = 200) -> bytes:
        """As `svg`, `png` or `pdf`, with the same bytes on every run."""
        from matplotlib import style
        from matplotlib.figure import Figure

        output = io.BytesIO()
        with style.context(["default", _STYLE]):
            figure = Figure(self.size, layout="constrained")
            figure.suptitle(self.title, weight="bold")
            self.draw(figure)
            figure.savefig(output, format=format, dpi=dpi, metadata=_UNDATED[format])
        data = output.getvalue()
        # matplotlib writes a name's control characters as they are, and XML has no way to hold them.
        return legal_xml(data.decode()).encode() if format == "svg" else data


def dendrogram(clusters: Clusters) -> Chart:
    """Each cluster has its colour, its number, and its bootstrap stability."""
    from scipy.cluster.hierarchy import leaves_list

    sites, tree, size = clusters.vectors.sites, clusters.tree, len(clusters.labels)
    colours, named = category_colours(clusters.labels), size <= MOST_LEAVES

    def draw(figure: Any) -> None:
        from matplotlib.collections import LineCollection

        axes, leaves = figure.subplots(), leaves_list(tree)
        rows, heights, labels = np.argsort(leaves).tolist(), [0.0] * size, list(clusters.labels)
        lines, tops = [], {label: n for n, label in enumerate(labels)}
        for left, right, height, _ in tree.tolist():
            a, b = int(left), int(right)
            lines.append([(heights[a], rows[a]), (height, rows[a]), (height, rows[b]), (heights[b], rows[b])])
            labels.append(labels[a] if labels[a] == labels[b] else 0)
            tops[labels[-1]] = len(rows)
            rows.append((rows[a] + rows[b]) / 2)
            heights.append(height)
        strokes = [colours.get(str(label), FAINT_INK) for label in labels[size:]]
        axes.add_collection(LineCollection(lines, colors=strokes, linewidths=1.2))
        for label, stability in enumerate(clusters.stability, 1):
            text = str(label) + ("" if np.isnan(stability) else f" ({stability:.2f})")
            box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colours[str(label)]}
            point = heights[tops[label]], rows[tops[label]]
            axes.annotate(
                text, point, (-5, 0), textcoords="offset points", ha="right", va="center", bbox=box, size=8
            )
        for row, leaf in enumerate(leaves if named else ()):
            parts = dict.fromkeys(filter(None, (sites[leaf].name, sites[leaf].location, sites[leaf].area)))
            axes.text(0, row, " " + " · ".join(parts)[:70], va="center", size=6.5, color=INK)
        axes.set(xlim=(1.05 * max(heights) or 1, 0), ylim=(size, -1), yticks=[])
        axes.set_xlabel(
            "Ward's distance"
            + ". In brackets: bootstrap stability" * bool(np.isfinite(clusters.stability).any())
        )
        axes.spines["left"].set_visible(False)

    height = 1.5 + 0.105 * max(size, 15) if named else 9
    return Chart(f"{clusters.k} clusters on {clusters.vectors.name}", (7, height), draw)


def scatter(projection: Projection, colour_by: str | None = None) -> Chart:
    """The first dimension against the other two, coloured by a fact, by area, or as on the map."""
    sites = projection.vectors.sites
    values = site_values(sites, colour_by) if colour_by else [site.area for site in sites]
    colours = category_colours(values)
    many = len(colours) > MOST_CATEGORIES

    def draw(figure: Any) -> None:
        for second, axes in enumerate(figure.subplots(1, 2), 1):
            points = projection.points[:, [0, second]]
            if many or not colours:
                axes.scatter(*points.T, s=28, c=projection.rgb, edgecolors=INK, linewidths=0.3)
            for n, name in enumerate([*colours, None] if colours and not many else ()):
                own = points[[(value is None) if name is None else str(value) == name for value in values]]
                look = {"color": colours.get(name or "", OTHER), "marker": _MARKERS[n % len(_MARKERS)]}
                if len(own):
                    axes.scatter(
                        *own.T, s=28, edgecolors=INK, linewidths=0.3, label=name or "unknown", **look
                    )
            if len(sites) <= MOST_POINTS:
                _name_points(axes, [site.name[:20] for site in sites], points)
            axes.set(xlabel=projection.axes[0], ylabel=projection.axes[second])
            axes.set_aspect("equal", adjustable="datalim")
        if colours and not many:
            figure.legend(
                *axes.get_legend_handles_labels(), loc="outside right center", title=colour_by or "area"
            )

    return Chart(projection.title, (10, 4.4), draw)


def _name_points(axes: Any, names: Sequence[str], points: np.ndarray) -> None:
    """A name that would run into an earlier one is left off."""
    letter = np.ptp(points, axis=0).max() * np.array([0.016, 0.028])  # roughly its width and height
    named: list[int] = []
    for n, name in enumerate(names):
        if not (np.abs(points[named] - points[n]) < letter * (len(name), 1)).all(axis=1).any():
            named.append(n)
            axes.annotate(name, points[n], (3, 3), textcoords="offset points", size=5.5, color=FAINT_INK)


def distance_plot(geography: Geography, name: str) -> Chart:
    """Every pair of sites, and the mean at each range."""

    def draw(figure: Any) -> None:
        axes, step = figure.subplots(), 1 + len(geography.kilometres) // 20_000
        size, alpha = (10, 0.5) if len(geography.kilometres) < 1000 else (4, 0.2)
        look = {"s": size, "alpha": alpha, "linewidths": 0, "rasterized": True}
        axes.scatter(geography.kilometres[::step], geography.distances[::step], color=PALETTE[0], **look)
        ranges = np.array_split(np.argsort(geography.kilometres), min(20, 1 + len(geography.kilometres) // 5))
        means = [
            [side[pairs].mean() for pairs in ranges] for side in (geography.kilometres, geography.distances)
        ]
        axes.plot(*means, color=PALETTE[3], linewidth=2, label="Mean")
        axes.set(xlabel="Kilometres", ylabel=f"Distance on {name}")
        axes.legend(loc="lower right")

    return Chart(f"Language and geography: r = {geography.pearson:.2f}", (6, 4), draw)


def sweep_plot(sweep: Table) -> Chart:
    """A panel for each method and measure."""
    records = sweep.records()
    methods, kinds = (list(dict.fromkeys(record[name] for record in records)) for name in ("method", "items"))
    measures = [name for name in _MEASURES if any(record[name] is not None for record in records)]

    def draw(figure: Any) -> None:
        panels: Sequence[Any] = figure.subplots(
            len(methods), len(measures), squeeze=False, sharex=True, sharey="col"
        )
        for method, row in zip(methods, panels, strict=True):
            for measure, axes in zip(measures, row, strict=True):
                for n, kind in enumerate(kinds):
                    own = [r for r in records if (r["method"], r["items"]) == (method, kind)]
                    steps = [r["components"] for r in own]
                    look = {"color": PALETTE[n], "marker": _MARKERS[n], "markersize": 4}
                    axes.plot(steps, [r[measure] for r in own], label=kind, **look)
                axes.set(xticks=steps, xlabel="Components")
                axes.set_title(f"{method.upper()}: {_MEASURES[measure]}", size=9)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")

    return Chart("Topic models", (1.4 + 3.3 * len(measures), 0.6 + 2.6 * len(methods)), draw)
