"""`dialect-norm lexicon lookup`"""

from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli.lexicon import shared
from dialect_norm.core.progress import notice


def lookup(
    inference: shared.Inference,
    word: Annotated[str, Argument(metavar="WORD", help="A word or phrase in its dictionary form.")],
    dictionaries: shared.Dictionaries,
    source: shared.Source,
    targets: Annotated[
        list[str] | None,
        Option("--target", "-t", metavar="CODE", help="A target language. Can be repeated. By default all."),
    ] = None,
    method: shared.Method = "ranker",
) -> None:
    """Show one word's translations in all languages, given and inferred, with their evidence."""
    from dialect_norm.lexicon.writing import lexicon_lines

    search = inference.search(method)
    inducer = inference.inducer(dictionaries)
    lexicons = inducer.look_up(word, source, shared.codes(targets), search)
    for line in lexicon_lines(lexicons):
        print(line)
    if lacking := [lexicon.target for lexicon in lexicons if not lexicon.entries]:
        weaker = "" if inference.threshold == 0 else " --threshold 0 shows any weaker candidates."
        notice(f"No translation into {', '.join(lacking)}.{weaker}")
