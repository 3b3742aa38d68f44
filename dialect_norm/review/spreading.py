"""From a sheet's answers by word to an answer for each occurrence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dialect_norm.formats.review_sheet.recasing import recased
from dialect_norm.formats.review_sheet.sheet import Answer
from dialect_norm.review.occurrences import Occurrence, word_key
from dialect_norm.review.record import WordKey
from dialect_norm.review.units import plain


@dataclass
class WordAnswers:
    rows: dict[WordKey, Answer]
    met: set[WordKey] = field(default_factory=set)  # in some file

    @classmethod
    def of(cls, answers: Sequence[Answer], faults: list[str]) -> "WordAnswers":
        """The rows by word among the answers. Two that disagree are added to `faults`."""
        rows: dict[WordKey, Answer] = {}
        disputed = set()
        for answer in (answer for answer in answers if answer.scope):
            key = word_key(answer.dialect, answer.suggestion)
            first = rows.setdefault(key, answer)
            if (first.form, first.depends) != (answer.form, answer.depends):
                disputed.add(key)
                faults.append(
                    f'{answer.row}: "{answer.dialect}" has another answer in {first.row}. Keep one.'
                )
        return cls({key: answer for key, answer in rows.items() if key not in disputed})

    def answering(self, words: Sequence[Occurrence]) -> Iterator[tuple[Occurrence, Answer]]:
        """The words that a row is for. One that a person has answered singly, or has edited, keeps its form."""
        for word in words:
            row = self.rows.get(word.key)
            if row and row.scope:
                self.met.add(word.key)
                is_kept = word.is_answered_singly or (word.by_person and not row.scope.any_layer)
                if not is_kept and not (row.scope.skipped and word.place.setting in row.scope.skipped):
                    yield word, row


def own_form(row: Answer, word: Occurrence) -> str:
    """The row's answer, with this occurrence's capitals and marks."""
    typed = row.suggestion if row.typed is None else row.typed
    if row.typed is None and plain(typed) == plain(word.form):
        return word.form
    # The row had the capitals of an occurrence that this one lacks.
    if word.spoken.islower() and not row.dialect.islower() and not row.suggestion.islower():
        typed = typed if word.form[:1].isupper() else typed.lower()
    return recased(typed, word.spoken, word.form)
