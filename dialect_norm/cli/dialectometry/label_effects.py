"""`dialect-norm label-effects`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option
from dialect_norm.cli.dialectometry.shared import Run


def label_effects(
    run: Run,
    corpus: options.CorpusArgument,
    words: Annotated[int, Option(metavar="N", min=1, help="Take a sample of so many words.")] = 50_000,
    top: Annotated[int, Option(metavar="N", min=1, help="Print so many rows. A file gets all.")] = 20,
    output: Annotated[Path | None, output_option("TABLE", "A .csv, .tsv or .xlsx file.")] = None,
) -> None:
    """Show for which correspondences a dialect label changes a model's output."""
    from dialect_norm import dialectometry
    from dialect_norm.dialectometry.counts.selection import select
    from dialect_norm.dialectometry.reporting.output import TABULAR

    outputs = run.outputs
    outputs.check(TABULAR, output)
    normalizer = run.normalizer
    speech = select(run.corpus(corpus, normalize=False), run.where or ())
    effects = dialectometry.label_effects(
        normalizer, speech, run.dialect, run.by, words, everyone=run.everyone
    )
    table = effects.table()
    outputs.write(output, table=lambda: table)
    print(table._replace(rows=table.rows[:top]), effects, sep="\n\n")
