"""The order in which people expect names."""

import re

_DIGITS = re.compile(r"\d+")


def natural_key(name: str) -> tuple[str, str]:
    """Sorts S2 before S10, whatever the letter case."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), name.casefold()), name
