"""`dialect-norm lexicon induce`"""

from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.lexicon import shared


def induce(
    dictionaries: shared.Dictionaries,
    source: shared.Source,
    targets: Annotated[
        list[str], Option("--target", "-t", metavar="CODE", help="A target language. Can be repeated.")
    ],
    output: shared.Output,
    method: shared.Method = "ranker",
    threshold: shared.Threshold = None,
    new_only: Annotated[
        bool, Option("--new-only", help="Leave out the entries that a given dictionary of the pair has.")
    ] = False,
    pivots: shared.Pivots = None,
    length: shared.Length = 4,
    model: shared.Model = None,
    lemmas: shared.Lemmas = None,
    n_best: shared.NBest = 10,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Propose a dictionary for a pair of languages from the dictionaries of other pairs."""
    from dialect_norm.lexicon import Search
    from dialect_norm.lexicon.languages import language_of
    from dialect_norm.lexicon.writing import check_output

    search = Search(method, threshold, shared.codes(pivots), length, n_best, new_only)
    pairs = [(language_of(source), target) for target in shared.codes(targets) or [""]]
    outputs = check_output(output, pairs, overwrite)
    inducer = shared.load_inducer(dictionaries, model, lemmas, encoding, shared.earlier_results(outputs))
    for pair in pairs:
        inducer.check(*pair, search)
    shared.write_and_tell([inducer.induce(*pair, search) for pair in pairs], output, threshold, overwrite)
