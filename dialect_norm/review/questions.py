"""Choosing the words to ask about."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import nsmallest
from math import inf
from operator import itemgetter
from pathlib import Path
from typing import cast

from dialect_norm.core.progress import notice
from dialect_norm.core.result import Result
from dialect_norm.formats import ReadOptions, Segment, Source
from dialect_norm.formats.document import has_letters
from dialect_norm.formats.review_sheet.passage import REACH
from dialect_norm.formats.review_sheet.position import WordPosition, address_of, setting_of
from dialect_norm.formats.review_sheet.sheet import Question
from dialect_norm.formats.transcripts import Transcript
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.review.occurrences import transcripts_of, word_key
from dialect_norm.review.record import Entries, WordKey, key_of
from dialect_norm.review.units import Unit, place_in_layer, plain, units_of
from dialect_norm.text.context import context

BELOW = 0.9
Turn = tuple[bool, float]  # a question's place in the sheet


def find_questions(
    source: str | Path,
    normalizer: Normalizer,
    options: ReadOptions | None = None,
    *,
    below: float = BELOW,
    limit: int | None = None,
    differences: bool = False,
    dialect: str | None = None,
    file_labels: bool = False,
) -> list[Question]:
    """The words of a file or a folder whose confidence is under `below`, least sure first.

    Words that were marked as depending on context come before them. A word whose form in the layer is not the
    model's may be a person's work, and is asked only with `differences`.
    """
    files = Source.whole(source, options)
    engine = SegmentNormalizer(normalizer, files.speakers, dialect, file_labels)
    asker = _Asker(engine, below, differences)
    found = asker.questions(files)
    turn = itemgetter(0)
    questions = [
        question for _, question in (nsmallest(limit, found, turn) if limit else sorted(found, key=turn))
    ]
    engine.report()
    asker.report(len(questions))
    return questions


@dataclass
class _Asker:
    engine: SegmentNormalizer
    below: float
    differences: bool
    words: int = 0
    asked: int = 0
    settled: int = 0  # doubtful, but answered by a person
    differing: int = 0
    layer_models: set[str] = field(default_factory=set)

    def questions(self, files: Source) -> Iterator[tuple[Turn, Question]]:
        for transcript, name, record in transcripts_of(files):
            document = transcript.document
            for segment, result in zip(document.segments, self.engine.results(document), strict=True):
                entries = record.entries(document.path.name, address_of(segment))
                yield from self._questions(transcript, name, segment, result, entries, record.depends)

    def _questions(
        self,
        transcript: Transcript,
        file: str,
        segment: Segment,
        result: Result,
        entries: Entries,
        marked: set[WordKey],
    ) -> Iterator[tuple[Turn, Question]]:
        text = " ".join(segment.dialect)
        self.words += sum(has_letters(token.dialect) for token in result.tokens)
        units = units_of(segment, text, result.tokens)
        if not (self.differences or marked) and all(unit.confidence >= self.below for unit in units):
            return
        sentence = place_in_layer(segment, result, units, [entry.form for entry in entries.values()])
        human = transcript.human_forms(segment)
        for unit in units:
            depends = bool(marked) and word_key(text[slice(*unit.span)], unit.readings[0].standard) in marked
            question = self._question(segment, text, unit, file, inf if depends else self.below)
            if question is None:
                continue
            by_person = unit.is_edited or human[unit.offset if segment.by_word else 0] is not None
            entry = entries.get(key_of(cast(WordPosition, question.place))) if segment.standard else None
            if depends and entry and entry.row is not None:  # The answer by word has been taken back.
                by_person = by_person and plain(entry.form) != plain(question.suggestion)
                entry = None
            # An entry outlives its layer if the file is normalized anew.
            if entry and (unit.is_edited or plain(entry.form) == plain(question.suggestion)):
                self.settled += 1
            elif by_person and not (unit.differs and self.differences):
                self.differing += unit.differs
                self.settled += not unit.differs
                self.layer_models.update(filter(None, [transcript.document.model]))
            else:
                self.asked += 1
                if sentence:
                    around = unit.offset - REACH, unit.offset + unit.size + REACH
                    question.suggested_context = sentence.between(*around)
                yield (not depends, question.confidence or 0.0), question

    def _question(self, segment: Segment, text: str, unit: Unit, file: str, below: float) -> Question | None:
        """None if the model is sure enough of the form that the unit has."""
        start, end = unit.span
        if (unit.confidence >= below and not self.differences) or not has_letters(text[start:end]):
            return None
        form, confidence = unit.readings[0].standard if unit.form is None else unit.form, unit.confidence
        if unit.differs:
            confidence = sum(share for other, share in unit.readings if plain(other) == plain(form))
        if confidence >= below:
            return None
        left, right = context(text, start, end)
        others = list(dict.fromkeys(other for other, _ in unit.readings if other != form))
        setting = setting_of(segment, text, start, end)
        place = WordPosition(start, end, unit.offset, unit.size, setting, address_of(segment))
        spoken, who = " ".join(text[start:end].split()), segment.speaker
        language = self.engine.normalizer.info.language
        return Question(
            left, spoken, right, form, others, confidence, who, segment.start, file, "", place, language
        )

    def report(self, kept: int) -> None:
        if self.settled:
            notice(
                f"Doubtful words that a person has answered, and that are not asked again: {self.settled:,}."
            )
        if self.differing:
            by = f" The layer is by {', '.join(sorted(self.layer_models))}." if self.layer_models else ""
            notice(
                f"Doubtful words that have another form in the layer than the model's: {self.differing:,}.{by} "
                "They count as corrected; `differences=True` asks about them too."
            )
        part = f" `limit=` keeps the {kept:,} least sure." if kept < self.asked else ""
        notice(
            f"Words to review: {self.asked:,} of {self.words:,}, with a confidence below {self.below:g}.{part}"
        )
