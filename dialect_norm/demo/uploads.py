"""Visitors' files: a private folder, what may be read from it, and its sweeping."""

import json
import os
import secrets
import shutil
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Event, Thread
from typing import Any, TypeVar
from zipfile import BadZipFile, ZipFile

from fastapi import HTTPException, Request
from gradio_client.utils import is_file_obj, traverse
from pyarrow import ArrowException
from pyarrow.parquet import read_metadata

from dialect_norm.core.errors import DialectNormError

MAX_BYTES = 5_000_000  # of a file, and of the dictionaries together
MAX_UNPACKED = 50_000_000  # of a workbook or a Parquet file
BYTES_A_CELL = 8  # once read, though a run of one value takes no room in the file
KEPT_MINUTES = 10
SWEEP_SECONDS = 10
REMEMBERED = 8  # things of each kind that are made from uploads
PROMISE = (
    f"Files can be up to {MAX_BYTES / 1e6:g} MB. No other visitor can see them, "
    f"and they are deleted {KEPT_MINUTES} minutes after their last use."
)

Made = TypeVar("Made")


class Uploads:
    """Gradio stores an upload under a salted hash, which only its sender is told. Results get a random name."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.results = folder, folder / "results"
        self.results.mkdir()
        self._remembered: dict[tuple[Any, ...], Any] = {}

    def paths(self, names: Sequence[str]) -> list[Path]:
        """Each use renews the time for which they are kept."""
        paths = [Path(name) for name in names]
        if not all(path.is_file() for path in paths):
            raise DialectNormError(
                f"Uploads are deleted after {KEPT_MINUTES} minutes unused. Upload it again."
            )
        if sum(path.stat().st_size for path in paths) > MAX_BYTES:
            raise DialectNormError(f"The files are over the limit of {MAX_BYTES / 1e6:g} MB together.")
        if sum(map(_unpacked_size, paths)) > MAX_UNPACKED:
            raise DialectNormError(f"Unpacked, the upload is over the limit of {MAX_UNPACKED / 1e6:g} MB.")
        for path in paths:
            os.utime(path.parent)
        return paths

    def result_folder(self) -> Path:
        folder = self.results / secrets.token_hex(20)
        folder.mkdir()
        return folder

    def work_folder(self, upload: Path) -> Path:
        """It is never served, and is deleted with the upload."""
        return Path(mkdtemp(dir=upload.parent))

    def remember(self, paths: Sequence[Path], make: Callable[[], Made], how: Hashable = None) -> Made:
        """What `make` makes from these files with these settings, for as long as they are kept."""
        key = tuple(paths), make.__code__, how
        made = self._remembered.get(key) or make()
        earlier = self._remembered  # Another request may put a new dict in its place.
        dropped = [
            key,
            *[other for other in earlier if other[1] == key[1] and other != key][: 1 - REMEMBERED],
        ]
        self._remembered = {other: earlier[other] for other in earlier if other not in dropped} | {key: made}
        return made

    def sweep(self, seconds: float = 60 * KEPT_MINUTES) -> None:
        """Delete what is older than that, whether it was ever used or not."""
        for path in (*self.folder.iterdir(), *self.results.iterdir()):
            with suppress(OSError):  # Windows deletes no open file. The next sweep gets it.
                if path != self.results and time.time() - path.stat().st_mtime >= seconds:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
        self._remembered = {
            key: made for key, made in self._remembered.items() if all(map(Path.exists, key[0]))
        }

    async def guard(self, request: Request) -> None:
        """Runs before every route. Left alone, Gradio would serve uploads, and fetch any address it is given."""
        wanted = request.path_params.get("path_or_url")
        if wanted is not None and not _within(wanted, self.results):
            raise HTTPException(403, "Only results can be downloaded.")
        if request.method == "POST" and not request.url.path.endswith("/upload"):
            with suppress(ValueError):  # What is not JSON names no file, and Gradio refuses it.
                traverse(json.loads(await request.body()), self._check_input, is_file_obj)

    def _check_input(self, file: dict[str, Any]) -> None:
        if not _within(file["path"], self.folder):
            raise HTTPException(403, "A file must be uploaded. Paths and addresses are not opened.")


def _unpacked_size(path: Path) -> int:
    """The readers' own limits are for a user's own machine. A damaged file is theirs to refuse."""
    with suppress(BadZipFile, OSError, ValueError), ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist())
    with suppress(ArrowException, OSError, ValueError):
        told = read_metadata(path)
        stored = sum(told.row_group(n).total_byte_size for n in range(told.num_row_groups))
        return max(stored, BYTES_A_CELL * told.num_rows * told.num_columns)
    return 0


def _within(name: str, folder: Path) -> bool:
    return "\0" not in name and Path(os.path.normpath(name)).is_relative_to(folder)


@contextmanager
def private_uploads() -> Iterator[Uploads]:
    """A folder that only this user can read and that goes when the server stops, in place of Gradio's shared one."""
    stopped = Event()
    with TemporaryDirectory(prefix="dialect-norm-demo-", ignore_cleanup_errors=True) as folder:
        uploads = Uploads(Path(folder).resolve())

        def keep_sweeping() -> None:
            while not stopped.wait(SWEEP_SECONDS):
                uploads.sweep()

        Thread(target=keep_sweeping, daemon=True).start()
        try:
            yield uploads
        finally:
            stopped.set()
