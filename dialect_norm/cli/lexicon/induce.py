"""`dialect-norm lexicon induce`"""

from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.lexicon import shared


def induce(
    inference: shared.Inference,
    dictionaries: shared.Dictionaries,
    source: shared.Source,
    targets: Annotated[
        list[str], Option("--target", "-t", metavar="CODE", help="A target language. Can be repeated.")
    ],
    output: shared.Output,
    method: shared.Method = "ranker",
    new_only: Annotated[
        bool, Option("--new-only", help="Leave out the entries that a given dictionary of the pair has.")
    ] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Propose a dictionary for a pair of languages from the dictionaries of other pairs."""
    from dialect_norm.lexicon.languages import language_of
    from dialect_norm.lexicon.writing import check_output

    search = inference.search(method, new_only)
    pairs = [(language_of(source), target) for target in shared.codes(targets) or [""]]
    outputs = check_output(output, pairs, overwrite)
    inducer = inference.inducer(dictionaries, shared.earlier_results(outputs))
    for pair in pairs:
        inducer.check(*pair, search)
    shared.write_and_tell(
        [inducer.induce(*pair, search) for pair in pairs], output, inference.threshold, overwrite
    )
