"""The one spelling under which words and names are compared."""

import unicodedata


def fold(word: str) -> str:
    """The word as models read it: lower case, composed accents, one kind of apostrophe."""
    return unicodedata.normalize("NFC", word.lower()).replace("’", "'")
