"""The library's messages as sentences for a visitor, who has no command line and no business with paths."""

import json
import re

from dialect_norm.core.catalog import MODELS
from dialect_norm.core.errors import DialectNormError, followable, reworded
from dialect_norm.text.casing import capitalize

MAX_CHARACTERS = 5000  # of a typed text; a longer one belongs in a file
MAX_NAME = 100  # characters of a word, a feature or a place

# The arguments that a field of the page stands for.
_FIELDS = {"tiers": "“Tier or column”", "column": "“Tier or column”", "encoding": "“Encoding”"}
_MODEL = re.compile(rf"\bmodel ({'|'.join(MODELS)})\b")
_UPLOAD_FOLDER = re.compile(r"\S*dialect-norm-demo-[^\s/\\]*(?:[/\\]\w+(?=[/\\]))+[/\\]")


def sentence(message: str) -> str:
    """Without the server's folders and the models' codes, or advice that the page cannot follow."""
    text = followable(_UPLOAD_FOLDER.sub("", message), _FIELDS.keys())
    text = _MODEL.sub(lambda found: f"model for {MODELS[found[1]].title}", text)
    # A message that starts with a file's or a corpus's name keeps that name as it is.
    if not re.match(r'(?:(?!\. [A-Z`])[^:"])*\.\w+[:,] |[^\s:]+: ', text):
        text = capitalize(text)
    return reworded(text, _field)


def _field(name: str, value: str) -> str:
    field = _FIELDS.get(name, name)
    return f"{value} under {field}" if value and name in _FIELDS else value or field


def answered(stored: str | None) -> dict[str, str]:
    """What a visitor has put into the fields of a result, by key."""
    fields = json.loads(stored or "null") or {}
    return {key: text for key, value in fields.items() if (text := typed(value))}


def typed(value: object, wanted: str = "", limit: int = MAX_NAME) -> str:
    """What a visitor typed, within its limit. If `wanted` says what it is, it must not be empty."""
    text = "" if value is None else str(value).strip()
    if len(text) > limit:
        raise DialectNormError(f"That is {len(text):,} characters, and the limit here is {limit:,}.")
    if wanted and not text:
        raise DialectNormError(f"Type {wanted} first.")
    return text
