"""A review sheet as training data and as a word list. Only what a person has answered counts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dialect_norm.alignment.words import join_forms
from dialect_norm.core.corpus import Asked
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.formats.document import Segment
from dialect_norm.formats.review_sheet.recasing import bare
from dialect_norm.formats.review_sheet.sheet import Answer, read_answers
from dialect_norm.formats.tables.sheet import Sheet
from dialect_norm.text.words import split_words


class NoAnswers(DialectNormError):
    """A sheet that nobody has filled in yet. In a folder it is no fault."""


def answered_segments(path: Path, sheets: Sequence[Sheet]) -> list[Segment]:
    return segments_of([replace(a, row=a.row.removeprefix(f"{path}, ")) for a in _answers(path, sheets)])


def segments_of(answers: Sequence[Answer]) -> list[Segment]:
    """A segment for each run of answered words. The words around them have only the model's guesses."""
    return [
        Segment(
            run[0].row,
            [answer.dialect for answer in run],
            True,
            [None] * len(run),
            [answer.form for answer in run],
            None if run[0].scope else run[0].speaker,
            asked=Asked(
                split_words(run[0].left),
                split_words(run[-1].right, speaker=False),
                bare(run[0].suggestion),
                run[0].count if run[0].scope else 0,
            ),
        )
        for run in _runs(answers)
    ]


def answered_words(path: Path, sheets: Sequence[Sheet]) -> dict[str, str]:
    """Each answered word with its form. One whose answers disagree depends on its context, and is left out."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for run in _runs(_answers(path, sheets)):
        phrases: list[tuple[list[str], str]] = []
        for answer in run:
            if bare(answer.form):
                phrases.append(([bare(answer.dialect)], bare(answer.form)))
            elif phrases:  # A merged word is dropped only after the word that it was merged into.
                phrases[-1][0].append(bare(answer.dialect))
        for words, form in phrases:
            phrase = join_forms(words)
            # The list gives a form the capitals of the word that it replaces.
            form = form.lower() if phrase[:1].isupper() and (form.isupper() or form[1:].islower()) else form
            found[fold(phrase)].setdefault(fold(form), form)
    if unsettled := [phrase for phrase, forms in found.items() if len(forms) > 1]:
        notice(
            f"{path}: these words have several answers, so the model picks by context: {listing(unsettled)}."
        )
    return {phrase: form for phrase, forms in found.items() if len(forms) == 1 for form in forms.values()}


def _answers(path: Path, sheets: Sequence[Sheet]) -> list[Answer]:
    answers, faults = read_answers(path, sheets)
    if faults:
        raise DialectNormError(faults[0] + (f" Rows with faults: {len(faults):,}." if faults[1:] else ""))
    answers = [answer for answer in answers if not answer.depends]
    if not answers:
        raise NoAnswers(
            f'{path}: has no answers, and the suggestions are only guesses. Fill in "correction" or "ok".'
        )
    return answers


def _runs(answers: Sequence[Answer]) -> Iterator[list[Answer]]:
    """The answers in the order of their files, with those for neighbouring words together."""
    run: list[Answer] = []
    for answer in sorted(
        answers, key=lambda a: (a.file, (a.place.address, a.place.start) if a.place else ())
    ):
        if run and not _follows(answer, run[-1]):
            yield run
            run = []
        run.append(answer)
    yield from [run] * bool(run)


def _follows(answer: Answer, last: Answer) -> bool:
    if not (answer.place and last.place) or (answer.file, answer.place.address) != (
        last.file,
        last.place.address,
    ):
        return False
    return 0 <= answer.place.start - last.place.end <= 1
