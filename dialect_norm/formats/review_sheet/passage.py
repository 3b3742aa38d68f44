"""Finding a suggestion again in a standard sentence that may have been edited since the sheet was made."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dialect_norm.formats.review_sheet.running_text import pieces_of

REACH = 12  # the pieces on each side of a suggestion that its row keeps
DRIFT = 300  # how many pieces away other edits may have moved a passage of a long text


class Found(NamedTuple):
    """The form that a word has now, or None for a gap, and where it stands."""

    form: str | None
    first: int
    last: int


class History:
    """Answers that may be in the sentence already, as (first, last, form) in the sentence as it was."""

    def __init__(self, changes: Iterable[tuple[int, int, str]]) -> None:
        self._changes = [(first, last, pieces_of(form)) for first, last, form in sorted(set(changes))]
        growth = (len(new) - (last - first) for first, last, new in self._changes)
        self._shifts = list(accumulate(growth, initial=0))

    def shift(self, position: int) -> int:
        return self._shifts[bisect_left(self._changes, (position,))]

    def changed(self, pieces: list[str], start: int, own: tuple[int, int]) -> list[str]:
        """Pieces that began at `start`, with the changes that lie among them, but for that of `own`."""
        pieces, end = pieces.copy(), start + len(pieces)
        near = slice(bisect_left(self._changes, (start,)), bisect_left(self._changes, (end + 1,)))
        for first, last, new in reversed(self._changes[near]):
            if last <= end and (first, last) != own:
                pieces[first - start : last - start] = new
        return pieces


@dataclass
class Passage:
    """The pieces that stood around a suggestion, which took those from `first` up to `last`."""

    before: list[str]
    after: list[str]
    first: int
    last: int

    @classmethod
    def of(cls, context: str, suggestion: str, offset: int) -> "Passage | None":
        """None if the context does not have the suggestion in its place."""
        old, own, lead = pieces_of(context), pieces_of(suggestion), min(offset, REACH)
        if len(old) < lead or old[lead : lead + len(own)] != own:
            return None
        return cls(old[:lead], old[lead + len(own) :], offset, offset + len(own))

    def fitted(self, form: str) -> str:
        """The form without the marks at its ends that the sentence already has there."""
        for size in range(min(len(form), REACH), 0, -1):
            if _are_marks(form[-size:]) and list(form[-size:]) == self.after[:size]:
                form = form[:-size]
                break
        for size in range(min(len(form), REACH), 0, -1):
            if _are_marks(form[:size]) and list(form[:size]) == self.before[-size:]:
                return form[size:]
        return form

    def find(
        self, pieces: list[str], forms: Sequence[str], histories: Sequence[History], known: Container[str]
    ) -> Found | None:
        """Which of the forms the sentence has here, or None if someone has changed it to another.

        The form and history that explain the sentence best are taken, the earlier ones in a tie. Words that
        were put in beside the form may be a correction of it, unless they are `known` from other answers.
        """
        start, own = self.first - len(self.before), (self.first, self.last)
        guesses = []
        for history in histories:
            before, after = (
                history.changed(self.before, start, own),
                history.changed(self.after, self.last, own),
            )
            for form in forms:
                expected = [*before, *pieces_of(form), *after]
                span = self._span(len(pieces), start + history.shift(start), len(expected))
                if pieces[span] == expected:
                    return Found(form, span.start + len(before), span.stop - len(after))
                guesses.append((form, expected, span, len(before), len(expected) - len(after)))
        drift = self._drift(pieces, *guesses[0][1:3])

        def now(expected: list[str], span: slice) -> slice:
            return self._span(len(pieces), span.start + drift, len(expected))

        form, expected, span, first, last = min(
            guesses, key=lambda guess: Levenshtein.distance(guess[1], pieces[now(*guess[1:3])])
        )
        span = now(expected, span)
        place = _follow(expected, pieces[span], first, last, known)
        # Among repeated words, the two directions tell whether the place is certain.
        back = _follow(expected[::-1], pieces[span][::-1], len(expected) - last, len(expected) - first, known)
        if place is None or back is None or place + last - first + back != len(pieces[span]):
            return None
        return Found(form, span.start + place, span.start + place + last - first)

    def _span(self, total: int, start: int, size: int) -> slice:
        """A passage that reached an end of its sentence still does."""
        at_start, at_end = self.first <= REACH, len(self.after) < REACH
        start = 0 if at_start else max(0, total - size if at_end else start)
        return slice(start, total if at_end else start + size)

    def _drift(self, pieces: list[str], expected: list[str], span: slice) -> int:
        if self.first <= REACH or len(self.after) < REACH:
            return 0
        return min(
            range(-min(DRIFT, span.start), DRIFT),
            key=lambda n: (Levenshtein.distance(expected, pieces[span.start + n : span.stop + n]), abs(n)),
        )


def _follow(old: list[str], new: list[str], first: int, last: int, known: Container[str]) -> int | None:
    """Where `old[first:last]` starts in `new`, if it is there untouched."""
    place = None
    for kind, start, end, new_start, new_end in Levenshtein.opcodes(old, new).as_list():
        inserted = new[new_start:new_end] if kind == "insert" and first <= start <= last else ()
        if any(piece[0].isalnum() and piece not in known for piece in inserted):
            return None
        in_step = kind == "equal" or (first == last and end - start == new_end - new_start)
        if in_step and start <= first and last <= end:
            place = new_start + first - start
    return place


def _are_marks(text: str) -> bool:
    return not any(map(str.isalnum, text))
