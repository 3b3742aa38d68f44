"""`dialect-norm lexicon synonyms`"""

from typing import Annotated

from typer import Option

from dialect_norm.cli import options
from dialect_norm.cli.lexicon import shared


def synonyms(
    dictionaries: shared.Dictionaries,
    language: Annotated[str, Option("--language", metavar="CODE", help="The language, as es or spa.")],
    output: shared.Output,
    encoding: options.Encoding = None,
    overwrite: options.Overwrite = False,
) -> None:
    """List the words of one language that share two translations, and so lie on a cycle of four."""
    from dialect_norm.lexicon.writing import check_output

    outputs = check_output(output, [(language, language)], overwrite)
    inducer = shared.InferenceOptions(encoding=encoding).inducer(
        dictionaries, shared.earlier_results(outputs)
    )
    shared.write_and_tell([inducer.synonyms(language)], output, None, overwrite)
