"""`dialect-norm search`"""

import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.command import output_option
from dialect_norm.core.progress import notice


def search(
    reading: options.Reading,
    using: options.ChosenModel,
    pattern: Annotated[
        str, Argument(metavar="PATTERN", help="A standard word or phrase. * ? and [abc] are wildcards.")
    ],
    corpus: options.CorpusArgument,
    regex: Annotated[
        bool, Option("--regex", help="Read each word of the pattern as a regular expression.")
    ] = False,
    in_dialect: Annotated[
        bool, Option("--in-dialect", help="Match the dialect forms, and not the standard ones.")
    ] = False,
    lemma: Annotated[bool, Option("--lemma", help="Match the lemmas, where the files have them.")] = False,
    pos: Annotated[
        str | None,
        Option(metavar="TAG", help="Keep the hits with this part of speech, such as VERB or 'V*'."),
    ] = None,
    by: Annotated[
        str | None,
        Option(metavar="FACT", help="Count by speaker, location, area, file or another speaker fact."),
    ] = None,
    counts: Annotated[bool, Option("--counts", help="Show or write only the counts.")] = False,
    limit: Annotated[
        int | None, Option(metavar="N", min=1, help="Show or write the first N hits. All are counted.")
    ] = None,
    output: Annotated[
        Path | None, output_option("TABLE", "A .csv, .tsv, .xlsx, .jsonl or .parquet file.")
    ] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="A model for the speech that has no standard layer."),
    ] = None,
    config: options.Config = None,
    split: options.Split = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Show a standard word's dialect forms in context, and count them."""
    from dialect_norm.formats.tables.files import table_format, write_table
    from dialect_norm.search import Pattern, count_variants, search, tables

    wanted = Pattern(pattern, regex)
    if output:
        table_format(output)
    normalizer = using.normalizer if model else None
    hits = search(
        wanted,
        corpus,
        reading,
        config=config,
        split=split,
        in_dialect=in_dialect,
        normalizer=normalizer,
        dialect=using.dialect,
        lemma=lemma,
        pos=pos,
    )
    counted, shown = count_variants(hits, by), [] if counts else hits[:limit]
    if output:
        write_table(
            output, *(tables.count_table(counted, by) if counts else tables.hit_table(shown)), overwrite
        )
    elif shown:
        print("\n".join(tables.hit_lines(shown, shutil.get_terminal_size((160, 0)).columns)), end="\n\n")
    if counted and not (output and counts):
        print("\n".join(tables.count_lines(counted, by)))
    sys.stdout.flush()
    part = f", of which the first {len(shown):,} are listed" if 0 < len(shown) < len(hits) else ""
    notice(f'Hits for "{wanted.text}": {len(hits):,}{part}.' + (f" Wrote {output}." if output else ""))
    if not (hits or in_dialect or lemma):
        notice("The standard forms were searched. For a form as it was spoken, pass --in-dialect.")
