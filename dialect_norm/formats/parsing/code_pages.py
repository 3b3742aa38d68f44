"""The code page in which Windows saves a language. Without the language it is never guessed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache

import regex
from charset_normalizer import from_bytes

from dialect_norm.formats.names import parse_layer_name

LANGUAGE_COLUMN = "model_language"
Languages = Callable[[], Iterable[str | None]]  # asked only for a file that is not Unicode

# English is in none, since every page has its letters. Mac and DOS pages are left out because
# charset-normalizer takes most Finnish Windows files for Mac files.
_LANGUAGES = {
    "cp1252": "afr arg ast bar bre cat dan deu eus fao fin fra fry gle glg gsw ind isl ita ltz nds nld nno nob "
    "nor oci por roh spa srd swe",
    "cp1250": "bos ces hrv hsb hun pol ron slk slv sqi",
    "cp1251": "bel bul mkd rus ukr",
    "cp1253": "ell",
    "cp1254": "tur",
    "cp1255": "heb",
    "cp1256": "ara fas",
    "cp1257": "est lav lit",
    "cp932": "jpn",
}
_PAGES = {language: page for page, languages in _LANGUAGES.items() for language in languages.split()}
# What the letters of a Mac, DOS or UTF-8 file become in a Windows page, as in "piŠni", "pi„ni" and "piÃ¤ni".
_GARBLED = regex.compile(r"(?V1)\p{Ll}(?:[\p{Lu}--[A-Z]]|[„”“¿¹¾†‡›‚]\p{Ll})|Ã[^\0-\x7f]")
_expected: ContextVar[tuple[Languages, ...]] = ContextVar("expected languages", default=())


@contextmanager
def expecting(languages: Languages) -> Iterator[None]:
    """Inside this block, a file that is not Unicode may be in the code page of one of these languages."""
    token = _expected.set((*_expected.get(), languages))
    try:
        yield
    finally:
        _expected.reset(token)


def windows_text(data: bytes) -> tuple[str, str] | None:
    """The code page and the text in it, if the first lines or else the innermost `expecting` tells the language."""
    tellers = (lambda: _in_column(data), lambda: _in_header(data), *reversed(_expected.get()))
    pages = next(filter(None, (_pages_of(tell()) for tell in tellers)), None)
    match = from_bytes(data, cp_isolation=pages, threshold=1.0).best() if pages else None
    if match is None:
        return None
    sample = str(match)[:100_000]
    is_garbled = 4 * len(_GARBLED.findall(sample)) > len(sample) - len(sample.encode("ascii", "ignore"))
    return None if is_garbled else (match.encoding, str(match))


def _pages_of(languages: Iterable[str | None]) -> list[str]:
    from langcodes import Language

    codes = {language.partition("_")[0] for language in languages if language}
    for code in [code for code in codes if len(code) == 2]:  # as in `train --language de`
        with suppress(LookupError, ValueError):
            codes.add(Language.get(code).to_alpha3())
    pages = {_PAGES[code] for code in codes if code in _PAGES}
    if len(pages) > 1 and "deu" in codes:  # The Central European and Baltic pages have its letters too.
        pages = {_PAGES[code] for code in codes - {"deu"} if code in _PAGES}
    return sorted(pages)


def _first_rows(data: bytes) -> list[list[str]]:
    lines = data[:4000].decode("cp1252", "replace").splitlines()[:5]
    return [[cell.strip(' "') for cell in regex.split("[,;\t|]", line)] for line in lines]


def _in_column(data: bytes) -> Iterator[str]:
    """The codes in a review sheet's `model_language`, counted from the right since speech has separators."""
    column = 0
    for cells in _first_rows(data):
        names = [cell.lower().replace(" ", "_") for cell in cells]
        if LANGUAGE_COLUMN in names:
            column = names.index(LANGUAGE_COLUMN) - len(cells)
        elif 0 < -column <= len(cells):
            yield cells[column]


def _in_header(data: bytes) -> Iterator[str | None]:
    """The languages that columns are named after, as in `Standard Finnish` or `text_standard_by_fin`."""
    for cells in _first_rows(data):
        for cell in cells if cells[1:] else ():
            if layer := parse_layer_name(cell):
                yield layer[1]
            else:
                yield _names().get(regex.sub(r"\b(standard|dialect|text|word)\b|[\W_]", "", cell.lower()))


@cache
def _names() -> dict[str, str]:
    """Each language's name in English and in itself."""
    from langcodes import Language

    return {
        regex.sub(r"\W", "", name.lower()): code
        for code in _PAGES
        for name in (Language.get(code).display_name(), Language.get(code).autonym())
    }
