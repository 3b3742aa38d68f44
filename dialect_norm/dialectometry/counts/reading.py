"""Transcripts as a corpus, with a model's forms where they have none of their own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

from dialect_norm.core.corpus import Corpus, Origin, Utterance
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice, progress
from dialect_norm.formats import Document, ReadOptions, Segment, open_documents, read_corpus
from dialect_norm.formats.dataset import ALL_SPLITS, is_dataset
from dialect_norm.formats.extensions import EXTENSIONS
from dialect_norm.formats.opening import check_choices, find_files, formats_of
from dialect_norm.formats.pairs import word_pairs
from dialect_norm.formats.reading import is_dataset_source
from dialect_norm.formats.speakers import Speakers
from dialect_norm.formats.tables.files import TABLES, read_table
from dialect_norm.formats.tables.sheet import cell_text
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.search.lines import Line
from dialect_norm.search.transcripts import Transcript, has_gap
from dialect_norm.text.words import split_words

MOST_NOTICES = 3  # on which tiers were read, since each file may have its own
REPORT_MARKER = "dialect_norm_report.json"
# Parts of the headers of the tables that these analyses and a search write.
_RESULTS = re.compile(
    "variant,(count|score),|,cluster,stability|cluster,feature,|,topic,topic_1|topic,rank,|method,items,"
    "|,(dimension|vector)_1,|fact,values,|,(without_label|without_nearest|atlas_variant),|,score,words"
    "|left,dialect,right,"
)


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
    path, options = Path(source), options or ReadOptions()
    if is_dataset_source(source) or (path.suffix == ".parquet" and is_dataset(path.resolve().parent.parent)):
        if options.tiers or options.column or options.standard:
            raise DialectNormError(f"{source}: is a dataset. Leave --tier, --column and --layer out.")
        corpus = read_corpus(source, config=config, split=split or ALL_SPLITS)
        return with_table(corpus, options) if options.speakers else corpus
    if config or split:
        raise DialectNormError(f"{source}: is not a dataset. Leave --config and --split out.")
    speakers = Speakers(options)
    engine = SegmentNormalizer(normalizer, Speakers(ReadOptions()), dialect) if normalizer else None
    bare: list[Utterance] = []
    documents = _documents(path, options)
    if raw:
        bare = [u for document in documents for s in document.segments for u in _bare(document, s, speakers)]
    layered = [] if raw else word_pairs(_layered(documents, engine, speakers, bare), speakers)
    speakers.report_unlisted()
    if engine:
        engine.report()
    if not (layered or bare):
        raise DialectNormError(f"{source}: holds no readable speech.")
    if layered and bare:
        notice(
            f"Utterances with no standard form: {len(bare):,}. The first is {bare[0].id}. "
            "They count as dialect words only, unless you pass --model."
        )
    return Corpus(layered + bare, Origin(path.resolve().name))


def read_words(path: Path, options: ReadOptions, speaker: str | None = None) -> list[str]:
    """The dialect words of a transcript, or of one speaker in it."""
    corpus = read_speech(path, options)
    speakers = list(dict.fromkeys(filter(None, (utterance.speaker for utterance in corpus))))
    if speaker and fold(speaker) not in map(fold, speakers):
        raise DialectNormError(
            f'{path}: no speaker "{speaker}". Its speakers are: {listing(speakers) or "none"}.'
        )
    if not speaker and len(speakers) > 1:
        notice(f"{path}: the speakers {listing(speakers)} count as one. --speaker picks one of them.")
    return [
        word for u in corpus if not speaker or fold(u.speaker or "") == fold(speaker) for word in u.dialect
    ]


def with_table(corpus: Corpus, options: ReadOptions) -> Corpus:
    """The corpus with the facts of the speakers' table laid over its own."""
    speakers, described = Speakers(options), []
    for utterance in corpus:
        own = {
            name: getattr(utterance, name) for name in ("location", "dialect_area", "latitude", "longitude")
        }
        segment = Segment("", [], True, (), speaker=utterance.speaker, facts=(utterance.facts or {}) | own)
        told = speakers.describe(Path(corpus.origin.name), segment) if utterance.speaker else utterance
        described.append(replace(utterance, facts=told.facts, **{name: getattr(told, name) for name in own}))
    speakers.report_unlisted()
    return Corpus(described, corpus.origin)


def _documents(path: Path, options: ReadOptions) -> Iterator[Document]:
    files = [path]
    if path.is_dir():
        reports = [marker.parent for marker in path.rglob(REPORT_MARKER)]
        found = find_files(path, options, skip=reports)
        files = [file for file in found if not _is_result(file)]
        if len(files) < len(found):
            notice(
                f"{path}: tables that are the results of an analysis were left out: {len(found) - len(files)}."
            )
    check_choices(path, formats_of(files, options), options)
    told: dict[str, None] = {}
    for document in open_documents(path, options, files=files) if files else ():
        if document.taken and document.taken not in told:
            told[document.taken] = None
            if len(told) <= MOST_NOTICES:
                notice(f"{document.path}: {document.taken}.")
        yield document
    if len(told) > MOST_NOTICES:
        notice(f"{path}: other files have other tiers or columns. Run one file alone to see what is taken.")


def _is_result(path: Path) -> bool:
    """Whether this is a table that an earlier run left in the corpus's folder."""
    format, lines = EXTENSIONS.get(path.suffix.lower()), []
    with suppress(DialectNormError, OSError):  # A bad file is named when it is opened.
        if format in ("csv", "tsv"):
            with path.open("rb") as file:
                lines = [
                    file.readline(1 << 20).decode("utf-8-sig", "replace").replace("\t", ",") for _ in range(2)
                ]
        elif format in TABLES:
            lines = [
                ",".join(cell_text(row, n) for n in range(len(row))) for row in read_table(path).rows[:2]
            ]
    header, first = [*lines, "", ""][:2]
    is_distances = header.startswith(",") and first.split(",")[:2] == [header.split(",")[1], "0"]
    return is_distances or bool(_RESULTS.search(header))


def _layered(
    documents: Iterator[Document], engine: SegmentNormalizer | None, speakers: Speakers, bare: list[Utterance]
) -> Iterator[Document]:
    """Each document with only the segments that have forms. The others go to `bare`."""
    for opened in documents:
        transcript = Transcript.of(opened)
        document = copy(transcript.document)
        segments = [replace(s, standard=list(transcript.forms(s))) for s in document.segments]
        if engine:
            document.segments = [s for s in segments if has_gap(s, s.standard or ())]
            _fill(document, engine)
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
        words = [word for text in words for word in split_words(text, speaker=not segment.by_word)]
    if words:
        yield replace(speakers.describe(document.path, segment), dialect=words, verbatim=document.verbatim)


def _fill(document: Document, engine: SegmentNormalizer) -> None:
    """Running text becomes the model's own tokens, so that it need not be aligned again."""
    segments = document.segments
    results = list(progress(engine.results(document), document.path.name, "utterances", len(segments)))
    for segment, result in zip(segments, results, strict=True):
        if segment.by_word:
            forms = zip(segment.standard or (), segment.forms(result), strict=True)
            segment.standard = [new if old is None else old for old, new in forms]
        else:
            line = Line.of_result(Utterance([]), segment.dialect[0], result.tokens)
            segment.dialect, segment.standard, segment.by_word = list(line.tokens), list(line.forms), True
