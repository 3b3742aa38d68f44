"""A review by word. A visitor's answers go into a sheet, which is applied as `dialect-norm review` does it."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import collected_notices, notice
from dialect_norm.demo.places import label_for
from dialect_norm.demo.transcripts.layering import ENDING, Layered, Upload, add_layer
from dialect_norm.demo.variety import Variety, normalizer_of
from dialect_norm.demo.views import field_key
from dialect_norm.formats.review_sheet.position import Everywhere
from dialect_norm.review import Outcome, Question, apply_sheet, find_word_questions, write_sheet
from dialect_norm.review.occurrences import word_key
from dialect_norm.review.record import WordKey

MOST_ROWS = 500  # about an hour's work
RIGHT, DEPENDS = "=", "?"  # the answers that are no correction


@dataclass
class Row:
    key: str  # of its answer
    question: Question
    occurrences: Sequence["Row"] = ()  # once its word is marked as depending on context


@dataclass
class Corrected:
    file: Path
    sheet: Path | None  # None if there is nothing to ask
    rows: list[Row]
    outcome: Outcome


class Review:
    """An upload with its layer, its own sheets applied, and its questions. The answers are no part of it."""

    def __init__(
        self, variety: Variety, upload: Upload, picks: Sequence[str], place: str | None, folder: Path
    ) -> None:
        self._variety, (self._place, notes) = variety, label_for(variety, place)
        # An upload's folder is named after its content.
        self._scope = variety.title, upload.transcript.parts[-2:]
        with collected_notices() as self.notes:
            self._layered = add_layer(normalizer_of(variety), upload, picks, self._place, folder)
            for sheet in upload.sheets:
                _apply_uploaded(sheet, self._layered)
            self._questions = self._ask(self._layered)
        self.notes[:0] = notes
        self.left_out = max(0, len(self._questions) - MOST_ROWS)
        del self._questions[MOST_ROWS:]

    def corrected(self, answers: Mapping[str, str], folder: Path) -> Corrected:
        """The transcript and the sheet with these answers, by the keys of their rows, are put into `folder`."""
        rows = [self._row(question, answers) for question in self._questions]
        for row in rows:
            if row.question.depends_on_context:
                row.occurrences = [
                    self._row(each, answers) for each in self._occurrences[_word(row.question)]
                ]
        questions = [each.question for row in rows for each in (row, *row.occurrences)]
        sheet = folder / f"{self._layered.file.stem.removesuffix(ENDING)}-review.xlsx"
        write_sheet(sheet, questions)
        with self._scratch() as scratch:
            copy = self._layered.copy(Path(scratch))
            outcome = _apply(sheet, copy) if any(map(is_answered, questions)) else Outcome()
            return Corrected(Path(shutil.copy(copy.file, folder)), sheet if rows else None, rows, outcome)

    def _row(self, question: Question, answers: Mapping[str, str]) -> Row:
        is_by_word = isinstance(question.place, Everywhere)
        key = field_key(self._scope, _word(question), None if is_by_word else question.place)
        answer = answers.get(key, "")
        correction = "" if answer in (RIGHT, DEPENDS) else answer
        depends = answer == DEPENDS and is_by_word
        return Row(
            key, replace(question, correction=correction, ok=answer == RIGHT, depends_on_context=depends)
        )

    @cached_property
    def _occurrences(self) -> dict[WordKey, list[Question]]:
        """What the next sheet would ask if every word depended on context. The file is thus read only once more."""
        found = defaultdict(list)
        with self._scratch() as scratch, collected_notices():
            copy, sheet = self._layered.copy(Path(scratch, "copy")), Path(scratch, "marks.csv")
            write_sheet(sheet, [replace(question, depends_on_context=True) for question in self._questions])
            _apply(sheet, copy)
            for question in self._ask(copy):
                if not isinstance(question.place, Everywhere):
                    found[_word(question)].append(question)
        return found

    def _ask(self, layered: Layered) -> list[Question]:
        """A word that several columns have is asked once."""
        questions: dict[object, Question] = {}
        for reading in layered.readings:
            with collected_notices() as notices:
                model = normalizer_of(self._variety)
                found = find_word_questions(layered.source, model, reading, dialect=self._place)
            for line in notices[:-1]:  # The last counts the rows, as the page does.
                if not line.startswith(str(layered.source)):  # What was read has been told of the upload.
                    notice(line)
            for question in found:
                key = _word(question) if isinstance(question.place, Everywhere) else question.place
                if (first := questions.setdefault(key, question)) is not question:
                    first.count = (first.count or 0) + (question.count or 0)
        return list(questions.values())

    def _scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(dir=self._layered.source.parent.parent)


def is_answered(question: Question) -> bool:
    return bool(question.correction or question.ok or question.depends_on_context)


def _word(question: Question) -> WordKey:
    return word_key(question.dialect, question.suggestion)


def _apply(sheet: Path, layered: Layered) -> Outcome:
    """With several columns of speech, a row is at fault only if none of them takes it."""
    with collected_notices():
        first, *others = (apply_sheet(sheet, layered.source, o, overwrite=True) for o in layered.readings)
    for other in others:
        first.corrected += other.corrected
        first.confirmed += other.confirmed
        first.earlier += other.earlier
        first.unmet = min(first.unmet, other.unmet)
        rows = {fault.partition(": ")[0] for fault in other.faults}
        first.faults = [fault for fault in first.faults if fault.partition(": ")[0] in rows]
    return first


def _apply_uploaded(sheet: Path, layered: Layered) -> None:
    try:
        outcome = _apply(sheet, layered)
    except DialectNormError as error:
        notice(str(error))
        return
    for line in (*outcome.faults, f"{sheet.name}: {replace(outcome, files=[]).summary()}"):
        notice(line)
