"""The spelling under which a dialect form is counted."""

import unicodedata

import regex

from dialect_norm.core.folding import fold

_FIRST_CAPITALS = regex.compile(r"(?<![^\s\-])\p{Lu}[\p{Lu}\p{M}'’]*")


def variant_spelling(form: str) -> str:
    """A capital inside a word stays: it may stand for a sound, as L does in Norwegian transcripts."""
    text = unicodedata.normalize("NFC", form).replace("’", "'")
    return text if text.islower() else _FIRST_CAPITALS.sub(lambda found: fold(found[0]), text)
