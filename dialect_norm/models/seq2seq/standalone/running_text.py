"""Finding the plain words of a text, and putting their forms back among everything else.

This is the short form of what `Normalizer` does. Whatever it cannot read, it leaves as it is.
"""

import unicodedata
from collections.abc import Mapping, Sequence

import regex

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


def fold(word: str) -> str:
    return unicodedata.normalize("NFC", word.lower()).replace("’", "'")


def find_words(line: str) -> list[regex.Match[str]]:
    return [match for match in TOKEN.finditer(line) if match["word"] and PLAIN.fullmatch(match[0])]


def rewrite(
    line: str, words: Sequence[regex.Match[str]], forms: Sequence[str], spellings: Mapping[str, str]
) -> str:
    """The line with a form in place of each word. `spellings` holds forms with capitals of their own."""
    parts, position, capital = [], 0, False
    for match, form in zip(words, forms, strict=True):
        word, gap, position = match[0], line[position : match.start()], match.end()
        capital = word[0].isupper() or (capital and not gap.strip())
        if not form:  # The word is merged into another. One space goes with it, and its capital moves on.
            parts.append(gap.removesuffix(" "))
            position += not gap.endswith(" ") and line.startswith(" ", position) and not any(parts[:-1])
            continue
        if word.isupper() and len(word) > 1:
            form = form.upper()
        elif form == fold(word) and (form not in spellings or not word.islower()):
            form = word
        else:
            form = spellings.get(form, form)
        parts += [gap, form[0].title() + form[1:] if capital else form]
        capital = False
    return "".join(parts) + line[position:]
