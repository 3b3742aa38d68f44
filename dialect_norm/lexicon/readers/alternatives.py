"""A cell or an element that lists several translations."""

import re

_BRACKETS = r"(?![^()\[\]]*[)\]])"
_SURE = re.compile(rf"(?:;| / | \| ){_BRACKETS}")
_COMMA = re.compile(rf"(?:(?<!\d),|,(?!\d)){_BRACKETS}")
LONGEST = 300  # characters; a longer text is no list of words


def alternatives(text: str, other: str) -> list[str]:
    """The translations in `perro, can`. `other` is the entry's other side, which shows whether it is a saying."""
    if len(text) > LONGEST or not any(sign in text for sign in ",;/|"):
        return [text]
    found = []
    for part in _SURE.split(text):
        words = _COMMA.split(part)
        is_saying = any(" " in word.strip() for word in words) and (
            max(len(word.split()) for word in _COMMA.split(other)) > 2
            or ("," in other and len(other.split()) > other.count(",") + 1)
        )
        found += [part] if is_saying or part.endswith(("!", "?")) else words
    found = [word.strip() for word in found if word.strip()]
    return found if any(map(str.isalnum, "".join(found))) else [text]
