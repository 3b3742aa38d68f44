"""Language codes. Inside the package a language is its three-letter code, with any variety after `_`."""

import re
from functools import cache
from itertools import product
from pathlib import Path

import langcodes

_CODE = re.compile(r"([a-z]{2,3})(?:[_-](\w+))?")
# As in spa-fra, apertium-fr-es.fr-es, TransSetEN-ES, en_pt and gsw_zh-deu.
_PAIRS = (
    re.compile(r"(?<![a-z])(?=([a-z]{2,3}(?:_[a-z0-9]+)?)-([a-z]{2,3}(?:_[a-z0-9]+)?)(?![a-z]))"),
    re.compile(r"(?<![a-z])(?=([a-z]{2,3})[_. ]([a-z]{2,3})(?![a-z]))"),
)
# Words of file names that are also codes, as in my-en-es and en-to-es.
_FILLER = re.compile(r"(?<![a-z])(?:my|to|new|old|the|all|raw|big|top|and|for|own|our)[-_. ]")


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
    """`spa` for `Spanish` or `español`.

    A language with no two-letter code needs its English name with the capital, since `agua` too names one.
    """
    try:
        language = langcodes.find(text.strip())
    except LookupError:
        return None
    code = language.language or ""
    return as_code(code) if len(code) == 2 or language.display_name() == text.strip() else None


def language_of(text: str) -> str:
    """The code, or else the name as it stands: a dialect may have no code."""
    return as_code(text) or text.strip().lower()


def pair_in_name(path: Path) -> tuple[str, str] | None:
    """The two languages that a file's name gives, by code or by name. None if it may mean several pairs."""
    return pair_in(path.stem)


def pair_in(title: str) -> tuple[str, str] | None:
    name = re.sub(r"^(transset|trans_)", "", title.lower())
    for text, pattern in product((_FILLER.sub("", name), name), _PAIRS):
        codes = [(as_code(first), as_code(second)) for first, second in pattern.findall(text)]
        pairs = {(source, target) for source, target in codes if source and target}
        # Nearly any three letters are some small language's code.
        pairs = {pair for pair in pairs if all(map(is_major, pair))} or pairs
        if pairs:
            return pairs.pop() if len(pairs) == 1 else None
    named = [code for word in re.findall(r"[^\W\d_]{4,}", name) if (code := code_of_name(word))]
    return (named[0], named[1]) if len(named) == len(set(named)) == 2 else None


def is_major(code: str) -> bool:
    """Whether the language also has a two-letter code."""
    return len(langcodes.Language.get(code.partition("_")[0]).language or "") == 2


def language_in_name(path: Path) -> str | None:
    """The language of a monolingual file, such as apertium-spa.spa.dix, spa.tsv or tatoeba.spa."""
    parts = re.split(r"[.\- ]", path.name)
    if parts[-1].lower() in ("dix", "txt", "tsv", "csv", "xml"):
        parts.pop()
    return next(filter(None, map(as_code, reversed(parts))), None)
