"""The `dialect-norm` command. A command imports its machinery when it runs, which keeps `--help` quick."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from dialect_norm.cli import (
    align,
    benchmark,
    demo,
    evaluate,
    labels,
    lexicon,
    normalize,
    prepare,
    publish,
    review,
    search,
    train,
)
from dialect_norm.cli.command import add_command
from dialect_norm.cli.dialectometry import (
    clusters,
    embeddings,
    label_effects,
    leave_out,
    locate,
    report,
    topics,
    variants,
)
from dialect_norm.cli.generation import atlas, dialectalize, rules
from dialect_norm.core.errors import DialectNormError, describe_error

# As `--help` lists them.
COMMANDS: dict[str, list[Callable[..., None] | typer.Typer]] = {
    "Normalize": [normalize.normalize, labels.labels, review.review, search.search, demo.demo],
    "Train and score": [prepare.prepare, train.train, evaluate.evaluate, benchmark.app, publish.publish],
    "Compare dialects": [
        align.align,
        variants.variants,
        topics.topics,
        clusters.clusters,
        locate.locate,
        report.report,
    ],
    "Study a model": [embeddings.embeddings, label_effects.label_effects, leave_out.leave_out],
    "Generate dialect": [dialectalize.dialectalize, rules.rules, atlas.atlas],
    "Dictionaries": [lexicon.app],
}


class _Sections(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, commands in COMMANDS.items():
            names = [
                str(c.info.name) if isinstance(c, typer.Typer) else c.__name__.replace("_", "-")
                for c in commands
            ]
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{name:{width}}", self.commands[name].get_short_help_str(200)) for name in names]
                )


app = typer.Typer(
    cls=_Sections,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (command for commands in COMMANDS.values() for command in commands):
    if isinstance(command, typer.Typer):
        app.add_typer(command)
    else:
        add_command(app, command)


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
    # Redirected on Windows, the streams would take a code page that lacks most dialect letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _run() -> None:
    """After a success, leave without taking torch apart, which is a tenth of the time for a short text."""
    try:
        app(prog_name="dialect-norm")
    except SystemExit as end:
        alone = all(thread.daemon or thread is threading.main_thread() for thread in threading.enumerate())
        # A training run may have other processes to take leave of, and a profiler has yet to report.
        busy = not alone or "accelerate" in sys.modules or sys.getprofile() or sys.gettrace()
        if end.code or busy or "torch" not in sys.modules:
            raise
        atexit._run_exitfuncs()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(0)


def main() -> None:
    """Run a command, and turn a fault that the user can mend into one line and exit status 1."""
    # Importing torch and reading a corpus make millions of lasting objects, which the collector would walk again
    # and again, and once more at exit.
    gc.set_threshold(200_000)
    # An exit runs the writers' cleanup, which the default action skips.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        _run()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (DialectNormError, OSError) as error:
        sys.exit(describe_error(error))
    finally:
        gc.freeze()
