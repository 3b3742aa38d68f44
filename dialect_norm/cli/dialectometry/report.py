"""`dialect-norm report`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option
from dialect_norm.cli.dialectometry.shared import Run
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.files import check_folder_writable
from dialect_norm.core.progress import collected_notices, copied_notices, notice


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
    sweep: Annotated[bool, Option(help="Score up to 80 settings of the topic models.")] = True,
) -> None:
    """Run the analyses on a corpus, and write one report with their maps."""
    from dialect_norm.dialectometry import make_report
    from dialect_norm.dialectometry.reporting.provenance import checked_share
    from dialect_norm.dialectometry.reporting.report import REPORT_MARKER

    outputs, embeddings = run.outputs, None
    if output.suffix and not output.is_dir():
        outputs.check((".html",), output)
    else:
        check_folder_writable(output, run.overwrite, REPORT_MARKER)
    with copied_notices() as notes:
        speech = run.corpus(corpus)
    survey = run.survey(speech)
    if run.model:
        try:
            with collected_notices() as told:  # of which the survey has given those about speakers
                embeddings = run.embeddings(speech)
            notes += [line for line in told if line.startswith("The model")]
        except DialectNormError as error:
            notes.append(f"There is no section on embeddings: {error}")
    checked = checked_share(speech, corpus, run.reading)
    made = make_report(
        survey, k, embeddings=embeddings, sweep=sweep, outlines=outputs.outlines, notes=notes, checked=checked
    )
    made.write(output, run.overwrite)
    notice(f"Wrote {output / 'index.html' if output.is_dir() else output}.")
