"""`dialect-norm topics`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.command import WRITTEN
from dialect_norm.cli.dialectometry.shared import Items, Output, Run
from dialect_norm.core.errors import DialectNormError


def topics(
    run: Run,
    corpus: options.CorpusArgument,
    k: Annotated[
        int | None,
        Option("-k", "--components", metavar="N", min=2, help="The number of topics. By default 6."),
    ] = None,
    method: Annotated[str | None, Option(metavar="NAME", help="nmf (default) or lda.")] = None,
    items: Items = None,
    top: Annotated[int, Option(metavar="N", min=1, help="List so many items of each topic.")] = 10,
    topic: Annotated[int | None, Option(metavar="N", help="Map this topic alone.")] = None,
    top_items: Annotated[
        Path | None, Option(metavar="TABLE", help="Write each topic's top items."), WRITTEN
    ] = None,
    sweep: Annotated[
        bool,
        Option("--sweep", help="Score every method, kind of item and number from 3 to 10 that is not given."),
    ] = False,
    output: Output = None,
) -> None:
    """Find dialect components in the raw text, with NMF or LDA."""
    if sweep and (topic or top_items):
        raise DialectNormError("--sweep scores many models. Leave --topic and --top-items out.")

    from dialect_norm.dialectometry import fit_topics, sweep_topics
    from dialect_norm.dialectometry.reporting.charts import sweep_plot
    from dialect_norm.dialectometry.reporting.output import CHARTED, MAPPED, TABULAR

    outputs, paths = run.outputs, output or ()
    outputs.check(CHARTED if sweep else MAPPED, *paths)
    outputs.check(TABULAR, top_items)
    survey = run.survey(run.corpus(corpus, normalize=False, raw=True))
    if sweep:
        table = sweep_topics(survey, *([given] if given else None for given in (k, method, items)))  # type: ignore[arg-type]
        outputs.write(*paths, table=lambda: table, picture=lambda: sweep_plot(table))
        print(table)
        return
    found = fit_topics(survey, k, method or "nmf", items or "words")
    outputs.write(*paths, table=found.table, picture=lambda: found.map(topic))
    outputs.write(top_items, table=lambda: found.item_table(top))
    print(found.overview(top))
    if agreement := found.agreement():
        print(f"\nDominant topics and areas: {agreement}")
