"""The exit status of a command that reads folders."""

from collections.abc import Iterator
from contextlib import contextmanager

from typer import Exit

from dialect_norm.core.progress import notice


@contextmanager
def failing_on_bad_files() -> Iterator[None]:
    """Let the command do its work on the good files, and then fail if any was left out."""
    from dialect_norm.formats.bad_files import bad_files

    with bad_files() as paths:
        yield
    if paths:
        notice(f"Files left out, as named above: {len(paths):,}.")
        raise Exit(1)
