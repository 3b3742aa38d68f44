"""`dialect-norm lexicon lookup`"""

from typing import Annotated

from typer import Argument, Option

from dialect_norm.cli import options
from dialect_norm.cli.lexicon import shared


def lookup(
    word: Annotated[str, Argument(metavar="WORD", help="A word or phrase in its dictionary form.")],
    dictionaries: shared.Dictionaries,
    source: shared.Source,
    targets: Annotated[
        list[str] | None,
        Option("--target", "-t", metavar="CODE", help="A target language. Can be repeated. By default all."),
    ] = None,
    method: shared.Method = "ranker",
    threshold: shared.Threshold = None,
    pivots: shared.Pivots = None,
    length: shared.Length = 4,
    model: shared.Model = None,
    lemmas: shared.Lemmas = None,
    n_best: shared.NBest = 10,
    encoding: options.Encoding = None,
) -> None:
    """Show one word's translations in all languages, given and inferred, with their evidence."""
    from dialect_norm.core.progress import notice
    from dialect_norm.lexicon import Search
    from dialect_norm.lexicon.writing import lexicon_lines

    search = Search(method, threshold, shared.codes(pivots), length, n_best)
    inducer = shared.load_inducer(dictionaries, model, lemmas, encoding)
    lexicons = inducer.look_up(word, source, shared.codes(targets), search)
    for line in lexicon_lines(lexicons):
        print(line)
    if lacking := [lexicon.target for lexicon in lexicons if not lexicon.entries]:
        weaker = "" if threshold == 0 else " --threshold 0 shows any weaker candidates."
        notice(f"No translation into {', '.join(lacking)}.{weaker}")
