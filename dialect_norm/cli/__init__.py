"""The `dialect-norm` command. A command imports its machinery when it runs, which keeps `--help` quick."""

import gc
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from dialect_norm.cli import (
    align,
    benchmark,
    demo,
    dialectometry,
    evaluate,
    generation,
    labels,
    lexicon,
    normalize,
    prepare,
    publish,
    review,
    search,
    train,
)
from dialect_norm.core.errors import DialectNormError, describe_error

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_COMMANDS: tuple[Callable[..., None], ...] = (
    normalize.normalize,
    labels.labels,
    review.review,
    search.search,
    prepare.prepare,
    train.train,
    evaluate.evaluate,
    align.align,
    *dialectometry.COMMANDS,
    *generation.COMMANDS,
    demo.demo,
    publish.publish,
)
for command in _COMMANDS:
    app.command()(command)
app.add_typer(benchmark.app, name="benchmark")
app.add_typer(lexicon.app, name="lexicon")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"dialect-norm {version('dialect-norm')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Turn dialect transcripts into the standard language."""


def main() -> None:
    """Run a command, and turn a fault that the user can mend into one line and exit status 1."""
    # Importing torch and reading a corpus make millions of lasting objects, which the collector would walk again
    # and again, and once more at exit.
    gc.set_threshold(200_000)
    try:
        app(prog_name="dialect-norm")
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (DialectNormError, OSError) as error:
        sys.exit(describe_error(error))
    finally:
        gc.freeze()
