"""`dialect-norm clusters`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.command import WRITTEN
from dialect_norm.cli.dialectometry.shared import Items, Output, Part, Run
from dialect_norm.core.errors import DialectNormError

_BASES = ("correspondences", "words", "topics", "embeddings")


def clusters(
    run: Run,
    corpus: options.CorpusArgument,
    k: Annotated[
        int | None,
        Option(
            "-k", "--clusters", metavar="N", min=2, help="Their number. By default, the best silhouette's."
        ),
    ] = None,
    on: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="correspondences (default), words (default for raw text), topics or embeddings.",
        ),
    ] = None,
    components: Annotated[int, Option(metavar="N", min=2, help="With --on topics: their number.")] = 10,
    method: Annotated[str, Option(metavar="NAME", help="With --on topics: nmf or lda.")] = "nmf",
    items: Items = None,
    part: Part = "whole",
    bootstrap: Annotated[int, Option(metavar="N", min=0, help="Rounds of resampling, for stability.")] = 100,
    against: Annotated[
        str | None, Option(metavar="FACT", help="Measure agreement with this, not with area.")
    ] = None,
    dendrogram: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the tree: .svg, .png, .pdf or .html."), WRITTEN
    ] = None,
    features: Annotated[
        Path | None, Option(metavar="TABLE", help="Write what defines each cluster."), WRITTEN
    ] = None,
    distances: Annotated[
        Path | None, Option(metavar="TABLE", help="Write the matrix: .tsv for Gabmap, or .csv."), WRITTEN
    ] = None,
    continuum: Annotated[
        Path | None, Option(metavar="FILE", help="Map the three main dimensions as colours."), WRITTEN
    ] = None,
    output: Output = None,
) -> None:
    """Cluster the speakers by their language, with Ward's method."""
    if on not in (None, *_BASES):
        raise DialectNormError(f'--on "{on}": the choices are: {", ".join(_BASES)}.')
    if (on != "topics" and (items or method != "nmf" or components != 10)) or (
        on != "embeddings" and part != "whole"
    ):
        raise DialectNormError(
            "--components, --method and --items go with --on topics, and --part with --on embeddings."
        )

    from dialect_norm.dialectometry import Vectors, cluster, fit_topics, profiles, project
    from dialect_norm.dialectometry.reporting import charts
    from dialect_norm.dialectometry.reporting.output import MAPPED, PICTURED, TABULAR

    outputs, paths = run.outputs, output or ()
    outputs.check(MAPPED, *paths, continuum)
    outputs.check(PICTURED, dendrogram)
    outputs.check(TABULAR, features, distances)
    speech = run.corpus(corpus)
    survey = run.survey(speech)
    survey.require_sites(k or 2, f"finding {k or 2} clusters")
    vectors: Vectors
    vectors = described = profiles(survey, on if on in _BASES[:2] else None)
    if on == "topics":
        vectors = fit_topics(survey, min(components, len(survey.sites)), method, items or "words").vectors()
    elif on == "embeddings":
        vectors = run.embeddings(speech, part)
    found = cluster(vectors, k, bootstrap)
    findings = found.findings(against)
    outputs.write(*paths, table=found.table, picture=found.map)
    outputs.write(dendrogram, picture=lambda: charts.dendrogram(found))
    outputs.write(features, table=lambda: found.features(described))
    outputs.write(distances, table=vectors.distance_table)
    outputs.write(continuum, table=lambda: project(vectors).table(), picture=lambda: project(vectors).map())
    if not paths:
        print(found.table(), end="\n\n")
    print(f"{found.k} clusters on {vectors.name}. {found.choice()}".strip())
    print(found.overview(described), *findings, sep="\n")
