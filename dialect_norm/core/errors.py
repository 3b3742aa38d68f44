"""The one exception that users see."""

import re
from collections.abc import Callable, Iterable, Set

_ARGUMENT = re.compile(r"`(\w+)=([^`]*)`")


class DialectNormError(ValueError):
    """A fault that the user can mend. The message is one line: the place, the cause and the way out.

    An argument is named as Python takes it, as in `tiers=` or `overwrite=True`. See `reworded`.
    """


def describe_error(error: Exception) -> str:
    """The one line that the user sees, for this exception or an `OSError`."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def reworded(message: str, spell: Callable[[str, str], str]) -> str:
    """The message with each argument as a front end calls it. `spell` gets its name and its value."""
    return _ARGUMENT.sub(lambda found: spell(found[1], found[2]), message)


def arguments_of(message: str) -> set[str]:
    """The names of the arguments that a message speaks of."""
    return set(dict(_ARGUMENT.findall(message)))


def followable(message: str, arguments: Set[str]) -> str:
    """The cause, and the advice that takes no command and no other arguments than these."""
    cause, *advice = re.split(r"(?<=\.) (?=[A-Z`])", message)
    kept = (part for part in advice if "`dialect-norm " not in part and arguments_of(part) <= arguments)
    return " ".join([cause, *kept])


def listing(names: Iterable[str], most: int = 30) -> str:
    """Names for a one-line message."""
    shown = [" ".join(name.split())[:60] or '""' for name in dict.fromkeys(names)]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
