"""Numbers and times as people type them."""

import re
import unicodedata

NO_VALUE = ("", "-", "na", "n/a", "#n/a", "nan", "null", "?")  # in lower case
_NUMBER = re.compile(r"[-+−]?\d{1,12}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:[.,]\d+)?)")


def to_number(text: str) -> float | None:
    """A decimal number with a point or a comma, or None."""
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip())
    return float(found[0].replace(",", ".").replace("−", "-")) if found else None


def to_seconds(text: str) -> float | None:
    """Seconds from `83.5`, `1:23.5` or `00:01:23,5`, or None."""
    clock = _CLOCK.fullmatch(text.strip())
    if clock is None:
        return to_number(text)
    return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + (to_number(clock[3]) or 0)
