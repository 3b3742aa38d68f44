"""The one exception that users see."""

from collections.abc import Iterable


class DialectNormError(ValueError):
    """A fault that the user can mend. The message is one line: the place, the cause and the way out."""


def describe_error(error: Exception) -> str:
    """The one line that the user sees, for this exception or an `OSError`."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def listing(names: Iterable[str], most: int = 30) -> str:
    """Names for a one-line message."""
    shown = [" ".join(name.split())[:60] or '""' for name in dict.fromkeys(names)]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
