"""The plot of precision against correct entries, over all thresholds."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dialect_norm.core.files import atomic_file, check_extension, check_writable
from dialect_norm.lexicon.evaluation.scoring import Score

Curves = Mapping[str, Sequence[Score]]
PICTURES = (".png", ".svg", ".pdf")
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#000000", "#D55E00")  # Okabe and Ito's
LINES = ("-", "-", "--", "--", "-", ":")
SURE = 0.01  # of the largest count; a precision from fewer predictions is noise, and is not drawn


def check_plot(path: Path, overwrite: bool) -> None:
    check_extension(path, PICTURES, "a plot")
    check_writable(path, overwrite)


def write_plot(panels: Mapping[str, Curves], path: Path, overwrite: bool = False, columns: int = 2) -> None:
    """A panel for each title, with a line for each method. A dot marks where a line's entries run out."""
    from matplotlib.figure import Figure

    check_plot(path, overwrite)
    columns = min(columns, len(panels))
    rows = -(-len(panels) // columns)
    figure = Figure((4.6 * columns, 3.1 * rows + 0.5), layout="constrained")
    for number, (title, curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, number)
        fewest = SURE * max(points[-1].correct for points in curves.values())
        for index, (name, points) in enumerate(curves.items()):
            shown = [point for point in points if point.predicted >= fewest] or points[-1:]
            style = {"color": COLOURS[index % len(COLOURS)], "linestyle": LINES[index % len(LINES)]}
            counts, precisions = [point.correct for point in shown], [point.precision for point in shown]
            axes.plot(counts, precisions, label=name, marker="o", markersize=4, markevery=[-1], **style)  # type: ignore[arg-type]
        axes.set(xlabel="Correct entries", ylabel="Precision", ylim=(0, 1.02), xlim=(0, None))
        axes.set_title(title, parse_math=False)
        axes.grid(color="#e5e5e5")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=2 * columns + 1, frameon=False
    )
    with atomic_file(path, overwrite) as scratch:
        figure.savefig(scratch, dpi=100)
