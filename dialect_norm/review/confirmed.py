"""The part of a corpus that a person has confirmed, which is all that a model should learn from."""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice
from dialect_norm.formats import Document, ReadOptions, read_corpus
from dialect_norm.formats.names import model_label
from dialect_norm.formats.review_sheet.answers import segments_of
from dialect_norm.formats.review_sheet.position import Everywhere
from dialect_norm.formats.review_sheet.sheet import Answer
from dialect_norm.formats.speakers import Speakers
from dialect_norm.formats.transcripts import Transcript
from dialect_norm.models.folder import BUNDLED, INFO_FILE, ModelInfo, model_path
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.review.judging import Judged, judge
from dialect_norm.review.record import Record, WordKey

# A form that its model gives less probability was put there by a person. A label alone moves no form so far.
EDITED = 0.2
SAMPLED, FEWEST_WORDS = 200, 10  # utterances and words, to tell a model's layer from a person's
MOST_EDITED = 0.01


def read_confirmed(
    source: str | Path,
    options: ReadOptions | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
    base: str | None = None,
) -> Corpus:
    """As `read_corpus`, but of a model's layer only the words that were answered in a sheet or edited in the file.

    Edits show only against the model that wrote the layer, so that must be a bundled one or `base`.
    """
    return read_corpus(source, options, config=config, split=split, keep=_Sieve(str(source), base).confirmed)


@dataclass
class _Sieve:
    source: str
    base: str | None
    counts: Counter[str] = field(default_factory=Counter)

    def confirmed(self, documents: Iterable[Document]) -> Iterator[Document]:
        records, authors, any_kept = cache(Record), cache(self._author), False
        for document in documents:
            transcript, record = Transcript.of(document), records(document.path.parent)
            if not (document.model or document.keeps_source) and self.base:
                base = model_label(Path(self.base).name)
                document.model = base if _has_written(authors(base), document, record) else None
            model = transcript.document.model
            # Text and .norm files do not say who wrote their layer, but sheets are made of a model's.
            is_reviewed = not document.keeps_source and any(record.of_file(document.path.name).values())
            if not (document.model or is_reviewed):
                any_kept = True
                yield document
            if model or is_reviewed:
                answers = self._answers(judge(transcript, document.path.name, record, authors(model)))
                part = copy(transcript.document)
                part.segments, part.model, part.verbatim = segments_of(answers), None, False
                any_kept = any_kept or bool(answers)
                yield from [part] * bool(answers)
        if not self.counts:
            return
        way_out = "If a person has read the files through, pass `whole_layer=True`."
        if not any_kept:
            raise DialectNormError(
                f"{self.source}: its standard forms are a model's guesses, and no person has confirmed any. "
                f"Apply a review sheet first. {way_out}"
            )
        notice(
            f"Of the model's layer, only what a person confirmed is learned. Answered: {self.counts['answered']:,} "
            f"words. Edited: {self.counts['edited']:,}. Left out: {self.counts['guessed']:,}. {way_out}"
        )

    def _author(self, model: str | None) -> SegmentNormalizer | None:
        is_base = (
            self.base and Path(self.base, INFO_FILE).is_file() and model == model_label(Path(self.base).name)
        )
        name = self.base if is_base else model if model in BUNDLED else None
        info = ModelInfo.load(model_path(name)) if name else None
        # A model that has replaced its own base is no longer the one that wrote the layer.
        if not (name and info) or info.reverse or info.training.get("base") == Path(name).name:
            return None
        return SegmentNormalizer(Normalizer.from_pretrained(name), Speakers())

    def _answers(self, words: Iterable[Judged]) -> list[Answer]:
        singles: list[Answer] = []
        by_word: dict[WordKey, Answer] = {}
        for judged in words:
            word = judged.word
            if word.by_person:
                continue
            is_edited = judged.is_edited and judged.confidence < EDITED
            self.counts["answered" if word.is_answered else "edited" if is_edited else "guessed"] += 1
            if word.is_answered and not word.is_answered_singly and not judged.depends:
                if word.key in by_word:
                    by_word[word.key].count += 1
                else:
                    by_word[word.key] = replace(
                        _answer(judged), suggestion=word.key[1], place=None, scope=Everywhere()
                    )
            elif word.is_answered_singly or (is_edited and not word.is_answered):
                singles.append(_answer(judged))
        return [*singles, *by_word.values()]


def _has_written(engine: SegmentNormalizer | None, document: Document, record: Record) -> bool:
    """Whether a layer that names no author starts just as this model would write it."""
    start = copy(document)
    start.segments = document.segments[:SAMPLED]
    judged = judge(Transcript(start), "", record, engine) if engine else ()
    differing = [word.differs for word in judged if not word.word.is_answered]
    return len(differing) >= FEWEST_WORDS and sum(differing) <= MOST_EDITED * len(differing)


def _answer(judged: Judged) -> Answer:
    asked, word = judged.question(), judged.word
    return Answer(
        *(word.segment.address, asked.dialect, "", word.form, asked.speaker, asked.file, "", word.place),
        *(asked.left, asked.right),
    )
