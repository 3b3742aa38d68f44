"""Finding the plain words of a text, and putting their forms back among everything else.

This is the short form of what `Normalizer` does. Whatever it cannot read, it leaves as it is.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise

import regex

from .noun_model import NounModel

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{UNSPACED}--[\ufe0e\ufe0f\u20e3]]"
TOKEN = regex.compile(
    rf"""(?V1x)
    ^\s*+\*?\p{{Lu}}[\w\-]{{0,30}}:(?!\S)                                  # a speaker's code
    | (?:\b[a-z]{{2,10}}://|\bwww\.|(?<!\w)[@\#])\S+                       # addresses and handles
    | </?[\w:\-]{{1,80}}/?> | \(\([^\n]{{0,500}}?\)\) | \{{[^\n]{{0,200}}?\}}  # tags and comments
    | (?P<word>{UNSPACED}\p{{M}}* | {LETTER}++(?:[\-'’.@:\[\]()]{{1,4}}{LETTER}++)*+(?:-(?![\w\-]))?)
    """
)
# A token with digits or marks inside is matched whole, so that no half of it is read as a word.
PLAIN = regex.compile(r"\p{L}[\p{L}\p{M}'’\-]*")
SENTENCE_BREAK = regex.compile('[.!?…:"«»„“”]')


def fold(word: str) -> str:
    return unicodedata.normalize("NFC", word.lower()).replace("’", "'")


def find_words(line: str) -> list[regex.Match[str]]:
    return [match for match in TOKEN.finditer(line) if match["word"] and PLAIN.fullmatch(match[0])]


def recased(word: str, form: str, spellings: Mapping[str, str]) -> str:
    """The form with the word's capitals. `spellings` holds forms with capitals of their own."""
    if word.isupper() and len(word) > 1:
        return form.upper()
    if form == fold(word) and (form not in spellings or not word.islower()):
        return word
    return _capitalize(spellings.get(form, form), word[0].isupper())


def with_nouns(line: str, words: Sequence[regex.Match[str]], forms: list[str], model: NounModel) -> list[str]:
    marked = any(
        word[0].istitle() and not SENTENCE_BREAK.search(line, before.end(), word.start())
        for before, word in pairwise(words)
    )
    found = model.find([word[0] for word in words], forms, marked)
    capitalized = (map(_capitalize, form.split(), nouns) for form, nouns in zip(forms, found, strict=True))
    return list(map(" ".join, capitalized)) if found else forms


def rewrite(line: str, words: Sequence[regex.Match[str]], forms: Sequence[str]) -> str:
    """The line with a form in place of each word."""
    parts, position, capital = [], 0, False
    for match, form in zip(words, forms, strict=True):
        word, gap, position = match[0], line[position : match.start()], match.end()
        capital = word[0].isupper() or (capital and not gap.strip())
        if not form:  # The word is merged into another. One space goes with it, and its capital moves on.
            parts.append(gap.removesuffix(" "))
            position += not gap.endswith(" ") and line.startswith(" ", position) and not any(parts[:-1])
            continue
        parts += [gap, _capitalize(form, capital)]
        capital = False
    return "".join(parts) + line[position:]


def _capitalize(form: str, wanted: bool) -> str:
    return form[:1].title() + form[1:] if wanted else form
