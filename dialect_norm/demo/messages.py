"""The library's messages as sentences for a visitor, who has no command line and no business with paths."""

import re

from dialect_norm.core.errors import DialectNormError, followable, reworded
from dialect_norm.text.casing import capitalize

MAX_CHARACTERS = 5000  # of a typed text; a longer one belongs in a file
MAX_NAME = 100  # characters of a word, a feature or a place

# The arguments that a field of the page stands for.
_FIELDS = {"tiers": "“Tier or column”", "column": "“Tier or column”", "encoding": "“Encoding”"}
_UPLOAD_FOLDER = re.compile(r"\S*dialect-norm-demo-[^\s/\\]*(?:[/\\]results)?[/\\]\w+[/\\]")


def sentence(message: str) -> str:
    """Without the server's folders, and without the advice that no field of the page can follow."""
    text = followable(_UPLOAD_FOLDER.sub("", message), _FIELDS.keys())
    # A message that starts with a file's or a corpus's name keeps that name as it is.
    if not re.match(r'(?:(?!\. [A-Z`])[^:"])*\.\w+[:,] |[^\s:]+: ', text):
        text = capitalize(text)
    return reworded(text, lambda name, value: value or _FIELDS.get(name, name))


def typed(value: object, wanted: str = "", limit: int = MAX_NAME) -> str:
    """What a visitor typed, within its limit. If `wanted` says what it is, it must not be empty."""
    text = "" if value is None else str(value).strip()
    if len(text) > limit:
        raise DialectNormError(f"That is {len(text):,} characters, and the limit here is {limit:,}.")
    if wanted and not text:
        raise DialectNormError(f"Type {wanted} first.")
    return text
