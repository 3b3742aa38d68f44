"""Progress for long work."""

import sys
from collections.abc import Iterable
from typing import Any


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
        delay=2 if terminal else 10,
        mininterval=0.2 if terminal else 30,
        maxinterval=60,
    )


def notice(message: str) -> None:
    """Tell the user something, on standard error, where it cannot mix with the output."""
    print(message, file=sys.stderr)
