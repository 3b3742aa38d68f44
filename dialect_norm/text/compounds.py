"""Judging a word that the text has not shown by its parts."""

from collections.abc import Container

from dialect_norm.text.words import LONGEST_WORD

SHORTEST_PART = 3


def known_parts(word: str, known: Container[str]) -> tuple[str, str, str] | None:
    """A known first part, a joint such as a hyphen or a linking s, and the longest known last part."""
    for start in range(SHORTEST_PART, min(len(word), LONGEST_WORD) - SHORTEST_PART + 1):
        if word[start:] in known:
            for end in (start, start - 1):
                if end >= SHORTEST_PART and word[:end] in known:
                    return word[:end], word[end:start], word[start:]
    return None
