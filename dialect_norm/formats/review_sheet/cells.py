"""What a person types into a sheet's cells, and what a spreadsheet program makes of it."""

import re
from collections.abc import Sequence

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold

NOTHING = "-"  # stands for no form: the word is merged into the one before it, or has no counterpart
DASHES = (NOTHING, "–", "—")
_TICKS = ("ok", "x", "✓", "✔", "✔️", "√", "+")
# Excel writes its TRUE and FALSE in the user's language.
_TRUE = "true wahr tosi sann sant sand vrai vero verdadero verdadeiro waar prawda pravda igaz истина".split()  # noqa: SIM905
_FALSE = "false falsch epätosi usann falskt falsk faux falso onwaar fałsz nepravda hamis ложь".split()  # noqa: SIM905
_YES = (*_TICKS, *_TRUE, *"1 y v yes right correct ja j da kyllä oui sí si".split())  # noqa: SIM905
_NO = ("", *_FALSE, *"0 n ? - no wrong nein nei ne ei non".split())  # noqa: SIM905
_DEPENDS = re.compile(r"(it )?depends([ _]on([ _]the)?[ _]context)?")
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[?!]|#N/A|Err:\d+|#{3,}")
# The months as Excel and LibreOffice shorten them, in English and in the languages of the bundled models.
_MONTH = (
    r"(jan|jän|feb|m[aä]r|mrz|apr|ma[yij]|jun|jul|a[uv]g|sep|o[ck]t|nov|de[csz]|tammi|helmi|maalis|huhti|touko"
    r"|kesä|heinä|elo|syys|loka|marras|joulu)t?\.?"
)
_DATE = re.compile(
    rf"\d\d?(\. ?|[-/ ]){_MONTH}([-/. ]\d{{2,4}})?|{_MONTH}[-/. ]\d\d(\d\d)?"
    r"|(\d\d?(\. ?|[-/])\d\d?(\. ?|[-/])\d\d(\d\d)?|\d{4}-\d\d-\d\d)([ t]\d\d?:[\d:]+)?"
    r"|\d\d?:\d\d:\d\d( [ap]m)?|\d[.,]\d+e[-+]\d+"
)


def is_yes(cell: str, column: str) -> bool:
    if fold(cell) not in (*_YES, *_NO):
        raise DialectNormError(
            f'"{fold(cell)}" under "{column}" is neither yes nor no. Write x, or empty the cell.'
        )
    return fold(cell) in _YES


def says_depends(cell: str) -> bool:
    """The mark "depends on context", where it was typed out in place of a tick."""
    return bool(_DEPENDS.fullmatch(fold(cell)))


def is_tick(correction: str, offered: Sequence[str]) -> bool:
    """An "ok" in the wrong column is still a tick, unless the word itself is something like "okei"."""
    return fold(correction) in _TICKS and not any(fold(form).startswith(fold(correction)) for form in offered)


def check_correction(correction: str, cell: object, dialect: str) -> None:
    """A CSV file has no types, so there a date or a truth value is known by its spelling."""
    is_date = _DATE.fullmatch(fold(correction)) and not any(map(str.isdigit, dialect))
    is_truth = correction.isupper() and fold(correction) in (*_TRUE, *_FALSE) and not dialect.isupper()
    if type(cell) not in (str, int) or is_date or is_truth or _SPREADSHEET_ERROR.fullmatch(correction):
        raise DialectNormError(
            f'the spreadsheet program has turned the correction into "{correction}". '
            "Format the cell as text, and type it again."
        )
    if ("?" in correction and "?" not in dialect) or " | " in correction:
        raise DialectNormError(
            f'the correction "{correction}" is not sure. Give one form, or empty the cell.'
        )
    if correction not in DASHES and not any(map(str.isalnum, correction)):
        raise DialectNormError(f'the correction "{correction}" is no word. Give one, or {NOTHING} for none.')
