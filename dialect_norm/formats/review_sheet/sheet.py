"""The review sheet: writing its questions, and reading a person's answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.versions import check_version
from dialect_norm.formats.parsing.code_pages import LANGUAGE_COLUMN
from dialect_norm.formats.review_sheet.passage import Passage
from dialect_norm.formats.review_sheet.position import FORMAT_VERSION, WordPosition, version_of
from dialect_norm.formats.review_sheet.recasing import recased
from dialect_norm.formats.tables.files import open_sheets, pick_sheets, write_table
from dialect_norm.formats.tables.sheet import Row, Sheet, cell_text
from dialect_norm.text.context import clock

NOTHING = "-"  # stands for no form: the word is merged into the one before it, or has no counterpart
COLUMNS = (
    *("left", "dialect", "right", "suggestion", "correction", "ok", "alternatives", "confidence"),
    *("speaker", "time", "file", "suggested_context", "id", LANGUAGE_COLUMN),
)
_TICKS = ("ok", "x", "✓", "✔", "✔️", "√", "+")
# Excel writes its TRUE and FALSE in the user's language.
_YES = (*_TICKS, *"1 y v yes right correct true ja j da kyllä oui sí si wahr tosi sann vrai".split())  # noqa: SIM905
_NO = ("", *"0 n ? - no wrong false nein nei ne ei non falsch epätosi usann faux".split())  # noqa: SIM905
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[?!]|#N/A|Err:\d+")


@dataclass(slots=True)
class Question:
    """A doubtful word, with the words that the model merged into it."""

    left: str
    dialect: str
    right: str
    suggestion: str
    alternatives: list[str]
    confidence: float
    speaker: str | None
    start: float | None  # of the utterance, in seconds
    file: str  # from the folder that was reviewed
    suggested_context: str  # the standard text around the suggestion, by which it is found again
    place: WordPosition
    language: str | None = None  # the model's, which tells the code page in which Excel saves the sheet


@dataclass(slots=True)
class Answer:
    """A row that a person has corrected or marked as right."""

    row: str
    dialect: str
    suggestion: str
    form: str  # the right one, with the word's capitals and marks
    speaker: str | None
    file: str
    suggested_context: str
    place: WordPosition | None  # None if the sheet has lost its ids


def write_sheet(path: str | Path, questions: Sequence[Question], overwrite: bool = False) -> None:
    write_table(Path(path), COLUMNS, list(map(_row, questions)), overwrite)


def _row(question: Question) -> Row:
    suggestion = question.suggestion or NOTHING
    return (
        *(question.left, question.dialect, question.right, suggestion, "", ""),
        " | ".join(form or NOTHING for form in question.alternatives),
        round(question.confidence, 3),
        *(question.speaker, clock(question.start), question.file, question.suggested_context),
        question.place.to_id(question.dialect, suggestion),
        question.language,
    )


def is_review_sheet(sheet: Sheet) -> bool:
    """Also one that has lost its corrections, so that its suggestions are never taken for standard forms."""
    names = set(_names(sheet))
    return {"dialect", "suggestion"} <= names and not names.isdisjoint(
        ("correction", "ok", "confidence", "suggested_context")
    )


def _names(sheet: Sheet) -> list[str]:
    return [re.sub(r"\W+", "_", fold(name)) for name in sheet.names]


def open_sheet(path: Path, encoding: str | None) -> list[Sheet]:
    """Each worksheet of questions: people share them out, a worksheet for each."""
    return pick_sheets(path, open_sheets(path, encoding, ("suggestion", "correction")), is_review_sheet)


def read_answers(
    path: Path, sheets: Sequence[Sheet], needed: Sequence[str] = ()
) -> tuple[list[Answer], list[str]]:
    """The answered rows, and a message for each row whose meaning is not clear."""
    read = [_sheet_answers(path, sheet, needed) for sheet in sheets]
    return [a for answers, _ in read for a in answers], [fault for _, faults in read for fault in faults]


def _sheet_answers(path: Path, sheet: Sheet, needed: Sequence[str]) -> tuple[list[Answer], list[str]]:
    names = _names(sheet)
    for name in ("dialect", "suggestion", "correction", *needed):
        if names.count(name) != 1:
            raise DialectNormError(
                f'{sheet.place(path)}: needs one column "{name}", as `dialect-norm review` writes it. '
                f"Its columns are: {listing(filter(None, sheet.names)) or 'unnamed'}."
            )
    columns = {name: names.index(name) for name in COLUMNS if name in names}
    answers, faults = [], []
    for position, row in sheet.body():
        cells = {name: " ".join(cell_text(row, column).split()) for name, column in columns.items()}
        # Blank rows, a repeated header and a note below the table are no questions.
        is_header = fold(cells["suggestion"]) == "suggestion" and fold(cells["correction"]) == "correction"
        if is_header or not any(cells.get(name) for name in ("dialect", "suggestion", "correction", "id")):
            continue
        check_version(path, version_of(cells.get("id", "")), FORMAT_VERSION)
        typed = row[columns["correction"]] if row[columns["correction"] :] else None
        try:
            if answer := _answer(f"{path}, {sheet.address(position)}", cells, typed):
                answers.append(answer)
        except DialectNormError as error:
            faults.append(f"{path}, {sheet.address(position)}: {error}")
    return answers, faults


def _answer(row: str, cells: dict[str, str], typed: object) -> Answer | None:
    dialect, suggestion, correction = cells["dialect"], cells["suggestion"], cells["correction"]
    place = WordPosition.from_id(cells.get("id", ""))
    if place and place.to_id(dialect, suggestion, version_of(cells["id"])) != cells["id"]:
        raise DialectNormError(
            "its dialect word, suggestion or id is not as it was written. Put them back, and type the right "
            'form under "correction". If letters were lost, save the sheet as .xlsx or as CSV UTF-8.'
        )
    tick = fold(cells.get("ok", ""))
    if not correction and tick in _NO:
        return None
    if not correction and tick not in _YES:
        raise DialectNormError(f'"{tick}" under "ok" is neither yes nor no. Write x, or empty the cell.')
    if not dialect or not (suggestion or correction):
        raise DialectNormError("has lost its dialect word or its suggestion. Put it back.")
    suggestion = "" if suggestion == NOTHING else suggestion
    offered = [dialect, suggestion, *cells.get("alternatives", "").split(" | ")]
    # An "ok" in the wrong column is still a tick, unless the word itself is something like "okei".
    is_tick = fold(correction) in _TICKS and not any(fold(o).startswith(fold(correction)) for o in offered)
    form = suggestion
    if correction and not is_tick:
        _check_correction(correction, typed, dialect)
        form = recased("" if correction in (NOTHING, "–", "—") else correction, dialect, suggestion)
    speaker, file, context = (cells.get(name, "") for name in ("speaker", "file", "suggested_context"))
    if (
        place
        and context
        and form != suggestion
        and (passage := Passage.of(context, suggestion, place.offset))
    ):
        form = passage.fitted(form)
    return Answer(row, dialect, suggestion, form, speaker or None, file, context, place)


def _check_correction(correction: str, typed: object, dialect: str) -> None:
    if type(typed) not in (str, int) or _SPREADSHEET_ERROR.fullmatch(correction):
        raise DialectNormError(
            f'the spreadsheet program has turned the correction into "{correction}". '
            "Format the cell as text, and type it again."
        )
    if ("?" in correction and "?" not in dialect) or " | " in correction:
        raise DialectNormError(
            f'the correction "{correction}" is not sure. Give one form, or empty the cell.'
        )
    if correction not in (NOTHING, "–", "—") and not any(map(str.isalnum, correction)):
        raise DialectNormError(f'the correction "{correction}" is no word. Give one, or {NOTHING} for none.')
