"""Transcripts as a corpus, with a model's forms where they have none of their own."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path

from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.core.result import Result
from dialect_norm.corpora.informants import informants
from dialect_norm.corpora.lines import Line
from dialect_norm.formats import Document, ReadOptions, Segment, Source
from dialect_norm.formats.pairs import word_pairs
from dialect_norm.formats.speakers import Speakers
from dialect_norm.formats.transcripts import Transcript, has_gap
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.text.markup import Markup
from dialect_norm.text.words import split_words


def read_speech(
    source: str | Path,
    options: ReadOptions | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
    normalizer: Normalizer | None = None,
    dialect: str | None = None,
    raw: bool = False,
) -> Corpus:
    """All the speech of a file, a folder or a dataset, whether it has a standard layer or not.

    `normalizer` gives forms to the words that have none. It is told no speaker's place or area, which would
    then show in the results; `dialect` is one label for everyone.
    With `raw`, the files' standard layers are passed over, which saves aligning them.
    """
    found = Source.whole(source, options, config, split)
    if found.dataset is not None:
        return found.dataset
    speakers, documents, models = found.speakers, found.documents(), set[str]()
    engine = SegmentNormalizer(normalizer, Speakers(), dialect) if normalizer else None
    bare: list[Utterance] = []
    if raw:
        bare = [u for document in documents for s in document.segments for u in _bare(document, s, speakers)]
    layered = [] if raw else word_pairs(_layered(documents, engine, speakers, bare, models), speakers)
    speakers.report_unlisted()
    if engine:
        engine.report()
    if not (layered or bare):
        raise DialectNormError(f"{source}: holds no readable speech.")
    if layered and bare:
        notice(
            f"Utterances with no standard form: {len(bare):,}. The first is {bare[0].id}. "
            "They count as dialect words only, unless you pass `normalizer=`."
        )
    return Corpus(layered + bare, found.origin, tuple(sorted(models)))


def read_words(
    path: Path, options: ReadOptions, speaker: str | None = None, everyone: bool = False
) -> list[str]:
    """The dialect words of a transcript's informants, of `everyone` in it, or of one speaker."""
    corpus = read_speech(path, options).utterances
    if not (speaker or everyone):
        corpus = informants(corpus)[0]
    speakers = list(dict.fromkeys(filter(None, (utterance.speaker for utterance in corpus))))
    if speaker and fold(speaker) not in map(fold, speakers):
        raise DialectNormError(
            f'{path}: no speaker "{speaker}". Its speakers are: {listing(speakers) or "none"}.'
        )
    if not speaker and len(speakers) > 1:
        notice(f"{path}: the speakers {listing(speakers)} count as one. `speaker=` picks one of them.")
    return [
        word for u in corpus if not speaker or fold(u.speaker or "") == fold(speaker) for word in u.dialect
    ]


def _layered(
    documents: Iterator[Document],
    engine: SegmentNormalizer | None,
    speakers: Speakers,
    bare: list[Utterance],
    models: set[str],
) -> Iterator[Document]:
    """Each document with only the segments that have forms. The rest go to `bare`, and model names to `models`."""
    for opened in documents:
        transcript = Transcript.of(opened)
        document = copy(transcript.document)
        segments = [replace(s, standard=list(transcript.forms(s))) for s in document.segments]
        if engine and (gaps := [s for s in segments if has_gap(s, s.standard or ())]):
            _fill(gaps, list(engine.results(document, gaps)), document.markup)
            models.add(engine.normalizer.name)
        models.update(filter(None, [document.model]))
        document.segments = []
        for segment in segments:
            if any(segment.standard or ()) and not (document.verbatim and None in (segment.standard or ())):
                document.segments.append(segment)
            else:
                bare += _bare(document, segment, speakers)
        yield document


def _bare(document: Document, segment: Segment, speakers: Speakers) -> Iterator[Utterance]:
    """The segment without a standard layer, if it has words."""
    words = segment.dialect
    if not document.verbatim:
        words = [word for text in words for word in split_words(text, not segment.by_word, document.markup)]
    if words:
        yield replace(speakers.describe(document.path, segment), dialect=words, verbatim=document.verbatim)


def _fill(segments: list[Segment], results: list[Result], markup: Markup) -> None:
    """Running text becomes the model's own tokens, so that it need not be aligned again."""
    for segment, result in zip(segments, results, strict=True):
        if segment.by_word:
            forms = zip(segment.standard or (), segment.forms(result), strict=True)
            segment.standard = [new if old is None else old for old, new in forms]
        else:
            line = Line.of_result(Utterance([]), segment.dialect[0], result.tokens, markup)
            segment.dialect, segment.standard, segment.by_word = list(line.tokens), list(line.forms), True
