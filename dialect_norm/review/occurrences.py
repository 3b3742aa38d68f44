"""The words of a file with the forms that its layer has for them, and with what a person has said of each.

No model is needed, so a sheet by word is applied to just the words that it counted.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate

from dialect_norm.alignment.words import split_pieces
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.result import Token
from dialect_norm.corpora.lines import word_spans
from dialect_norm.formats import Document, Segment, Source
from dialect_norm.formats.document import has_letters
from dialect_norm.formats.documents.table import TableDocument
from dialect_norm.formats.review_sheet.passage import REACH
from dialect_norm.formats.review_sheet.position import WordPosition, address_of, setting_of
from dialect_norm.formats.review_sheet.running_text import Sentence
from dialect_norm.formats.review_sheet.sheet import is_review_sheet
from dialect_norm.formats.transcripts import Forms, Transcript
from dialect_norm.review.pairing import Answered, SentencePair, Span, align, answered_spans
from dialect_norm.review.record import Entries, Entry, Record, WordKey
from dialect_norm.review.units import is_merged, plain
from dialect_norm.text.casing import capitalize
from dialect_norm.text.markup import Markup


@dataclass(slots=True)
class Occurrence:
    """A word of `text`, with those that are merged into it."""

    segment: Segment
    text: str
    start: int
    end: int
    offset: int  # as in `WordPosition`
    size: int
    form: str
    sentence: Sentence | None
    by_person: bool = False  # a person's own layer has a form for it
    entry: Entry | None = None  # the answer that a sheet has given it

    @property
    def spoken(self) -> str:
        return " ".join(self.text[self.start : self.end].split())

    @property
    def key(self) -> WordKey:
        """Of its row by word, which is still the same after that row's answer has been applied."""
        word, form = word_key(self.spoken, self.form)
        return (
            word,
            self.entry.row if self.entry and self.entry.row is not None and self.is_answered else form,
        )

    @property
    def is_answered(self) -> bool:
        """Whether it has its recorded answer. An entry outlives its layer if the file is normalized anew."""
        return self.entry is not None and plain(self.entry.form) == plain(self.form)

    @property
    def is_answered_singly(self) -> bool:
        return self.entry is not None and self.entry.row is None and self.is_answered

    @property
    def place(self) -> WordPosition:
        setting = setting_of(self.segment, self.text, self.start, self.end)
        return WordPosition(self.start, self.end, self.offset, self.size, setting, address_of(self.segment))

    @property
    def suggested_context(self) -> str:
        around = self.offset - REACH, self.offset + self.size + REACH
        return self.sentence.between(*around) if self.sentence else ""


@lru_cache(maxsize=1 << 16)
def word_key(spoken: str, form: str) -> WordKey:
    """Only a capital that the dialect word lacks tells two suggestions apart, as in German essen and Essen."""
    is_raised = form.lower() != form and spoken.lower() == spoken
    return plain(spoken), capitalize(plain(form)) if is_raised else plain(form)


def transcripts_of(files: Source) -> Iterator[tuple[Transcript, str, Record]]:
    """Each file to review, with its name in a sheet and its folder's record."""
    source, records, read = files.path, cache(Record), False
    if files.dataset is not None:
        raise DialectNormError(f"{source}: is a dataset, whose forms cannot be corrected. Name transcripts.")
    for transcript in map(Transcript.of, files.documents()):
        document, read = transcript.document, True
        if is_sheet(document):
            raise DialectNormError(
                f"{source}: is a review sheet. Run: dialect-norm review FILES --apply {source}"
            )
        name = document.path.relative_to(source).as_posix() if source.is_dir() else document.path.name
        yield transcript, name, records(document.path.parent)
    if not read:
        raise DialectNormError(f"{source}: holds no readable transcript.")


def is_sheet(document: Document) -> bool:
    return isinstance(document, TableDocument) and any(map(is_review_sheet, document.columns))


def find_occurrences(
    transcript: Transcript, answers: Mapping[str, Entries], layers: Sequence[Forms | None] | None = None
) -> list[list[Occurrence]]:
    """For each segment, its words that have a form. `layers` take the place of the segments' own."""
    segments, markup = transcript.document.segments, transcript.document.markup
    layers = [segment.standard for segment in segments] if layers is None else layers
    entries = [answers.get(address_of(segment), {}) for segment in segments]
    sentences = {
        number: SentencePair.of(segment.dialect[0], layer[0], markup, entries[number])
        for number, (segment, layer) in enumerate(zip(segments, layers, strict=True))
        if not segment.by_word and layer and layer[0] is not None
    }
    align(list(sentences.values()))
    found = []
    for number, (segment, layer) in enumerate(zip(segments, layers, strict=True)):
        if number in sentences:
            words = _in_sentence(segment, sentences[number])
        elif layer and segment.by_word:
            words = _in_words(segment, layer, Markup(markup.keep, turns=False), entries[number])
        else:
            words = []
        human = transcript.human_forms(segment)
        for word in words:
            word.by_person = human[word.offset if segment.by_word else 0] is not None
        spans = [(word.start, word.end, "") for word in words]
        for first, (_, entry) in answered_spans(spans, entries[number]).items():
            words[first].entry = entry
        found.append([word for word in words if _is_word(word.spoken, word.form)])
    return found


def _is_word(spoken: str, form: str) -> bool:
    """No number or code, unless the corpus spells with digits."""
    return spoken.isalpha() or (has_letters(spoken) and (spoken != form or not any(map(str.isdigit, spoken))))


def _in_words(segment: Segment, layer: Forms, markup: Markup, entries: Entries) -> list[Occurrence]:
    text = " ".join(segment.dialect)
    starts = accumulate((len(word) + 1 for word in segment.dialect), initial=0)
    spans = [(start, start + len(word), word) for word, start in zip(segment.dialect, starts, strict=False)]
    forms = [word if form is None else form for word, form in zip(segment.dialect, layer, strict=True)]
    answered = {
        first: (last, entry)
        for first, (last, entry) in answered_spans(spans, entries).items()
        if plain(" ".join(forms[first:last])) == plain(entry.form)
    }
    # A comment may run over several tokens.
    speech = [start for start, _, _ in word_spans(text, markup)]
    found = []
    for first, last in _groups(text, spans, forms, answered):
        start, end, form = spans[first][0], spans[last - 1][1], " ".join(" ".join(forms[first:last]).split())
        if layer[first] is not None and bisect_left(speech, start) < bisect_left(speech, end):
            found.append(Occurrence(segment, text, start, end, first, last - first, form, None))
    return found


def _in_sentence(segment: Segment, pair: SentencePair) -> list[Occurrence]:
    text, sentence = segment.dialect[0], Sentence(pair.standard)
    cuts = list(accumulate((len(split_pieces(form)) for form in pair.forms), initial=0))
    found, end = [], 0
    for first, last in _groups(text, pair.spoken, pair.forms, pair.answered):
        own, start = pair.written[cuts[first] : cuts[last]], end
        if own:
            start, end = (bisect_left(sentence.spans, (place,)) for place in (own[0][0], own[-1][1]))
        span = pair.spoken[first][0], pair.spoken[last - 1][1]
        found.append(
            Occurrence(segment, text, *span, start, end - start, sentence.between(start, end), sentence)
        )
    return found


def _groups(
    text: str, spans: Sequence[Span], forms: Sequence[str], answered: Answered
) -> Iterator[tuple[int, int]]:
    """The first and last word of each occurrence. One that was answered keeps the words that it had then."""

    def token(number: int) -> Token:
        start, end, _ = spans[number]
        return Token(text[start:end], forms[number], start=start, end=end)

    first = 0
    while first < len(spans):
        last = answered[first][0] if first in answered else first + 1
        while (
            last < len(spans)
            and not forms[last].isalpha()
            and answered.keys().isdisjoint((first, last))
            and is_merged(text, token(last - 1), token(last))
        ):
            last += 1
        yield first, last
        first = last
