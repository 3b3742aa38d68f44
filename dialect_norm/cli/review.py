"""`dialect-norm review`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice


def review(
    reading: options.Reading,
    using: options.ChosenModel,
    source: Annotated[Path, Argument(metavar="INPUT", help="A file or a folder of transcripts.")],
    output: Annotated[Path | None, output_option("SHEET", "The sheet to write: .xlsx, .csv or .tsv.")] = None,
    apply: Annotated[
        Path | None,
        Option("--apply", metavar="SHEET", help="Put this sheet's answers into the standard layer of INPUT."),
    ] = None,
    below: Annotated[
        float, Option(metavar="P", min=0, max=1, help="Ask about the words whose confidence is lower.")
    ] = 0.9,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="Ask about the N least sure only.")] = None,
    differences: Annotated[
        bool,
        Option("--differences", help="Also ask where the layer has another form than the model would give."),
    ] = False,
    file_labels: options.FileLabels = False,
    overwrite: Annotated[
        bool,
        Option(
            "--overwrite", help="Replace a sheet that exists, or with --apply the answers of other sheets."
        ),
    ] = False,
) -> None:
    """Write a sheet of doubtful words to check, or put its corrections into the files."""
    from dialect_norm.formats.opening import with_both_sides
    from dialect_norm.formats.tables.files import table_format
    from dialect_norm.review import apply_sheet, find_questions, write_sheet

    source = with_both_sides(source, reading)
    if apply:
        if output:
            raise DialectNormError("--apply corrects the files where they are. Leave -o out.")
        outcome = apply_sheet(apply, source, reading, overwrite=overwrite)
        for line in (*outcome.faults, outcome.summary()):
            notice(line)
        raise Exit(1 if outcome.faults else 0)
    if not using.model or not output:
        raise DialectNormError(
            "give --model and -o SHEET to write a sheet, or --apply SHEET to put one back."
        )
    source.stat()
    table_format(output)
    questions = find_questions(
        source,
        using.normalizer,
        reading,
        below=below,
        limit=limit,
        differences=differences,
        dialect=using.dialect,
        file_labels=file_labels,
    )
    write_sheet(output, questions, overwrite)
    notice(f"Wrote {output}.")
