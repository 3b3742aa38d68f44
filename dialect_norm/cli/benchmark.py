"""`dialect-norm benchmark`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True)


@app.callback()
def benchmark() -> None:
    """Build the four-language benchmark as a dataset."""


@app.command()
def build(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write.")],
    configs: Annotated[
        list[str] | None,
        typer.Option("--config", metavar="NAME", help="Build only this config, such as skn1a. Repeatable."),
    ] = None,
    allow_unofficial: Annotated[
        bool,
        typer.Option(
            "--allow-unofficial", help="Accept files that fail their checksum; the card names them."
        ),
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Write into an earlier build. Its other configs stay.")
    ] = False,
) -> None:
    """Download the benchmark and write it as a Parquet dataset, with speakers, places and a card.

    Downloads resume and are cached. DIALECT_NORM_SOURCES names a local OWNER/REPO/ mirror to read instead.
    """
    from dialect_norm.benchmark.build import build_benchmark
    from dialect_norm.benchmark.card import summary

    built = build_benchmark(folder, configs, allow_unofficial=allow_unofficial, overwrite=overwrite)
    typer.echo(summary(built))
