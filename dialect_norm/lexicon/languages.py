"""Language codes. Inside the package a language is its three-letter code, with any variety after `_`."""

import re
from functools import cache
from pathlib import Path

import langcodes

_CODE = re.compile(r"([a-z]{2,3})(?:[_-](\w+))?")
# As in spa-fra, apertium-fr-es.fr-es, TransSetEN-ES, en_pt and gsw_zh-deu.
_PAIRS = (
    re.compile(r"(?<![a-z])(?=([a-z]{2,3}(?:_[a-z0-9]+)?)-([a-z]{2,3}(?:_[a-z0-9]+)?)(?![a-z]))"),
    re.compile(r"(?<![a-z])(?=([a-z]{2,3})[_. ]([a-z]{2,3})(?![a-z]))"),
)


@cache
def as_code(text: str) -> str | None:
    """`spa` for `es`, `ES` or `spa`, and None for what is no language code."""
    match = _CODE.fullmatch(text.strip().lower())
    if not match or not langcodes.tag_is_valid(match[1]):
        return None
    # Normalizing turns the library code `fre` into French, but also Tagalog into Filipino.
    language = langcodes.Language.get(match[1], normalize=len(match[1]) == 3)
    code = language.to_alpha3()
    if len(match[1]) == 3 and language.to_alpha3(variant="B") != match[1]:
        code = match[1]
    return f"{code}_{match[2]}" if match[2] else code


def code_of_name(text: str) -> str | None:
    """`spa` for `Spanish` or `español`. Only languages with a two-letter code count: `agua` too names a language."""
    try:
        code = langcodes.find(text.strip()).language or ""
    except LookupError:
        return None
    return as_code(code) if len(code) == 2 else None


def language_of(text: str) -> str:
    """The code, or else the name as it stands: a dialect may have no code."""
    return as_code(text) or text.strip().lower()


def pair_in_name(path: Path) -> tuple[str, str] | None:
    """The two languages that a file's name gives."""
    name = re.sub(r"^(transset|trans_)", "", path.stem.lower())
    for pattern in _PAIRS:
        for first, second in pattern.findall(name):
            if (source := as_code(first)) and (target := as_code(second)):
                return source, target
    return None


def language_in_name(path: Path) -> str | None:
    """The language of a monolingual file, such as apertium-spa.spa.dix, spa.tsv or tatoeba.spa."""
    parts = re.split(r"[.\- ]", path.name)
    if parts[-1].lower() in ("dix", "txt", "tsv", "csv", "xml"):
        parts.pop()
    return next(filter(None, map(as_code, reversed(parts))), None)
