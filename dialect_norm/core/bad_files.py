"""A bad file in a folder is named and left out. The rest go on, and the caller can learn of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from dialect_norm.core.progress import notice

_left_out: ContextVar[set[Path] | None] = ContextVar("bad files", default=None)


def leave_out_file(path: Path, fault: str) -> None:
    """`fault` starts with the file's name."""
    notice(f"Left out {fault}")
    if (paths := _left_out.get()) is not None:
        paths.add(path)


@contextmanager
def bad_files() -> Iterator[set[Path]]:
    """The files that any reader leaves out inside this block."""
    paths: set[Path] = set()
    token = _left_out.set(paths)
    try:
        yield paths
    finally:
        _left_out.reset(token)
