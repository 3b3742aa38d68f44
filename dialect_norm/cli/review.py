"""`dialect-norm review`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from dialect_norm.cli import options
from dialect_norm.cli.exit_status import failing_on_bad_files


@failing_on_bad_files()
def review(
    source: Annotated[Path, Argument(metavar="INPUT", help="A file or a folder of transcripts.")],
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="The model that normalizes the transcripts."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="SHEET", help="The sheet to write: .xlsx, .csv or .tsv."),
    ] = None,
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
    dialect: options.Dialect = None,
    tiers: options.Tiers = None,
    column: options.Column = None,
    standard: options.Standard = None,
    speakers: options.Speakers = None,
    file_labels: options.FileLabels = False,
    word_list: options.WordList = None,
    characters: options.Characters = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    overwrite: Annotated[
        bool,
        Option(
            "--overwrite", help="Replace a sheet that exists, or with --apply the answers of other sheets."
        ),
    ] = False,
    device: options.Device = "cpu",
) -> None:
    """Write a sheet of doubtful words to check, or put its corrections into the files."""
    from dialect_norm.cli.models import load_normalizer
    from dialect_norm.core.errors import DialectNormError
    from dialect_norm.core.progress import notice
    from dialect_norm.formats import ReadOptions
    from dialect_norm.review import apply_sheet, find_questions, write_sheet
    from dialect_norm.search.transcripts import check_result_path

    reading = ReadOptions(format, encoding, tiers, column, standard, speakers)
    if apply:
        if output:
            raise DialectNormError("--apply corrects the files where they are. Leave -o out.")
        outcome = apply_sheet(apply, source, reading, overwrite=overwrite)
        for line in (*outcome.faults, outcome.summary()):
            notice(line)
        raise Exit(1 if outcome.faults else 0)
    if not model or not output:
        raise DialectNormError(
            "give --model and -o SHEET to write a sheet, or --apply SHEET to put one back."
        )
    source.stat()
    check_result_path(output, source, overwrite)
    questions = find_questions(
        source,
        load_normalizer(model, device, word_list, characters, encoding),
        reading,
        below=below,
        limit=limit,
        differences=differences,
        dialect=dialect,
        file_labels=file_labels,
    )
    write_sheet(output, questions, overwrite)
    notice(f"Wrote {output}.")
