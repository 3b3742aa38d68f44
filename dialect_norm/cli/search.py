"""`dialect-norm search`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.exit_status import failing_on_bad_files


@failing_on_bad_files()
def search(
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
    by: Annotated[
        str | None,
        Option(metavar="FACT", help="Count by speaker, location, area, file or another speaker fact."),
    ] = None,
    counts: Annotated[bool, Option("--counts", help="Show or write only the counts.")] = False,
    limit: Annotated[
        int | None, Option(metavar="N", min=1, help="Show or write the first N hits. All are counted.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="TABLE", help="A .csv, .tsv, .xlsx, .jsonl or .parquet file."),
    ] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="A model for the speech that has no standard layer."),
    ] = None,
    dialect: options.Dialect = None,
    word_list: options.WordList = None,
    characters: options.Characters = None,
    config: options.Config = None,
    split: options.Split = None,
    tiers: options.Tiers = None,
    column: options.Column = None,
    standard: options.Standard = None,
    speakers: options.Speakers = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
    device: options.Device = "cpu",
) -> None:
    """Show a standard word's dialect forms in context, and count them."""
    import shutil
    import sys

    from dialect_norm.cli.models import load_normalizer
    from dialect_norm.core.progress import notice
    from dialect_norm.formats import ReadOptions
    from dialect_norm.formats.tables.files import write_table
    from dialect_norm.search import Pattern, count_variants, search, tables
    from dialect_norm.search.transcripts import check_result_path

    wanted = Pattern(pattern, regex)
    if output:
        check_result_path(output, Path(corpus), overwrite)
    options.check_model_options(model, dialect, word_list, characters)
    hits = search(
        wanted,
        corpus,
        ReadOptions(format, encoding, tiers, column, standard, speakers),
        config=config,
        split=split,
        in_dialect=in_dialect,
        normalizer=load_normalizer(model, device, word_list, characters, encoding) if model else None,
        dialect=dialect,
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
    if not hits and not in_dialect:
        notice("The standard forms were searched. For a form as it was spoken, pass --in-dialect.")
