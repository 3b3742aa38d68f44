"""Keeping the server small: what is idle goes, and what has been freed goes back to the system."""

import ctypes
import gc
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread

from dialect_norm.demo.variety import Variety, last_use, unload

IDLE_SECONDS = 10  # A model loads in a fraction of a second, but a busy server should not wait even for that.
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_ARENA_MAX = -8  # glibc's number for that setting


def unload_idle(varieties: Sequence[Variety], seconds: float = IDLE_SECONDS) -> None:
    """The variety that the page opens with stays, and so does the one that was used last."""
    latest = max(varieties, key=last_use)
    idle = [v for v in varieties[1:] if v is not latest and time.monotonic() - last_use(v) >= seconds]
    if sum(map(unload, idle)):
        gc.collect()


def release_freed() -> None:
    """glibc keeps what the work has freed, which is hundreds of megabytes."""
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)


@contextmanager
def releasing_memory(varieties: Sequence[Variety]) -> Iterator[None]:
    if configure := getattr(_LIBC, "mallopt", None):
        configure(_ARENA_MAX, 1)  # or each thread would keep a heap as large as its largest request
    stopped = Event()

    def keep_releasing() -> None:
        while not stopped.wait(IDLE_SECONDS):
            unload_idle(varieties)
            release_freed()

    Thread(target=keep_releasing, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
