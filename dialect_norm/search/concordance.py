"""Searching a file, a folder or a dataset."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path

from dialect_norm.alignment.words import join_forms
from dialect_norm.core.bad_files import leave_out_file
from dialect_norm.core.corpus import Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice
from dialect_norm.core.result import Result
from dialect_norm.corpora.lines import Line, aligned_lines, words_of
from dialect_norm.formats import Document, ReadOptions, Segment, Source
from dialect_norm.formats.document import has_letters
from dialect_norm.formats.transcripts import Transcript, has_gap
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.search.pattern import Pattern
from dialect_norm.search.tags import TagFilter, has_tags
from dialect_norm.text.context import context
from dialect_norm.text.variants import variant_spelling


@dataclass(slots=True)
class Hit:
    """`left`, `dialect` and `right` are as the transcript has them. `variant` is the form that is counted."""

    left: str
    dialect: str
    right: str
    standard: str
    variant: str
    utterance: Utterance  # for the speaker, place, time and file


def search(
    pattern: str | Pattern,
    source: str | Path,
    options: ReadOptions | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
    in_dialect: bool = False,
    normalizer: Normalizer | None = None,
    dialect: str | None = None,
    lemma: bool = False,
    pos: str | None = None,
) -> list[Hit]:
    """The places where the standard layer, or with `in_dialect` the transcript, matches, in the files' order.

    `normalizer` gives forms to the speech that has none. A dataset is searched whole, unless `split` is given.
    With `lemma`, or where no standard form matches, the files' lemmas are searched. `pos` keeps the hits that
    have that part of speech.
    """
    pattern = Pattern(pattern) if isinstance(pattern, str) else pattern
    if lemma and in_dialect:
        raise DialectNormError(
            "`lemma=True` and `in_dialect=True` search different layers. Pass one of them."
        )
    tags = TagFilter(pattern, lemma, pos)
    found = Source.whole(source, options, config, split)
    if found.dataset is not None and tags.needed:
        raise DialectNormError(f"{source}: is a dataset, which has no lemmas or parts of speech.")
    if found.dataset is not None:
        lines: Iterator[Line] = (
            Line.of_tokens(utterance, utterance.dialect, utterance.standard, True)
            for utterance in found.dataset
            if utterance.standard
            and pattern.may_match(utterance.dialect if in_dialect else utterance.standard)
        )
    else:
        lines = _Files(pattern, in_dialect, found, normalizer, dialect, tags).lines()
    hits: list[Hit] = []
    by_lemma: list[Hit] = []
    for line in lines:
        hits += () if lemma else _hits(pattern, line, line.tokens if in_dialect else line.forms, tags)
        by_lemma += _hits(pattern, line, line.lemmas, tags) if line.lemmas else ()
    if len(by_lemma) > len(hits) and not lemma:
        found_more = f"`lemma=True` finds all forms of this lemma: {len(by_lemma):,}."
        notice(found_more if hits else "No standard form matches, so the lemmas were searched.")
    return hits or by_lemma


class _Files:
    """Gives the lines that may hold a match. Only those are aligned word by word."""

    def __init__(
        self,
        pattern: Pattern,
        in_dialect: bool,
        source: Source,
        normalizer: Normalizer | None,
        dialect: str | None,
        tags: TagFilter,
    ) -> None:
        self._tags = tags
        self._pattern, self._in_dialect, self._source, self._speakers = (
            pattern,
            in_dialect,
            source,
            source.speakers,
        )
        self._engine = SegmentNormalizer(normalizer, self._speakers, dialect) if normalizer else None

    def lines(self) -> Iterator[Line]:
        source, searched = self._source.path, False
        for transcript in map(Transcript.of, self._source.documents()):
            document = transcript.document
            missing = self._tags.missing(document)
            has_words = document.has_layer or self._engine or (self._in_dialect and self._tags.needed)
            if not missing and (has_words or (not self._in_dialect and has_tags(document, "lemma"))):
                searched = True
                yield from self._lines(transcript)
                continue
            fault = f"{document.path}: has no standard layer. Pass `normalizer=`, or normalize it first."
            fault = f"{document.path}: has no {missing}." if missing else fault
            if not source.is_dir():
                raise DialectNormError(fault if missing else f"{fault} If it has one: {document.advice}")
            leave_out_file(document.path, fault)
        if not searched:
            raise DialectNormError(
                f"{source}: holds no readable file with {self._tags.needed or 'a standard layer'}."
            )
        (self._engine.report if self._engine else self._speakers.report_unlisted)()

    def _lines(self, transcript: Transcript) -> Iterator[Line]:
        document = transcript.document
        layer = [(segment, transcript.forms(segment)) for segment in document.segments]
        gaps = [segment for segment, forms in layer if has_gap(segment, forms)]
        guesses = self._guesses(document, gaps) if self._engine or not self._tags.lemma else {}
        with_lemmas = not self._in_dialect and has_tags(document, "lemma")
        lines: list[Line | None] = []  # None for each of the sentences
        sentences = []
        for segment, forms in layer:
            guess = guesses.get(segment.address)
            if guess:
                forms = [
                    new if old is None else old for old, new in zip(forms, segment.forms(guess), strict=True)
                ]
            tokens = [text or "" for text in (segment.dialect if self._in_dialect else forms)]
            lemmas = document.tags(segment, "lemma") if with_lemmas and segment.by_word else []
            if not self._pattern.may_match([*(tokens if segment.by_word else tokens[0].split()), *lemmas]):
                continue
            utterance = self._speakers.describe(document.path, segment)
            if segment.by_word:
                line = Line.of_tokens(utterance, segment.dialect, forms, document.verbatim)
                line.lemmas, line.pos = lemmas, document.tags(segment, "pos") if self._tags.pos else ()
                lines.append(line)
            elif guess:
                lines.append(Line.of_result(utterance, segment.dialect[0], guess.tokens, document.markup))
            elif forms[0] is not None:
                lines.append(None)
                sentences.append((utterance, segment.dialect[0], forms[0]))
        aligned = iter(aligned_lines(sentences, document.markup))
        return (line or next(aligned) for line in lines)

    def _guesses(self, document: Document, gaps: list[Segment]) -> dict[str, Result]:
        if not gaps:
            return {}
        if self._engine is None:
            notice(
                f"{document.path}: utterances with words that have no standard form: {len(gaps):,}. "
                f"The first is {gaps[0].address}. Pass `normalizer=` to search those words too."
            )
            return {}
        results = self._engine.results(document, gaps)
        return {segment.address: result for segment, result in zip(gaps, results, strict=True)}


def _hits(pattern: Pattern, line: Line, layer: Sequence[str | None], tags: TagFilter) -> Iterator[Hit]:
    """`layer` is the line's tokens, forms or lemmas."""
    tokens, forms = line.tokens, line.forms
    if layer is line.lemmas:  # A lemma stands in for a missing standard form.
        forms = [lemma if form is None else form for form, lemma in zip(forms, layer, strict=True)]
    # A word with no standard form ends a phrase. Punctuation, pauses and merged words do not.
    own = [
        ("",) * has_letters(token)
        if searched is None or (form is None and not tags.pos)
        else words_of(searched)
        for token, form, searched in zip(tokens, forms, layer, strict=True)
    ]
    words, ends = list(chain.from_iterable(own)), list(accumulate(map(len, own)))
    spell: Callable[[str], Sequence[str]] = str.split if line.verbatim else words_of

    def has_pos(start: int) -> bool:
        return tags.fits(line.pos, [bisect_right(ends, start + n) for n in range(len(pattern))])

    end = 0
    for start in pattern.find(words, has_pos if tags.pos else None):
        first, last = bisect_right(ends, start), bisect_right(ends, start + len(pattern) - 1) + 1
        if last <= end:  # Two words of one token's form.
            continue
        while layer is not tokens and last < len(tokens) and layer[last] == "" and words_of(tokens[last]):
            last += 1  # It was merged into the word before it.
        end, span = last, (line.starts[first], line.starts[last - 1] + len(tokens[last - 1]))
        left, right = context(line.text, *span)
        standard = _joined(tuple(word for form in forms[first:last] for word in words_of(form or "")))
        variant = _variant(tuple(word for token in tokens[first:last] for word in spell(token)))
        yield Hit(left, " ".join(line.text[slice(*span)].split()), right, standard, variant, line.utterance)


@lru_cache(maxsize=1 << 16)
def _joined(words: tuple[str, ...]) -> str:
    return join_forms(words)


@lru_cache(maxsize=1 << 16)
def _variant(words: tuple[str, ...]) -> str:
    return variant_spelling(join_forms(words))
