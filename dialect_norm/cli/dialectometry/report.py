"""`dialect-norm report`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option, with_flags
from dialect_norm.cli.dialectometry.shared import Run
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import check_folder_writable
from dialect_norm.core.progress import notice


def report(
    run: Run,
    corpus: options.CorpusArgument,
    output: Annotated[
        Path, output_option("PATH", "One .html page, or a folder with the tables and pictures too.")
    ],
    k: Annotated[
        int | None,
        Option("-k", "--clusters", metavar="N", min=2, help="By default, the best silhouette's number."),
    ] = None,
    sweep: Annotated[bool, Option(help="Score the 80 settings of the topic models.")] = True,
) -> None:
    """Run the analyses on a corpus, and write one report with their maps."""
    from dialect_norm.dialectometry import make_report
    from dialect_norm.dialectometry.reporting.report import REPORT_MARKER

    outputs, embeddings, notes = run.outputs, None, []
    if output.suffix and not output.is_dir():
        outputs.check((".html",), output)
    else:
        check_folder_writable(output, run.overwrite, REPORT_MARKER)
    speech = run.corpus(corpus)
    if run.where:
        notes.append(f"Only speakers with {' and '.join(run.where)}.")
    if run.model:
        notes.append(
            f"Where the transcripts have no standard forms, they are those of the model {run.normalizer.name}."
        )
        try:
            embeddings = run.embeddings(speech)
        except DialectNormError as error:
            notes.append(f"There is no section on embeddings. {with_flags(str(error))}")
    made = make_report(
        run.survey(speech), k, embeddings=embeddings, sweep=sweep, outlines=outputs.outlines, notes=notes
    )
    made.write(output, run.overwrite)
    notice(f"Wrote {output / 'index.html' if output.is_dir() else output}.")
