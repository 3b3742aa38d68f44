"""`dialect-norm leave-out`"""

from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.dialectometry.shared import Output, Run


def leave_out(
    run: Run,
    corpus: options.CorpusArgument,
    count: Annotated[int, Option(metavar="N", min=1, help="Leave out so many places.")] = 5,
    place: Annotated[
        list[str] | None, Option(metavar="NAME", help="A place to test on. Can be repeated.")
    ] = None,
    places: Annotated[int, Option(metavar="N", min=1, help="With no --place: draw so many.")] = 20,
    words: Annotated[int, Option(metavar="N", min=1, help="Train on so many words of each place.")] = 1000,
    unseen: Annotated[bool, Option("--unseen", help="Leave the tested place's own speech out too.")] = False,
    method: Annotated[str, Option(metavar="NAME", help="lookup, tagger, csmt or seq2seq.")] = "lookup",
    settings: options.Settings = None,
    output: Output = None,
) -> None:
    """Train without a place's five nearest or five farthest dialects, and compare the accuracy there."""
    from dialect_norm import dialectometry
    from dialect_norm.dialectometry.counts.selection import select
    from dialect_norm.dialectometry.reporting.output import MAPPED

    outputs, paths = run.outputs, output or ()
    outputs.check(MAPPED, *paths)
    found = dialectometry.leave_out(
        select(run.corpus(corpus), run.where or ()),
        by=run.by,
        count=count,
        targets=place or places,
        words=words,
        unseen=unseen,
        method=method,
        settings=settings or (),
        everyone=run.everyone,
    )
    table = found.table()
    outputs.write(*paths, table=found.table, picture=found.map)
    print(table.only(*table.names[:5]), found, sep="\n\n")
