"""The one writer. No output replaces an input or, unasked, anything else, and a failed run damages nothing."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from dialect_norm.core.errors import DialectNormError

# By inode, so that a file is known under any name.
_inputs: ContextVar[dict[int, Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Inside this block no file is replaced that `note_inputs` has been told of."""
    token = _inputs.set(dict(_inputs.get() or {}))
    try:
        yield
    finally:
        _inputs.reset(token)


def note_inputs(*paths: str | Path) -> None:
    """Names that are not those of files are passed over."""
    if (inputs := _inputs.get()) is not None:
        # Path.is_file raises for a text that is too long to be a name.
        inputs.update((path.stat().st_ino, path) for path in map(Path, filter(os.path.isfile, paths)))


def is_same_file(first: Path | None, second: Path | None) -> bool:
    return bool(first and second and first.exists() and second.exists() and first.samefile(second))


def check_extension(path: Path, extensions: Sequence[str], what: str) -> None:
    """Refuse a name that asks for no known form of `what`, such as "a map"."""
    if path.suffix.lower() not in extensions:
        raise DialectNormError(f"{path}: {what}'s name ends in one of {', '.join(extensions)}.")


def check_writable(path: Path, overwrite: bool, in_place: bool = False) -> None:
    """Refuse a file that is in the way. `in_place` says that the output keeps all of the input that it replaces."""
    if path.is_dir():
        raise DialectNormError(f"{path}: is a folder, and a file name is needed.")
    if not path.is_file():
        return
    status = path.stat()
    if not in_place and is_same_file(path, (_inputs.get() or {}).get(status.st_ino)):
        raise DialectNormError(f"{path}: is an input, which would be lost. Choose another name.")
    # Renaming needs only the folder's permission, so the file's own would not stop it.
    if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise DialectNormError(f"{path}: is read-only, and stays as it is.")
    if not overwrite:
        raise _in_the_way(path)


def check_folder_writable(path: Path, overwrite: bool, marker: str) -> None:
    """Only a folder of our own, known by its `marker` file, is ever replaced."""
    if path.exists() and not path.is_dir():
        raise DialectNormError(f"{path}: is a file, and a folder is needed. Choose another name.")
    if path.is_dir() and any(path.iterdir()):
        if not (path / marker).exists():
            raise DialectNormError(f"{path}: holds other files, which stay as they are. Choose a new folder.")
        if not overwrite:
            raise _in_the_way(path)


def write_file(path: str | Path, data: str | bytes, overwrite: bool = False, in_place: bool = False) -> None:
    """Text is written as UTF-8."""
    with atomic_file(Path(path), overwrite, in_place) as scratch:
        scratch.write_bytes(data.encode() if isinstance(data, str) else data)


@contextmanager
def writing(output: Path | None, overwrite: bool, in_place: bool = False) -> Iterator[BinaryIO]:
    """A stream into the file, or with None into standard output."""
    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with atomic_file(output, overwrite, in_place) as scratch, scratch.open("wb") as file:
            yield file


@contextmanager
def atomic_file(path: Path, overwrite: bool = False, in_place: bool = False) -> Iterator[Path]:
    """Yield a scratch path, with the same extension, that becomes `path` when the block succeeds."""
    check_writable(path, overwrite, in_place)
    if path.exists() and not path.is_file():  # A device or a pipe, such as /dev/null, is written in place.
        yield path
        return
    with _scratch(path) as scratch:
        yield scratch
        check_writable(path, overwrite, in_place)  # It may have appeared meanwhile.
        if path.exists():
            shutil.copymode(path, scratch)
        else:
            path.resolve().touch(exist_ok=overwrite)  # Of two runs that end at once, only one gets the name.
        scratch.replace(path.resolve())


@contextmanager
def atomic_folder(path: Path, overwrite: bool, marker: str) -> Iterator[Path]:
    """Yield a scratch folder whose entries move into `path` when the block succeeds.

    Entries of `path` that the block did not write again are kept: they may be the user's.
    """
    check_folder_writable(path, overwrite, marker)
    with _scratch(path) as scratch:
        scratch.mkdir()
        yield scratch
        check_folder_writable(path, overwrite, marker)
        if not path.exists():
            scratch.rename(path.resolve())
            return
        with _scratch(path) as replaced:
            replaced.mkdir()
            for entry in list(scratch.iterdir()):
                if (path / entry.name).is_dir():
                    (path / entry.name).rename(replaced / entry.name)
                entry.replace(path / entry.name)


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    """A name beside `path`. Nothing is left under it afterwards, and its faults are told as those of `path`."""
    scratch = path.resolve().with_name(f".partial-{secrets.token_hex(4)}{path.suffix}")
    scratch.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
    except DialectNormError as error:
        error.args = (str(error).replace(str(scratch), str(path)),)
        raise
    except Exception as error:
        # Libraries that are written in Rust, such as safetensors, raise their own classes with this ending.
        rust = re.search(r"\(os error (\d+)\)", str(error))
        if isinstance(error, OSError) and (not error.filename or scratch.name in str(error.filename)):
            cause = error.strerror or str(error)
        elif rust:
            cause = os.strerror(int(rust[1]))
        else:
            raise
        raise DialectNormError(f"{path}: could not be written ({cause}).") from error
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch, ignore_errors=True)
        elif scratch.exists():
            scratch.unlink()


def _in_the_way(path: Path) -> DialectNormError:
    return DialectNormError(f"{path}: already exists. Choose another name, or pass `overwrite=True`.")
