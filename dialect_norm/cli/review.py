"""`dialect-norm review`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, echo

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
    by_word: Annotated[
        bool, Option("--by-word", help="Ask once for all occurrences of a word, the costliest errors first.")
    ] = False,
    sample: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Ask about N random words, to measure the layer's accuracy."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="For --sample: draw the same words again.")] = None,
    below: Annotated[
        float | None,
        Option(
            metavar="P", min=0, max=1, help="Ask about the words whose confidence is lower. By default 0.9."
        ),
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="Keep the first N rows only.")] = None,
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
    """Write a sheet of words to check, or put its corrections into the files."""
    from dialect_norm import review
    from dialect_norm.formats.opening import with_both_sides
    from dialect_norm.formats.tables.files import table_format

    source = with_both_sides(source, reading)
    if apply:
        if output:
            raise DialectNormError("--apply corrects the files where they are. Leave -o out.")
        outcome = review.apply_sheet(apply, source, reading, overwrite=overwrite)
        for line in (*outcome.faults, outcome.summary()):
            notice(line)
        if outcome.estimate:
            echo(outcome.estimate.sentence(review.checked_words(source, reading)))
        raise Exit(1 if outcome.faults else 0)
    if not (using.model or sample) or not output:
        raise DialectNormError(
            "give --model and -o SHEET to write a sheet, or --apply SHEET to put one back."
        )
    if sample and (by_word or limit or differences or below is not None):
        raise DialectNormError(
            "--sample draws from all words. Leave out --by-word, --below, --limit and --differences."
        )
    if by_word and below is not None:
        raise DialectNormError(
            "--by-word also asks where the model is sure. Leave --below out, or use --limit."
        )
    source.stat()
    table_format(output)
    labels: dict[str, Any] = {"dialect": using.dialect, "file_labels": file_labels}
    chosen: dict[str, Any] = (
        labels | {"limit": limit, "differences": differences} | ({} if below is None else {"below": below})
    )
    if sample:
        normalizer = using.normalizer if using.model else None
        questions = review.sample_questions(source, sample, normalizer, reading, seed=seed, **labels)
    else:
        find = review.find_word_questions if by_word else review.find_questions
        questions = find(source, using.normalizer, reading, **chosen)
    review.write_sheet(output, questions, overwrite)
    notice(f"Wrote {output}.")
