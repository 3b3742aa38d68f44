"""`dialect-norm lexicon dialects`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option
from dialect_norm.cli.lexicon import shared
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice


def dialects(
    reading: options.Reading,
    corpus: Annotated[
        str,
        Argument(metavar="CORPUS", help="A normalized corpus, or a dictionary that was saved as .json.gz."),
    ],
    output: Annotated[
        Path | None, output_option("FILE", "A table, or .json.gz. With --source, as for `induce`.")
    ] = None,
    words: Annotated[
        list[str] | None,
        Option(
            "--word", metavar="WORD", help="Only this standard word, or this form of --source. Repeatable."
        ),
    ] = None,
    source: Annotated[
        str | None,
        Option("--source", "-s", metavar="PLACE", help='Translate from this place, or "standard".'),
    ] = None,
    targets: Annotated[
        list[str] | None,
        Option(
            "--target", "-t", metavar="PLACE", help="Translate to this place. Repeatable. By default all."
        ),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="FACT", help="What a place is: location, area, speaker or another fact.")
    ] = None,
    least: Annotated[
        int, Option("--min-count", metavar="N", min=1, help="Leave out standard words that are rarer.")
    ] = 1,
    wide: Annotated[bool, Option("--wide", help="A row for each word, and a column for each place.")] = False,
    threshold: shared.Threshold = None,
    everyone: options.Everyone = False,
    config: options.Config = None,
    split: options.Split = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Build a dialect dictionary: each standard word's variants by place, or translations between places."""
    from dialect_norm.formats.tables.delimited import delimited_bytes
    from dialect_norm.formats.tables.files import write_table
    from dialect_norm.lexicon.dialects import NO_PLACE, SUFFIX, open_dialect_dictionary
    from dialect_norm.lexicon.writing import COLUMNS, lexicon_rows

    saving = bool(output and output.name.lower().endswith(SUFFIX))
    if targets and not source:
        raise DialectNormError("--target needs --source, the place to translate from.")
    if saving and (source or words or wide):
        raise DialectNormError(f"{output}: holds the whole dictionary. For a part of it, name a table.")
    dictionary = open_dialect_dictionary(
        corpus, reading, config=config, split=split, by=by, least=least, everyone=everyone
    )
    if source:
        places = targets or [place for place in dictionary.places if place != dictionary.place(source)]
        lexicons = [dictionary.translate(source, place, words, threshold) for place in places]
        if output:
            return shared.write_and_tell(lexicons, output, threshold, overwrite)
        names, rows = list(COLUMNS), lexicon_rows(lexicons)
    elif not saving:
        names, rows = dictionary.table(words, wide)
    if not output:
        sys.stdout.write(delimited_bytes([names, *rows], "\t").decode())
        return None
    if saving:
        dictionary.save(output, overwrite)
    else:
        write_table(output, names, rows, overwrite)
    named = len(set(dictionary.places) - {NO_PLACE})
    rest = f' Utterances with no place are under "{NO_PLACE}".' if NO_PLACE in dictionary.places else ""
    notice(f"Wrote {output}. Standard words: {len(words or dictionary.words):,}. Places: {named}.{rest}")
