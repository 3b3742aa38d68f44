"""The review sheet: writing its questions, and reading a person's answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.versions import check_version
from dialect_norm.formats.parsing.code_pages import LANGUAGE_COLUMN
from dialect_norm.formats.review_sheet.cells import (
    DASHES,
    NOTHING,
    check_correction,
    is_tick,
    is_yes,
    says_depends,
)
from dialect_norm.formats.review_sheet.passage import Passage
from dialect_norm.formats.review_sheet.position import (
    FORMAT_VERSION,
    Draw,
    Everywhere,
    WordPosition,
    version_of,
)
from dialect_norm.formats.review_sheet.recasing import recased
from dialect_norm.formats.tables.files import open_sheets, pick_sheets, write_table
from dialect_norm.formats.tables.sheet import Sheet, cell_text
from dialect_norm.text.context import clock

DEPENDS = "depends_on_context"
COLUMNS = (
    *("left", "dialect", "right", "suggestion", "correction", "ok", "alternatives", "confidence"),
    *("speaker", "time", "file", "suggested_context", "id", LANGUAGE_COLUMN),
)
BY_WORD_COLUMNS = (
    *("count", "left", "dialect", "right", "suggestion", "correction", "ok", DEPENDS, "alternatives"),
    *("more_contexts", *COLUMNS[COLUMNS.index("confidence") :]),
)


@dataclass(slots=True)
class Question:
    """A word in its utterance, with the words that the model merged into it, or all occurrences of such a word."""

    left: str
    dialect: str
    right: str
    suggestion: str
    alternatives: list[str]
    confidence: float | None  # None without a model
    speaker: str | None
    start: float | None  # of the utterance, in seconds
    file: str  # from the folder that was reviewed
    suggested_context: str  # the standard text around the suggestion, by which it is found again
    place: WordPosition | Everywhere
    language: str | None = None  # the model's, which tells the code page in which Excel saves the sheet
    count: int | None = None  # the occurrences that the row stands for, in a review by word
    more_contexts: Sequence[str] = ()
    draw: Draw | None = None
    # An answer that was given elsewhere than in a spreadsheet:
    correction: str = ""
    ok: bool = False
    depends_on_context: bool = False


@dataclass(slots=True)
class Answer:
    """A row that a person has corrected or marked."""

    row: str
    dialect: str
    suggestion: str
    form: str  # the right one, with the word's capitals and marks
    speaker: str | None
    file: str
    suggested_context: str
    place: WordPosition | None  # None for a row by word, and if the sheet has lost its ids
    left: str = ""
    right: str = ""
    scope: Everywhere | None = None  # of a row by word
    count: int = 1
    typed: str | None = None  # the correction as it was typed, or None for a tick
    depends: bool = False  # marked as depending on context, so `form` is no answer
    draw: Draw | None = None


def write_sheet(path: str | Path, questions: Sequence[Question], overwrite: bool = False) -> None:
    names: Sequence[str] = BY_WORD_COLUMNS if any(question.count for question in questions) else COLUMNS
    names = [*names, *["sample"] * any(question.draw for question in questions)]
    write_table(
        Path(path), names, [itemgetter(*names)(_cells(question)) for question in questions], overwrite
    )


def _cells(question: Question) -> dict[str, object]:
    suggestion = question.suggestion or NOTHING
    return {
        "count": question.count,
        "left": question.left,
        "dialect": question.dialect,
        "right": question.right,
        "suggestion": suggestion,
        "correction": question.correction,
        "ok": "x" * question.ok,
        DEPENDS: "x" * question.depends_on_context,
        "alternatives": " | ".join(form or NOTHING for form in question.alternatives),
        "more_contexts": " | ".join(question.more_contexts),
        "confidence": question.confidence and round(question.confidence, 3),
        "speaker": question.speaker,
        "time": clock(question.start),
        "file": question.file,
        "suggested_context": question.suggested_context,
        "id": question.place.to_id(question.dialect, suggestion),
        LANGUAGE_COLUMN: question.language,
        "sample": str(question.draw),
    }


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
    columns = {name: names.index(name) if name in names else None for name in (*BY_WORD_COLUMNS, "sample")}
    typed = names.index("correction")
    answers, faults = [], []
    for position, row in sheet.body():
        cells = {name: " ".join(cell_text(row, column).split()) for name, column in columns.items()}
        # Blank rows, a repeated header and a note below the table are no questions.
        is_header = fold(cells["suggestion"]) == "suggestion" and fold(cells["correction"]) == "correction"
        if is_header or not any(cells[name] for name in ("dialect", "suggestion", "correction", "id")):
            continue
        check_version(path, version_of(cells["id"]), FORMAT_VERSION)
        try:
            if answer := _answer(
                f"{path}, {sheet.address(position)}", cells, row[typed] if row[typed:] else None
            ):
                answers.append(answer)
        except DialectNormError as error:
            faults.append(f"{path}, {sheet.address(position)}: {error}")
    return answers, faults


def _answer(row: str, cells: dict[str, str], cell: object) -> Answer | None:
    dialect, suggestion, correction, tick = (
        cells[name] for name in ("dialect", "suggestion", "correction", "ok")
    )
    place, scope = WordPosition.from_id(cells["id"]), Everywhere.from_id(cells["id"])
    if (where := place or scope) and where.to_id(dialect, suggestion, version_of(cells["id"])) != cells["id"]:
        raise DialectNormError(
            "its dialect word, suggestion or id is not as it was written. Put them back, and type the right "
            'form under "correction". If letters were lost, save the sheet as .xlsx or as CSV UTF-8.'
        )
    correction, tick = ("" if says_depends(text) else text for text in (correction, tick))
    depends = any(says_depends(cells[name]) for name in ("correction", "ok", DEPENDS))
    depends = depends or is_yes(cells[DEPENDS], DEPENDS)
    if depends and correction:
        raise DialectNormError("has a correction, and is also marked as depending on context. Keep one.")
    if not (scope if depends else correction or is_yes(tick, "ok")):
        if cells["sample"] and tick not in ("", "?"):
            raise DialectNormError('is marked as wrong. A sample needs its right form, under "correction".')
        return None
    if not dialect or not (suggestion or correction):
        raise DialectNormError("has lost its dialect word or its suggestion. Put it back.")
    suggestion = "" if suggestion == NOTHING else suggestion
    form, typed, context = suggestion, None, cells["suggested_context"]
    if correction and not is_tick(correction, [dialect, suggestion, *cells["alternatives"].split(" | ")]):
        check_correction(correction, cell, dialect)
        typed = "" if correction in DASHES else correction
        form = recased(typed, dialect, suggestion)
    if (
        place
        and context
        and form != suggestion
        and (passage := Passage.of(context, suggestion, place.offset))
    ):
        form = passage.fitted(form)
    count = int(cells["count"]) if scope and re.fullmatch(r"[1-9]\d{0,8}", cells["count"]) else 1
    return Answer(
        *(row, dialect, suggestion, form, cells["speaker"] or None, cells["file"], context, place),
        *(cells["left"], cells["right"], scope, count, typed, depends, Draw.parse(cells["sample"])),
    )
