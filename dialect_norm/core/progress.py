"""Progress for long work, and notices, which go through `logging`."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

LOGGER = logging.getLogger("dialect_norm")
_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)
_copied: ContextVar[list[str] | None] = ContextVar("copies of notices", default=None)


def progress(items: Iterable[Any] | None, description: str, unit: str, total: float | None = None) -> Any:
    """A tqdm bar on standard error that stays hidden for short work and writes seldom to a log file."""
    from tqdm import tqdm

    terminal = sys.stderr.isatty()
    return tqdm(
        items,
        desc=description,
        unit=f" {unit}",
        total=total,
        unit_scale=True,
        leave=False,
        disable=_collected.get() is not None,
        delay=2 if terminal else 10,
        mininterval=0.2 if terminal else 30,
        maxinterval=60,
    )


def notice(message: str) -> None:
    """Tell the user something. It is a warning, so that Python shows it where logging is not set up."""
    if (copies := _copied.get()) is not None:
        copies.append(message)
    if (collected := _collected.get()) is None:
        LOGGER.warning(message)
    else:
        collected.append(message)


@contextmanager
def collected_notices() -> Iterator[list[str]]:
    """Keep this thread's notices in a list, and hide its bars, for a user who is not at the terminal."""
    notices: list[str] = []
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


@contextmanager
def copied_notices() -> Iterator[list[str]]:
    """Keep a copy of this thread's notices, which still reach the user."""
    notices: list[str] = []
    token = _copied.set(notices)
    try:
        yield notices
    finally:
        _copied.reset(token)


def counted(number: int, noun: str) -> str:
    """As in "1 word" and "2,000 words"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
