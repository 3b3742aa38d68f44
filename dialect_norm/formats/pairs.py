"""From documents to word-aligned utterances, as training and scoring need them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import cast

from dialect_norm.alignment.words import align_words, join_forms
from dialect_norm.core.corpus import Utterance
from dialect_norm.core.progress import notice
from dialect_norm.formats.document import Document, Segment
from dialect_norm.formats.speakers import Speakers
from dialect_norm.text.markup import Markup
from dialect_norm.text.words import split_words


@dataclass
class _Tally:
    """Something that the user should hear of, with its first place."""

    message: str
    count: int = 0
    first: str = ""

    def add(self, count: int, document: Document, segment: Segment) -> None:
        if count:
            self.count += count
            self.first = self.first or f"{document.path}, {segment.address}"

    def report(self) -> None:
        if self.count:
            notice(f"{self.message}: {self.count:,}. The first is in {self.first}.")


@dataclass
class _Unaligned:
    """Stretches of several words, each with the place that its forms go to."""

    places: list[tuple[list[str], int]] = field(default_factory=list)
    sources: list[Sequence[str]] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)


def word_pairs(documents: Iterable[Document], speakers: Speakers) -> list[Utterance]:
    """The words that have standard forms, without punctuation and marks. What is left out is reported."""
    no_sentence = _Tally("Utterances with no standard form were left out")
    no_word = _Tally("Words with no standard form were left out")
    emptied = _Tally("Tokens with an empty standard form count as merged into the token before")
    utterances, unaligned = [], _Unaligned()
    for document in documents:
        for segment in document.segments:
            utterance = speakers.describe(document.path, segment)
            if document.verbatim and segment.standard is not None:
                utterance.dialect, utterance.standard = segment.dialect, cast(list[str], segment.standard)
                emptied.add(segment.standard.count(""), document, segment)
            else:
                utterance.verbatim = False
                missing = _fill(utterance, segment, unaligned, document.markup)
                (no_word if segment.by_word else no_sentence).add(missing, document, segment)
            if utterance.dialect:
                utterances.append(utterance)
    if unaligned.places:
        aligned = align_words(unaligned.sources, unaligned.targets, learn=True)
        for (standard, start), forms in zip(unaligned.places, aligned, strict=True):
            standard[start : start + len(forms)] = forms
    for tally in (no_sentence, no_word, emptied):
        tally.report()
    return utterances


def _fill(utterance: Utterance, segment: Segment, unaligned: _Unaligned, markup: Markup) -> int:
    """Give the utterance the segment's words, and count the entries that have words but no standard form."""
    dialect = utterance.dialect
    standard = utterance.standard = []
    split = (
        partial(_token_words, keep=markup.keep) if segment.by_word else partial(split_words, markup=markup)
    )
    missing = 0
    for source, target in zip(
        segment.dialect, segment.standard or [None] * len(segment.dialect), strict=True
    ):
        words, forms = split(source), split(target or "")
        if not words:
            continue
        if not forms and not (segment.by_word and target == ""):
            missing += 1
        elif len(words) == 1:
            dialect.append(words[0])
            standard.append(forms[0] if len(forms) == 1 else join_forms(forms))
        else:
            unaligned.places.append((standard, len(standard)))
            unaligned.sources.append(words)
            unaligned.targets.append(" ".join(forms))
            dialect += words
            standard += [""] * len(words)
    return missing


@lru_cache(maxsize=1 << 17)
def _token_words(token: str, keep: Sequence[str]) -> Sequence[str]:
    return tuple(split_words(token, markup=Markup(keep, turns=False)))
