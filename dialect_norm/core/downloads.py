"""Files pinned to a commit on GitHub: downloaded once and checked, or read from a local mirror."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import requests
from filelock import FileLock

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import progress

GITHUB = "https://raw.githubusercontent.com"
MAX_BYTES = 500_000_000  # GitHub itself stores no file above 100 MB.
RETRY_SECONDS = (1, 4, 15)
TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}


@dataclass(frozen=True)
class PinnedFile:
    repository: str  # OWNER/REPO
    commit: str
    path: str
    blob_id: str  # as `git ls-tree` prints it, so anyone can check a pin against the repository

    @property
    def name(self) -> str:
        """OWNER/REPO/PATH, which is also the file's place in a mirror."""
        return f"{self.repository}/{self.path}"


@dataclass(frozen=True)
class Fetched:
    paths: dict[str, Path]  # by `PinnedFile.name`
    unofficial: list[str]  # the names of the files that differ from their pins


def read_pins(path: Path) -> list[PinnedFile]:
    """Read `{"OWNER/REPO": {"commit": ..., "files": {PATH: BLOB_ID}}}`."""
    return [
        PinnedFile(repository, pins["commit"], file, pinned_id)
        for repository, pins in json.loads(path.read_text("utf-8")).items()
        for file, pinned_id in pins["files"].items()
    ]


def blob_id(path: Path) -> str:
    """The checksum that git gives the file's content."""
    header = b"blob %d\0" % path.stat().st_size
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()


def cache_folder() -> Path:
    if chosen := os.environ.get("DIALECT_NORM_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dialect-norm"


def fetch(files: Sequence[PinnedFile], allow_unofficial: bool = False) -> Fetched:
    """Local paths for the files. With DIALECT_NORM_SOURCES set, nothing is downloaded."""
    mirror = os.environ.get("DIALECT_NORM_SOURCES")
    found = _from_mirror(files, Path(mirror).expanduser()) if mirror else _from_github(files)
    unofficial = [file.name for file, (_, official) in zip(files, found, strict=True) if not official]
    if unofficial and not allow_unofficial:
        first, *others = unofficial
        named = ", ".join(others[:20]) + (f" and {len(others) - 20} more" if len(others) > 20 else "")
        raise DialectNormError(
            f"{first}: differs from the pinned checksum{f' (also {named})' if others else ''}. "
            "Get the official bytes, or pass `allow_unofficial=True` to accept what is there."
        )
    return Fetched({file.name: path for file, (path, _) in zip(files, found, strict=True)}, unofficial)


def is_local(file: PinnedFile) -> bool:
    """Whether the mirror or the cache has the file already."""
    if mirror := os.environ.get("DIALECT_NORM_SOURCES"):
        return (Path(mirror).expanduser() / file.name).is_file()
    return (cache_folder() / "downloads" / file.repository / file.commit / file.path).is_file()


def _from_mirror(files: Sequence[PinnedFile], mirror: Path) -> list[tuple[Path, bool]]:
    found = []
    for file in progress(files, "Checking", "files"):
        path = mirror / file.name
        if not path.is_file():
            raise DialectNormError(
                f"{path}: missing from the mirror. Add it, or unset DIALECT_NORM_SOURCES to download."
            )
        found.append((path, blob_id(path) == file.blob_id))
    return found


def _from_github(files: Sequence[PinnedFile]) -> list[tuple[Path, bool]]:
    folder = cache_folder() / "downloads"
    folder.mkdir(parents=True, exist_ok=True)
    server = (os.environ.get("DIALECT_NORM_DOWNLOAD_URL") or GITHUB).rstrip("/")
    pool = ThreadPoolExecutor(4)
    cancelled = False
    # Two runs at once would append to the same partial file.
    with (
        FileLock(folder / ".lock"),
        requests.Session() as session,
        progress(None, "Downloading", "B") as bar,
    ):

        def received(count: int) -> None:
            if cancelled:
                raise InterruptedError
            bar.update(count)

        def obtain(file: PinnedFile) -> tuple[Path, bool]:
            place = f"{file.repository}/{file.commit}/{file.path}"
            path = folder / place
            if path.is_file() and blob_id(path) == file.blob_id:
                return path, True
            return path, _download(session, f"{server}/{quote(place)}", path, file.blob_id, received)

        try:
            found = []
            for result in pool.map(obtain, files):
                found.append(result)
                bar.set_postfix_str(f"{len(found)} of {len(files)} files", refresh=False)
            return found
        finally:
            cancelled = True
            pool.shutdown(cancel_futures=True)


def _download(
    session: requests.Session, url: str, path: Path, pinned_id: str, received: Callable[[int], None]
) -> bool:
    """Download to `path`, going on from any partial file, and say whether the result is the pinned one."""
    partial = path.with_name(path.name + ".partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    resumed = partial.exists()
    _complete(session, url, partial, received)
    if resumed and blob_id(partial) != pinned_id:
        # The fault may lie in the bytes that an earlier run left.
        partial.unlink()
        _complete(session, url, partial, received)
    return blob_id(partial.replace(path)) == pinned_id


def _complete(session: requests.Session, url: str, partial: Path, received: Callable[[int], None]) -> None:
    for pause in (*RETRY_SECONDS, None):
        try:
            _append(session, url, partial, received)
            return
        except requests.RequestException as error:
            status = error.response.status_code if error.response is not None else None
            if pause is None or (status and status not in TRANSIENT_STATUSES):
                cause = f"HTTP {status}" if status else type(error).__name__
                raise DialectNormError(
                    f"{url}: the download failed ({cause}). Run the command again to resume, "
                    "or set DIALECT_NORM_SOURCES to a local mirror."
                ) from error
            time.sleep(pause)
            received(0)


def _append(session: requests.Session, url: str, partial: Path, received: Callable[[int], None]) -> None:
    start = partial.stat().st_size if partial.exists() else 0
    # A range counts the bytes as they are sent, so a resumed download must not be compressed.
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"} if start else {}
    with session.get(url, headers=headers, stream=True, timeout=30) as response:
        if start and response.status_code == 416:  # Nothing is left to send.
            return
        response.raise_for_status()
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            for chunk in response.iter_content(1 << 16):
                file.write(chunk)
                received(len(chunk))
                if file.tell() > MAX_BYTES:
                    break
    if partial.stat().st_size > MAX_BYTES:
        partial.unlink()
        raise DialectNormError(f"{url}: larger than {MAX_BYTES:,} bytes, so it is not the pinned file.")
