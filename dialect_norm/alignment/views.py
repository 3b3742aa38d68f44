"""Links as text: in the Pharaoh format, and laid out for reading."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from dialect_norm.alignment.corpus_links import CorpusLinks
from dialect_norm.core.tables import width_of

WIDTH = 100  # of a line of the view
# `_` is the boundary, as in the field's scripts. The other characters have a meaning to Moses or in phrases.
_SYMBOLS = {" ": "_", **{character: f"&#{ord(character)};" for character in "_|[]<>&^$"}}


def symbols(text: str) -> str:
    """The characters with spaces between them, as word aligners and Moses read them."""
    return " ".join(map(_symbol, text))


@cache
def _symbol(character: str) -> str:
    return _SYMBOLS.get(character) or (f"&#{ord(character)};" if character.isspace() else character)


def pharaoh_lines(aligned: CorpusLinks) -> Iterator[str]:
    """A line for each utterance, such as `0-0 1-1 2-3`: dialect and standard positions, from 0."""
    for links in aligned.utterance_links():
        distinct, which = np.unique(links.source << 32 | links.target, return_inverse=True)
        names = np.array([f"{code >> 32}-{code & 0xFFFFFFFF}" for code in distinct.tolist()], object)
        written = names[which].tolist()
        yield from (" ".join(written[start:end]) for start, end in pairwise(links.ends.tolist()))


def correspondences(dialect: str, standard: str, links: Sequence[tuple[int, int]]) -> list[tuple[str, str]]:
    """Both strings cut into the smallest pieces that no link leaves. An unlinked character answers to ""."""
    blocks: list[tuple[int, int, int, int]] = []  # the dialect start and end, then the standard's
    for i, j in sorted(links):
        start, first, last = i, j, j + 1
        while blocks and (blocks[-1][1] > start or blocks[-1][3] > first):
            start, _, low, high = blocks.pop()
            first, last = min(first, low), max(last, high)
        blocks.append((start, i + 1, first, last))
    pieces, i, j = [], 0, 0
    for start, end, first, last in [*blocks, (len(dialect), 0, len(standard), 0)]:
        pieces += [(character, "") for character in dialect[i:start]]
        pieces += [("", character) for character in standard[j:first]]
        pieces.append((dialect[start:end], standard[first:last]))
        i, j = end, last
    return pieces[:-1]


def view_lines(aligned: CorpusLinks) -> Iterator[str]:
    """Each utterance as a heading and rows of dialect over standard, with what corresponds in one column."""

    @cache
    def columns(pair: int) -> list[tuple[str, str, int]]:
        cells = [_column(*piece) for piece in correspondences(*aligned.pairs[pair], aligned.links[pair])]
        if not aligned.by_word or sum(width + 1 for _, _, width in cells) > WIDTH:
            return cells
        upper, lower = (" ".join(str(cell[row]) for cell in cells) for row in (0, 1))
        return [(upper, lower, width_of(upper))]

    for number, utterance in enumerate(aligned.utterances):
        yield " ".join(filter(None, ["#", utterance.id or str(number + 1), utterance.speaker]))
        upper, lower, used = "", "", 0
        for pair in aligned.occurrences[aligned.ends[number] : aligned.ends[number + 1]].tolist():
            gap = "   "
            for above, below, width in columns(pair):
                if used and used + len(gap) + width > WIDTH:
                    yield from (upper.rstrip(), lower.rstrip(), "")
                    upper, lower, used = "", "", 0
                gap = gap if used else ""
                upper, lower, used = upper + gap + above, lower + gap + below, used + len(gap) + width
                gap = " "
        yield from (upper.rstrip(), lower.rstrip(), "")


@cache
def _column(dialect: str, standard: str) -> tuple[str, str, int]:
    shown = [piece.replace(" ", "_") or "·" for piece in (dialect, standard)]
    shown = [piece if width_of(piece[0]) else "◌" + piece for piece in shown]
    width = max(map(width_of, shown))
    upper, lower = (piece + " " * (width - width_of(piece)) for piece in shown)
    return upper, lower, width
