"""Putting standard forms back into the text that their words came from."""

from collections.abc import Iterable, Sequence
from math import prod

from dialect_norm.core.result import Alternative, Token
from dialect_norm.text.words import APOSTROPHES


def replace_words(text: str, tokens: Iterable[Token], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with each token's standard form in its place, and everything else as it was."""
    parts: list[str] = []
    before = None
    for token in tokens:
        gap = text[start : token.start]
        if before and len(gap) == 1 and gap in APOSTROPHES and (_expanded(before) or _expanded(token)):
            gap = " "  # The apostrophe stood for letters that are now written out: d'Frau is die Frau.
        if not token.standard and (gap.endswith(" ") or gap in ("-", *APOSTROPHES)):
            gap = gap[:-1]  # A word that was merged into the one before it takes its space along.
        parts += (gap, token.standard)
        start, before = token.end, token
    parts.append(text[start:end])
    return "".join(parts)


def _expanded(token: Token) -> bool:
    """Whether this is a clitic of one letter that has become a word."""
    return len(token.dialect) == 1 < len(token.standard)


def regroup(given: Sequence[str], tokens: Sequence[Token]) -> list[Token]:
    """One token for each given one, from the tokens that were found in `" ".join(given)`."""
    text, grouped, start, first = " ".join(given), [], 0, 0
    for piece in given:
        end, last = start + len(piece), first
        while last < len(tokens) and tokens[last].end <= end:
            last += 1
        inside = tokens[first:last]
        if len(inside) == 1 and inside[0].dialect == piece:
            grouped.append(inside[0])
        else:
            grouped.append(_joined(text, inside, start, end))
        start, first = end + 1, last
    return grouped


def _joined(text: str, words: Sequence[Token], start: int, end: int) -> Token:
    """Several words as one token. Its alternatives are those of its least certain word."""
    confidence = prod(word.confidence for word in words)
    doubtful = min(words, key=lambda word: word.confidence, default=None)
    alternatives = []
    if doubtful:
        others = prod(word.confidence for word in words if word is not doubtful)
        for form, share in doubtful.alternatives:
            other = Token(doubtful.dialect, form, start=doubtful.start, end=doubtful.end)
            swapped = [other if word is doubtful else word for word in words]
            alternatives.append(Alternative(replace_words(text, swapped, start, end), share * others))
    return Token(
        text[start:end], replace_words(text, words, start, end), confidence, tuple(alternatives), start, end
    )
