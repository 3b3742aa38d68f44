"""The library's messages as sentences for a visitor, who has no command line and no business with paths."""

import re

from dialect_norm.core.errors import DialectNormError

MAX_CHARACTERS = 5000  # of a typed text; a longer one belongs in a file
MAX_NAME = 100  # characters of a word, a feature or a place

# The options that a field of the page stands for, and those with which the demo itself is started.
_FIELDS = {"--tier": "“Tier or column”", "--column": "“Tier or column”", "--encoding": "“Encoding”"}
_OTHER_OPTION = re.compile(r"(?<![\w\"-])--[a-z]|`dialect-norm ")
_UPLOAD_FOLDER = re.compile(r"\S*dialect-norm-demo-[^\s/\\]*(?:[/\\]results)?[/\\]\w+[/\\]")


def sentence(message: str) -> str:
    """Without the server's folders, and without the advice that only a command line can follow."""
    message = _UPLOAD_FOLDER.sub("", message).replace("--encoding cp", "cp")
    for option, name in _FIELDS.items():
        message = re.sub(rf"(?<!\S){option}\b", name, message)
    first, *others = re.split(r"(?<=\.) (?=[A-Z`-])", message)
    kept = [part for part in others if part.startswith("Start the demo") or not _OTHER_OPTION.search(part)]
    # A message that starts with a file's or a corpus's name keeps that name as it is.
    if not re.match(r'[^:"]*\.\w+[:,] |[^\s:]+: ', first):
        first = first[:1].upper() + first[1:]
    return " ".join([first, *kept])


def typed(value: object, wanted: str = "", limit: int = MAX_NAME) -> str:
    """What a visitor typed, within its limit. If `wanted` says what it is, it must not be empty."""
    text = "" if value is None else str(value).strip()
    if len(text) > limit:
        raise DialectNormError(f"That is {len(text):,} characters, and the limit here is {limit:,}.")
    if wanted and not text:
        raise DialectNormError(f"Type {wanted} first.")
    return text
