"""What a model makes of the form that each word has in a layer."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from math import prod

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.result import Alternative, Result
from dialect_norm.formats import Source
from dialect_norm.formats.names import model_label
from dialect_norm.formats.review_sheet.sheet import Question
from dialect_norm.formats.transcripts import Forms, Transcript
from dialect_norm.models.folder import BUNDLED, ModelInfo, bundled_path
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.review.occurrences import Occurrence, find_occurrences, transcripts_of
from dialect_norm.review.record import Record
from dialect_norm.review.units import Unit, plain
from dialect_norm.text.context import context


@dataclass(slots=True)
class Judged:
    """Without a model, a word has full confidence and no alternatives."""

    word: Occurrence
    file: str
    language: str | None
    confidence: float = 1.0  # in the layer's form
    alternatives: Sequence[Alternative] = ()
    differs: bool = False  # the model has another form
    is_edited: bool = False  # it differs, although this model may have written the layer
    depends: bool = False  # a person has marked the word as depending on context

    def question(self) -> Question:
        word = self.word
        left, right = context(word.text, word.start, word.end)
        others = list(dict.fromkeys(form for form, _ in self.alternatives))
        return Question(
            *(left, word.spoken, right, word.form, others, self.confidence, word.segment.speaker),
            *(word.segment.start, self.file, word.suggested_context, word.place, self.language),
        )


def judged_words(files: Source, engine: SegmentNormalizer | None) -> Iterator[Judged]:
    for transcript, name, record in transcripts_of(files):
        if not engine and not transcript.document.has_layer:
            raise DialectNormError(
                f"{transcript.document.path}: has no standard layer. Normalize it first, or pass `model=`."
            )
        yield from judge(transcript, name, record, engine)


def judge(
    transcript: Transcript, name: str, record: Record, engine: SegmentNormalizer | None
) -> Iterator[Judged]:
    """The words of one file. If it has no layer, they have the model's forms."""
    document = transcript.document
    results = list(engine.results(document)) if engine else []
    layers: list[Forms | None] | None = None
    if engine and not document.has_layer:
        layers = [segment.forms(result) for segment, result in zip(document.segments, results, strict=True)]
    language = engine.normalizer.info.language if engine else _language_of(document.model)
    is_author = bool(engine and document.model in (None, model_label(engine.normalizer.name)))
    found = find_occurrences(transcript, record.of_file(document.path.name), layers)
    for words, result in zip(found, results or repeat(None), strict=False):
        starts = [token.start for token in result.tokens] if result else []
        # A word that the aligner parts otherwise than the model is no edit.
        is_untouched = bool(
            result and words and words[0].segment.standard in (None, words[0].segment.forms(result))
        )
        for word in words:
            judged = Judged(word, name, language, depends=word.key in record.depends)
            if result:
                _compare(judged, result, starts)
            judged.differs = judged.differs and not is_untouched
            judged.is_edited = judged.differs and is_author
            yield judged


@cache
def _language_of(model: str | None) -> str | None:
    return ModelInfo.load(bundled_path(model)).language if model in BUNDLED else None


def _compare(judged: Judged, result: Result, starts: list[int]) -> None:
    word = judged.word
    tokens = result.tokens[bisect_left(starts, word.start) : bisect_left(starts, word.end)]
    if not tokens:
        return
    if len(tokens) == 1 and tokens[0].standard == word.form:
        judged.confidence, judged.alternatives = tokens[0].confidence, tokens[0].alternatives
        return
    readings = Unit(word.text, tokens, prod(token.confidence for token in tokens), 0).readings
    form = plain(word.form).rstrip("-")
    same = [plain(reading.standard).rstrip("-") == form for reading in readings]
    judged.confidence = sum(reading.confidence for reading, fits in zip(readings, same, strict=True) if fits)
    judged.alternatives = [reading for reading, fits in zip(readings, same, strict=True) if not fits]
    judged.differs = not same[0]
