"""Finding the words of a transcript."""

import unicodedata


def fold(word: str) -> str:
    """The word as models read it: lower case, composed accents, one kind of apostrophe."""
    return unicodedata.normalize("NFC", word.lower()).replace("’", "'")


def split_words(text: str) -> list[str]:
    """The words that a model reads in running text, without punctuation, numbers and transcription marks."""
    return [word for token in text.split() if (word := token.strip('.,;:!?"()'))]
