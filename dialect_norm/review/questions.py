"""Choosing the words to ask about."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from heapq import nsmallest
from operator import attrgetter
from pathlib import Path

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice
from dialect_norm.core.result import Result
from dialect_norm.formats import ReadOptions, Segment, Source
from dialect_norm.formats.document import has_letters
from dialect_norm.formats.documents.table import TableDocument
from dialect_norm.formats.review_sheet.passage import REACH
from dialect_norm.formats.review_sheet.position import WordPosition, address_of, setting_of
from dialect_norm.formats.review_sheet.sheet import Question, is_review_sheet
from dialect_norm.formats.transcripts import Transcript
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.review.record import Entries, Record, key_of
from dialect_norm.review.units import Unit, place_in_layer, plain, units_of
from dialect_norm.text.context import context

BELOW = 0.9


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

    A word whose form in the layer is not the model's may be a person's work, and is asked only with `differences`.
    """
    files = Source.whole(source, options)
    if files.dataset is not None:
        raise DialectNormError(f"{source}: is a dataset, whose forms cannot be corrected. Name transcripts.")
    engine = SegmentNormalizer(normalizer, files.speakers, dialect, file_labels)
    asker = _Asker(engine, below, differences)
    found = asker.questions(files)
    confidence = attrgetter("confidence")
    questions = nsmallest(limit, found, confidence) if limit else sorted(found, key=confidence)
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

    def questions(self, files: Source) -> Iterator[Question]:
        source, records, read = files.path, cache(Record), False
        for transcript in map(Transcript.of, files.documents()):
            document, read = transcript.document, True
            if isinstance(document, TableDocument) and any(map(is_review_sheet, document.columns)):
                raise DialectNormError(
                    f"{source}: is a review sheet. Run: dialect-norm review FILES --apply {source}"
                )
            name = document.path.relative_to(source).as_posix() if source.is_dir() else document.path.name
            record = records(document.path.parent)
            for segment, result in zip(document.segments, self.engine.results(document), strict=True):
                entries = record.entries(document.path.name, address_of(segment))
                yield from self._questions(transcript, name, segment, result, entries)
        if not read:
            raise DialectNormError(f"{source}: holds no readable transcript.")

    def _questions(
        self, transcript: Transcript, file: str, segment: Segment, result: Result, entries: Entries
    ) -> Iterator[Question]:
        text = " ".join(segment.dialect)
        self.words += sum(has_letters(token.dialect) for token in result.tokens)
        units = units_of(segment, text, result.tokens)
        if not self.differences and all(unit.confidence >= self.below for unit in units):
            return
        sentence = place_in_layer(segment, result, units, [entry.form for entry in entries.values()])
        human = transcript.human_forms(segment)
        for unit in units:
            question = self._question(segment, text, unit, file)
            if question is None:
                continue
            by_person = unit.is_edited or human[unit.offset if segment.by_word else 0] is not None
            entry = entries.get(key_of(question.place)) if segment.standard else None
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
                yield question

    def _question(self, segment: Segment, text: str, unit: Unit, file: str) -> Question | None:
        """None if the model is sure enough of the form that the unit has."""
        start, end = unit.span
        if (unit.confidence >= self.below and not self.differences) or not has_letters(text[start:end]):
            return None
        form, confidence = unit.readings[0].standard if unit.form is None else unit.form, unit.confidence
        if unit.differs:
            confidence = sum(share for other, share in unit.readings if plain(other) == plain(form))
        if confidence >= self.below:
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
