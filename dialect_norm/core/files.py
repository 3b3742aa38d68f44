"""Writing files and folders so that a failed run damages nothing."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dialect_norm.core.errors import DialectNormError


def check_extension(path: Path, extensions: Sequence[str], what: str) -> None:
    """Refuse a name that asks for no known form of `what`, such as "a map"."""
    if path.suffix.lower() not in extensions:
        raise DialectNormError(f"{path}: {what}'s name ends in one of {', '.join(extensions)}.")


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse an output that is in the way. Call it before long work, so that the refusal comes early."""
    if path.exists() and not overwrite and not (path.is_dir() and not any(path.iterdir())):
        raise DialectNormError(f"{path}: already exists. Choose another name, or pass --overwrite.")


def check_folder_writable(path: Path, overwrite: bool, marker: str) -> None:
    """As `check_writable`, but only a folder of our own, known by its `marker` file, is ever replaced."""
    if path.exists() and not path.is_dir():
        raise DialectNormError(f"{path}: is a file, and a folder is needed. Choose another name.")
    if path.is_dir() and any(path.iterdir()) and not (path / marker).exists():
        raise DialectNormError(f"{path}: holds other files, which stay as they are. Choose a new folder.")
    check_writable(path, overwrite)


@contextmanager
def atomic_file(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path, with the same extension, that becomes `path` when the block succeeds."""
    if path.is_dir():
        raise DialectNormError(f"{path}: is a folder, and a file name is needed.")
    if path.exists() and not path.is_file():  # A device or a pipe, such as /dev/null, is written in place.
        yield path
        return
    check_writable(path, overwrite)
    path = path.resolve()
    scratch = _sibling(path)
    try:
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path, overwrite: bool, marker: str) -> Iterator[Path]:
    """Yield a scratch folder whose entries move into `path` when the block succeeds.

    Entries of `path` that the block did not write again are kept: they may be the user's.
    """
    check_folder_writable(path, overwrite, marker)
    path = path.resolve()
    scratch, replaced = _sibling(path), _sibling(path)
    scratch.mkdir()
    try:
        yield scratch
        if not path.exists():
            scratch.rename(path)
            return
        replaced.mkdir()
        for entry in list(scratch.iterdir()):
            if (path / entry.name).is_dir():
                (path / entry.name).rename(replaced / entry.name)
            entry.replace(path / entry.name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.rmtree(replaced, ignore_errors=True)


def _sibling(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".partial-{secrets.token_hex(4)}{path.suffix}")
