"""`dialect-norm embeddings`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli.command import WRITTEN
from dialect_norm.cli.dialectometry.shared import Output, Part, Run
from dialect_norm.core.progress import notice


def embeddings(
    run: Run,
    corpus: Annotated[
        str | None,
        Argument(metavar="CORPUS", help="What the model was trained on, for coordinates and other facts."),
    ] = None,
    method: Annotated[str, Option(metavar="NAME", help="The projection: pca, mds or tsne.")] = "pca",
    part: Part = "whole",
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the points: .svg, .png, .pdf or .html."), WRITTEN
    ] = None,
    colour_by: Annotated[
        str | None,
        Option("--colour-by", "--color-by", metavar="FACT", help="Colour the plot by this, not by area."),
    ] = None,
    facts: Annotated[
        Path | None, Option(metavar="TABLE", help="Write what each speaker fact explains."), WRITTEN
    ] = None,
    vectors: Annotated[Path | None, Option(metavar="TABLE", help="Write the whole vectors."), WRITTEN] = None,
    output: Output = None,
) -> None:
    """Project a model's speaker vectors, map them as colours, and measure what they encode."""
    from dialect_norm.dialectometry import fact_effects, geography, project
    from dialect_norm.dialectometry.counts.sites import has_points
    from dialect_norm.dialectometry.reporting.charts import scatter
    from dialect_norm.dialectometry.reporting.output import MAPPED, PICTURED, TABULAR
    from dialect_norm.dialectometry.variation.spatial import FEWEST_PLACES, has_places

    outputs, paths = run.outputs, output or ()
    outputs.check(MAPPED, *paths)
    outputs.check(PICTURED, plot)
    outputs.check(TABULAR, facts, vectors)
    found = run.embeddings(run.corpus(corpus, normalize=False) if corpus else None, part)
    projection, effects = project(found, method), fact_effects(found)
    outputs.write(*paths, table=projection.table, picture=projection.map)
    outputs.write(plot, picture=lambda: scatter(projection, colour_by))
    outputs.write(facts, table=lambda: effects)
    outputs.write(vectors, table=found.table)
    print(
        f"{len(found.sites):,} vectors of {found.values.shape[1]:,} dimensions, by {found.by}. {projection}"
    )
    if has_places(found.sites):
        print(geography(found))
    elif has_points(found.sites):
        notice(f"The correlation with geography takes speakers from {FEWEST_PLACES} places or more.")
    else:
        notice("For the correlation with geography, give the coordinates: the model's CORPUS, or --speakers.")
    if effects.rows:
        print(f"\nThe share of the variance that each fact explains (adjusted R²):\n{effects}")
