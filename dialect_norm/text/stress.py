"""Capitals inside a word: those of a stressed syllable, and those that stand for a sound."""

import regex

from dialect_norm.text.conventions import Kind, pattern_of
from dialect_norm.text.marks import counterparts

_STRESS = regex.compile(pattern_of(Kind.STRESS))
_SOUND = regex.compile(pattern_of(Kind.SOUND))


def stressed(word: str) -> set[int]:
    """The places of the letters that are capitals for stress: in taLON and TIIä, and not in Turku or EU."""
    return set() if word[1:].islower() else _places(_STRESS, word)


def unstressed(word: str) -> str:
    return word if word[1:].islower() else _STRESS.sub(lambda found: found[0].lower(), word)


def sounds(word: str, phonetic: str = "") -> set[int]:
    """The places of the capitals that stand for a sound. `phonetic` has those that a corpus uses so."""
    own = {n for n, letter in enumerate(word) if n and letter in phonetic}
    places = (own | _places(_SOUND, word)) - stressed(word)
    if word[:1].islower():
        return places
    # McLaren and EU have none, and GoL has.
    inner = (n for n in places if word[n - 1].islower() and not word[n + 2 : n + 3].islower())
    return places if any(inner) else set()


def with_raised(word: str, form: str, places: set[int]) -> str:
    """The form with capitals for the letters that answer to the word's at these places."""
    if not places:
        return form
    starts = counterparts(word.lower(), form.lower())
    raised = {place for n in places for place in range(starts[n], starts[n + 1])}
    # The capital of ß is two letters.
    return "".join(c.upper() if n in raised and len(c.upper()) == 1 else c for n, c in enumerate(form))


def _places(pattern: regex.Pattern[str], word: str) -> set[int]:
    return {n for found in pattern.finditer(word) for n in range(*found.span())}
