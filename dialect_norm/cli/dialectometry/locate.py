"""`dialect-norm locate`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli.command import WRITTEN
from dialect_norm.cli.dialectometry.shared import Output, Run
from dialect_norm.cli.project import own_reading
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice


def locate(
    run: Run,
    corpus: Annotated[
        str, Argument(metavar="CORPUS", help="The known speech, or a summary that --save wrote.")
    ],
    input: Annotated[
        Path | None, Argument(metavar="INPUT", help="The new transcript. By default, standard input.")
    ] = None,
    text: Annotated[str | None, Option(metavar="WORDS", help="The new text itself.")] = None,
    speaker: Annotated[str | None, Option(metavar="NAME", help="Take only this speaker of INPUT.")] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="Print so many places. A file gets all.")] = 5,
    save: Annotated[
        Path | None, Option(metavar="JSON", help="Save the corpus's word counts for later runs."), WRITTEN
    ] = None,
    output: Output = None,
) -> None:
    """Say which places a new text is most like."""
    if (input and text is not None) or (speaker and not input):
        raise DialectNormError("give either INPUT, with or without --speaker, or --text.")
    summarized = corpus.lower().endswith(".json")
    if summarized and (run.by or run.where or run.reading.speakers or run.config or run.split):
        raise DialectNormError(
            f"{corpus}: a summary is grouped already. Leave out the options that pick speakers."
        )

    from dialect_norm.corpora.speech import read_words
    from dialect_norm.dialectometry import Locator, load_summary, save_summary
    from dialect_norm.dialectometry.reporting.output import MAPPED
    from dialect_norm.formats import ReadOptions
    from dialect_norm.formats.parsing.decoding import decode
    from dialect_norm.text.markup import Markup
    from dialect_norm.text.words import split_words

    outputs, paths = run.outputs, output or ()
    outputs.check(MAPPED, *paths)
    outputs.check((".json",), save)
    new: str | list[str] | None = text
    # Beside a corpus, the options that pick a format, tiers and columns describe that.
    reading = run.reading if summarized else ReadOptions(encoding=run.encoding, keep=run.reading.keep)
    if input:
        new = read_words(input, own_reading(input, reading), speaker, run.everyone)
    elif text is None and (paths or not save):
        if sys.stdin.isatty():
            raise DialectNormError("no text to locate. Give INPUT or --text, or pipe a text in.")
        reading = own_reading(None, reading)
        new = decode(sys.stdin.buffer.read(), Path("standard input"), reading.encoding)[0]
    elif text is not None:
        reading = own_reading(None, reading)
    if isinstance(new, str):
        new = split_words(new, markup=Markup.of(new.splitlines(), reading.keep))
    if summarized:
        survey = load_summary(corpus)
    else:
        speech = run.corpus(corpus)
        survey = run.survey(
            speech, "location" if any(utterance.location for utterance in speech) else "speaker"
        )
    if save:
        save_summary(survey, save, run.overwrite)
        notice(f"Wrote {save}.")
    if new is not None:
        likeness = Locator(survey)(new)
        outputs.write(*paths, table=likeness.table, picture=likeness.map)
        print(likeness.table(top), likeness, sep="\n\n")
