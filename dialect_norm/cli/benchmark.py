"""`dialect-norm benchmark`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from dialect_norm.cli import options
from dialect_norm.cli.command import add_command, output_option

app = typer.Typer(name="benchmark", no_args_is_help=True)


@app.callback()
def benchmark() -> None:
    """Build the four-language benchmark as a dataset, and run a method on it."""


def build(
    folder: options.Folder,
    configs: Annotated[
        list[str] | None,
        typer.Option("--config", metavar="NAME", help="Build only this config, such as skn1a. Repeatable."),
    ] = None,
    outside: Annotated[
        bool, typer.Option("--outside", help="Also build the outside track, which the bundled models need.")
    ] = False,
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

    built = build_benchmark(
        folder, configs, outside_track=outside, allow_unofficial=allow_unofficial, overwrite=overwrite
    )
    typer.echo(summary(built))


def run(
    dataset: Annotated[str, typer.Argument(metavar="DATASET", help="A built benchmark.")],
    out: Annotated[str, output_option("DIR", "For the models and their results.", "--out")],
    method: options.Method = None,
    configs: Annotated[
        list[str] | None,
        typer.Option("--config", metavar="NAME", help="Run only this config, such as skn1a. Repeatable."),
    ] = None,
    base: options.Base = None,
    recipe: Annotated[
        Path | None, typer.Option(metavar="YAML", help="A recipe, whose corpus and config are not used.")
    ] = None,
    settings: options.Settings = None,
) -> None:
    """Train on each config's train split, score its test split, and print the table.

    By default: fold a of all eight settings, and all three folds of ArchiMob and GOS. Run it again to resume.
    """
    from dialect_norm.benchmark.results import benchmark_table
    from dialect_norm.benchmark.running import run_benchmark
    from dialect_norm.training.recipe import Recipe

    given = {"corpus": dataset, "out": out, "method": method, "base": base}
    chosen = replace(Recipe.read(recipe, given, settings or ()), config=configs)
    typer.echo(benchmark_table(list(run_benchmark(chosen))))


add_command(app, build)
add_command(app, run)
