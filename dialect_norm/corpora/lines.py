"""An utterance as it was written, with the standard form of each of its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from operator import add

import regex

from dialect_norm.alignment.words import align_words
from dialect_norm.core.corpus import Utterance
from dialect_norm.core.result import Token
from dialect_norm.text.markup import NO_SPEAKERS, USUAL, Markup
from dialect_norm.text.words import locate_words

# Models pass over numbers and codes such as `F1`, but people search for them. A timed pause has brackets.
_NUMBER = regex.compile(r"(?<!\S)(?=\p{L}*+\p{N})[\p{L}\p{N}]++(?=[.,;!?]*+(?!\S))")
_CUT_OFF = regex.compile(r"[-/~](?!\w)")


@dataclass(slots=True)
class Line:
    utterance: Utterance  # for its speaker, place and time
    text: str
    tokens: Sequence[str]
    starts: Sequence[int]  # of the tokens in the text
    forms: Sequence[str | None]  # None where the layer has a gap
    verbatim: bool = False  # a token's odd signs belong to its spelling, and are no marks
    lemmas: Sequence[str] = ()  # of the tokens, where the file has them
    pos: Sequence[str] = ()

    @classmethod
    def of_tokens(
        cls, utterance: Utterance, tokens: Sequence[str], forms: Sequence[str | None], verbatim: bool
    ) -> "Line":
        starts = list(map(add, accumulate(map(len, tokens), initial=0), range(len(tokens))))
        return cls(utterance, " ".join(tokens), tokens, starts, forms, verbatim)

    @classmethod
    def of_result(
        cls, utterance: Utterance, text: str, tokens: Sequence[Token], markup: Markup = USUAL
    ) -> "Line":
        """Running text, as a model has normalized it."""
        # A model may join what a plain reading keeps apart, or the other way round.
        spoken = {place for start, end, _ in word_spans(text, markup) for place in range(start, end)}
        kept = [
            with_cut_off(text, token) for token in tokens if token.start in spoken or token.confidence < 1
        ]
        words, forms = [token.dialect for token in kept], [token.standard for token in kept]
        return cls(utterance, text, words, [token.start for token in kept], forms)


def aligned_lines(sentences: Sequence[tuple[Utterance, str, str]], markup: Markup = USUAL) -> list[Line]:
    """Lines for pairs of dialect and standard text. No pair has an effect on how another is aligned."""
    located = [word_spans(text, markup) for _, text, _ in sentences]
    targets = [
        " ".join(word for _, _, word in word_spans(standard, markup)) if words else ""
        for words, (_, _, standard) in zip(located, sentences, strict=True)
    ]
    aligned = align_words([[word for _, _, word in words] for words in located], targets)
    return [
        Line(
            utterance, text, [text[start:end] for start, end, _ in words], [word[0] for word in words], forms
        )
        for (utterance, text, _), words, forms in zip(sentences, located, aligned, strict=True)
    ]


def with_cut_off(text: str, token: Token) -> Token:
    """The token with the sign that marks it as cut off, if one follows it in the text."""
    sign = _CUT_OFF.match(text, token.end)
    if sign is None:
        return token
    return Token(
        token.dialect + sign[0], token.standard + sign[0], token.confidence, (), token.start, sign.end()
    )


@lru_cache(maxsize=1 << 18)
def words_of(token: str) -> tuple[str, ...]:
    """A token's words, without punctuation and transcription marks."""
    return tuple(word for _, _, word in word_spans(token, NO_SPEAKERS))


def word_spans(text: str, markup: Markup) -> list[tuple[int, int, str]]:
    """As `locate_words`, with numbers too, and with the sign of a cut-off inside its word's span."""
    words = [
        (start, end + bool(_CUT_OFF.match(text, end)), word)
        for start, end, word in locate_words(text, markup=markup)
    ]
    starts = {start for start, _, _ in words}
    numbers = [(*found.span(), found[0]) for found in _NUMBER.finditer(text) if found.start() not in starts]
    if not numbers:
        return words
    spoken = {start for start, _, speech in markup.chunks(text) if speech}
    return sorted(words + [number for number in numbers if number[0] in spoken])
