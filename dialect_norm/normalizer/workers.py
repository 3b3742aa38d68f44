"""Sharing a long job among processes. Half of a model's time is Python's, so threads would gain little."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any

from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError

USUAL_MOST = 4  # each process takes up to a gigabyte
FORKS = sys.platform == "linux"
# Characters of input before processes pay. A forked one starts at once; any other must first import torch.
WORTH_STARTING = 60_000 if FORKS else 900_000
LEAST_SHARE = 15_000

_own: Any = None  # a worker's copy of what does the work


class Workers:
    """This process and some others, which start when there has been enough work and last as long as this object.

    In each of the others, `make()` gives what does the work. `most` None means a process for each of torch's
    threads, up to USUAL_MOST.
    """

    def __init__(self, most: int | None, make: Callable[[], Any]) -> None:
        if most is not None and most < 1:
            raise DialectNormError(f"workers is {most}, and must be 1 or more.")
        self._most, self._make = most, make
        self._pool: Executor | None = None
        self._work, self._process = 0, os.getpid()

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (self._most, self._make)

    @property
    def count(self) -> int:
        """How many processes may work now. A caller that runs threads or processes of its own gets no more."""
        alone = threading.current_thread() is threading.main_thread() and not multiprocessing.parent_process()
        if self._most == 1 or not alone or os.getpid() != self._process:
            return 1
        import torch

        return self._most or min(torch.get_num_threads(), USUAL_MOST)

    @collector_paused()
    def share(self, own: Any, task: Callable[..., Any], items: list[Any], sizes: Sequence[int]) -> list[Any]:
        """`task(own, part)` for consecutive parts of the items, which together are all of them."""
        self._work += sum(sizes)
        count = min(self.count, sum(sizes) // LEAST_SHARE, len(items))
        if count < 2 or self._work < WORTH_STARTING:
            return [task(own, items)]
        import numpy as np
        import torch

        ends = np.cumsum(sizes)
        cuts = np.searchsorted(ends, ends[-1] * np.arange(1, count) / count, side="right").tolist()
        first, *others = (items[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
        if not self._pool:
            self._pool = self._start()
            # A pool that is still there when Python takes its modules apart prints an error.
            weakref.finalize(self, _stop, self._pool, self._process)
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            futures = [self._pool.submit(_run, task, part) for part in others]
            return [task(own, first), *(future.result() for future in futures)]
        except BrokenExecutor as error:
            self._pool = None
            raise DialectNormError(
                "a worker process was stopped, perhaps for lack of memory. Pass `workers=1`."
            ) from error
        finally:
            torch.set_num_threads(threads)

    def _start(self) -> Executor:
        given = (self._make, self._process)
        if FORKS:
            return ProcessPoolExecutor(self.count - 1, multiprocessing.get_context("fork"), _set_up, given)
        import loky  # Unlike the standard library's, its processes do not run the caller's script again.

        return loky.ProcessPoolExecutor(self.count - 1, initializer=_set_up, initargs=given)


def _stop(pool: Executor, owner: int) -> None:
    if os.getpid() == owner:
        pool.shutdown(wait=False)


def _set_up(make: Callable[[], Any], parent: int) -> None:
    import torch

    global _own
    torch.set_num_threads(1)
    gc.freeze()  # Walking the objects of a forked process would copy them all.
    gc.enable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report.
    signal.signal(
        signal.SIGTERM, signal.SIG_DFL
    )  # The pool would take the parent's handler for a failed task.
    threading.Thread(target=_end_with_parent, args=(parent,), daemon=True).start()
    _own = make()


def _end_with_parent(parent: int) -> None:
    """A parent that is killed tells nobody, and on Windows `os.getppid` goes on naming it."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            threading.Event().wait(1)
    os._exit(1)


@collector_paused()
def _run(task: Callable[..., Any], items: list[Any]) -> Any:
    return task(_own, items)
