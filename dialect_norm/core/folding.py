"""The one spelling under which words and names are compared."""

import unicodedata


def fold(word: str) -> str:
    """The word as models read it: lower case, composed accents, one kind of apostrophe."""
    return unicodedata.normalize("NFC", word.lower()).replace("’", "'")


def tidy(word: str) -> str:
    """Composed accents and single spaces, so that only differences that can be seen count."""
    return unicodedata.normalize("NFC", " ".join(word.split()))
