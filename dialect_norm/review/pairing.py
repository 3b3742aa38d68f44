"""Which words of a standard sentence belong to which dialect word, given the answers that were put into it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from rapidfuzz.distance import Levenshtein

from dialect_norm.alignment.words import align_words, join_forms
from dialect_norm.corpora.lines import word_spans, words_of
from dialect_norm.review.record import Entries, Entry
from dialect_norm.review.units import plain
from dialect_norm.text.markup import Markup

Span = tuple[int, int, str]
Answered = dict[int, tuple[int, Entry]]  # by its first word: where an answer's words end, and the answer
NEAR = 3  # words on each side that show whether a word was taken out


def answered_spans(spans: Sequence[Span], entries: Entries) -> Answered:
    """A model may part a text into words a little differently, so an answer is for the words that it touches."""
    starts, found = [start for start, _, _ in spans], Answered()
    # An answer that was given singly comes last, and so stands.
    for key, entry in sorted(entries.items(), key=lambda item: item[1].row is None):
        start = int(key.partition(" ")[0])
        first = bisect_left(starts, start + 1) - 1
        if first >= 0 and start < spans[first][1]:
            found[first] = max(first + 1, bisect_left(starts, start + entry.length)), entry
    return found


@dataclass
class SentencePair:
    standard: str
    spoken: list[Span]
    written: list[Span]
    answered: Answered
    forms: list[str] = field(default_factory=list)  # of the spoken words, once aligned

    @classmethod
    def of(cls, dialect: str, standard: str, markup: Markup, entries: Entries) -> "SentencePair":
        spoken = word_spans(dialect, markup)
        return cls(
            standard, spoken, word_spans(standard, markup) if spoken else [], answered_spans(spoken, entries)
        )

    def expected(self) -> list[Sequence[str]]:
        """What to look for of each spoken word: its answer's words, or else the word itself."""
        words: list[Sequence[str]] = [(word,) for _, _, word in self.spoken]
        for first, (last, entry) in sorted(self.answered.items(), reverse=True):
            words[first:last] = [words_of(entry.form), *[()] * (last - first - 1)]
        return words

    def has_answer(self, first: int, expected: Sequence[Sequence[str]]) -> bool:
        last, entry = self.answered[first]
        if words_of(entry.form):
            return plain(" ".join(self.forms[first:last])) == plain(" ".join(words_of(entry.form)))
        start, end = max(0, first - NEAR), last + NEAR
        before, after = (
            list(chain.from_iterable(expected[side])) for side in (slice(start, first), slice(last, end))
        )
        own, written = (
            [word for _, _, word in self.spoken[first:last]],
            plain(" ".join(self.forms[start:end])),
        )
        apart = [
            Levenshtein.distance(plain(" ".join([*before, *words, *after])), written) for words in ([], own)
        ]
        return apart[0] <= apart[1]


def align(pairs: Sequence[SentencePair]) -> None:
    """Give the pairs their forms. One that no longer has an answer is aligned anew, without it."""
    while pairs:
        for pair in pairs:
            if pair.written and not any(pair.expected()):
                pair.answered = {}
        expected = [pair.expected() for pair in pairs]
        aligned = align_words(
            [[word for words in own for word in words] for own in expected],
            [" ".join(word for _, _, word in pair.written) for pair in pairs],
        )
        again = []
        for pair, own, forms in zip(pairs, expected, map(iter, aligned), strict=True):
            pair.forms = [
                next(forms) if len(words) == 1 else join_forms(list(islice(forms, len(words))))
                for words in own
            ]
            kept = {first: answer for first, answer in pair.answered.items() if pair.has_answer(first, own)}
            if len(kept) < len(pair.answered):
                pair.answered = kept
                again.append(pair)
        pairs = again
