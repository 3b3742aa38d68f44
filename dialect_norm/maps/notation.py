"""The signs in a figure or a table, explained for its reader."""

from collections.abc import Iterable

import regex

from dialect_norm.core.errors import listing

_CONTEXT_SIGNS = {"_": "the letters' place", "#": "a word's edge", "V": "any vowel", "C": "any consonant"}
# A capital that opens a longer word is only a capital.
_SOUND_CAPITAL = regex.compile(r"(?<=\p{Ll}\p{M}*)\p{Lu}|^\p{Lu}(?=\p{Lu}?$)")


def explain_signs(forms: Iterable[str] = (), contexts: Iterable[str] = ()) -> str:
    """Sentences on those signs that these dialect forms and contexts have."""
    forms, signs = list(forms), "".join(contexts)
    sentences = []
    if meanings := [f"{sign} is {meaning}" for sign, meaning in _CONTEXT_SIGNS.items() if sign in signs]:
        sentences.append(f"In a context, {', '.join(meanings)}.")
    if any("∅" in form for form in forms):
        sentences.append("∅ means that nothing is said there.")
    if capitals := sorted({capital for form in forms for capital in _SOUND_CAPITAL.findall(form)}):
        example = ", as L is for the thick l of Norwegian" * ("L" in capitals)
        sentences.append(
            f"A capital ({listing(capitals)}) is the transcribers' sign for a sound of its own{example}."
        )
    return " ".join(sentences)
