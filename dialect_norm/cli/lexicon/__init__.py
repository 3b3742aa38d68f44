"""`dialect-norm lexicon`."""

import typer

app = typer.Typer(help="Infer bilingual dictionaries.", no_args_is_help=True)
