"""`dialect-norm lexicon`."""

import typer

from dialect_norm.cli.command import add_command
from dialect_norm.cli.lexicon import dialects, download, evaluate, induce, lookup, synonyms, train

app = typer.Typer(
    name="lexicon", help="Infer bilingual dictionaries, and build dialect dictionaries.", no_args_is_help=True
)
for command in (
    download.download,
    induce.induce,
    lookup.lookup,
    synonyms.synonyms,
    evaluate.evaluate,
    train.train,
    dialects.dialects,
):
    add_command(app, command)
