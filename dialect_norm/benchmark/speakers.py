"""Recovering the speakers of a benchmark file.

Upstream lists the utterances speaker by speaker, shuffles the list with a fixed seed, and drops the names.
With the shuffle undone, each speaker has one stretch of the file. An utterance that a labelled source gives
to one speaker alone is an anchor, and the anchors show where the stretches lie.
"""

import random
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

SEEDS = {"a": 42, "b": 1143, "c": 5431}
# In a file of the expected order nearly every anchor lies in its speaker's stretch; in any other, few do.
MIN_AGREEMENT = 0.9

T = TypeVar("T")
Clue = Set[str]  # the speakers who are known to have said an utterance's words


@dataclass(frozen=True)
class Recovery:
    speakers: list[str | None]  # None where undecided
    order_recovered: bool  # False if the list is not sorted by speaker, so that only the anchors have one


@dataclass(frozen=True, order=True)
class _Stretch:
    first: int
    last: int
    speaker: str
    anchors: int


def unshuffle(items: Sequence[T], seed: int) -> list[T]:
    """The items as they stood before `random.Random(seed).shuffle`."""
    positions = list(range(len(items)))
    random.Random(seed).shuffle(positions)
    restored = list(items)
    for position, item in zip(positions, items, strict=True):
        restored[position] = item
    return restored


def recover_speakers(clues: Sequence[Clue], min_anchors: int = 1) -> Recovery:
    """The speakers of a list of utterances that is ordered by speaker, from a clue for each."""
    anchored = [next(iter(clue)) if len(clue) == 1 else None for clue in clues]
    anchors = [(position, speaker) for position, speaker in enumerate(anchored) if speaker]
    stretches = [stretch for stretch in _stretches(anchors) if stretch.anchors >= min_anchors]
    if not stretches or sum(stretch.anchors for stretch in stretches) < MIN_AGREEMENT * len(anchors):
        return Recovery(anchored, order_recovered=False)

    speakers: list[str | None] = [None] * len(clues)

    def assign(start: int, end: int, speaker: str) -> None:
        speakers[start:end] = [speaker] * (end - start)

    for stretch in stretches:
        assign(stretch.first, stretch.last + 1, stretch.speaker)
    for left, right in pairwise(stretches):
        start = left.last + 1
        to_left, to_right = _divide(clues[start : right.first], left.speaker, right.speaker)
        assign(start, start + to_left, left.speaker)
        assign(right.first - to_right, right.first, right.speaker)
    # What lies beyond the outermost anchors is their speaker's, unless a whole stretch would fit there.
    room = min(stretch.last - stretch.first + 1 for stretch in stretches)
    if stretches[0].first < room:
        assign(0, stretches[0].first, stretches[0].speaker)
    if len(clues) - 1 - stretches[-1].last < room:
        assign(stretches[-1].last, len(clues), stretches[-1].speaker)
    return Recovery(speakers, order_recovered=True)


def _stretches(anchors: list[tuple[int, str]]) -> list[_Stretch]:
    """At most one stretch for each speaker, in order and without overlap.

    An anchor is false where two speakers said the same and the sources show only the other one. So a speaker
    gets the span in which their own anchors most outnumber the others', and a weaker span gives way to a
    stronger.
    """
    ranks = defaultdict(list)
    for rank, (_, speaker) in enumerate(anchors):
        ranks[speaker].append(rank)
    spans = []
    for speaker, own in ranks.items():
        best, start = (0, 0, 0), 0
        for end in range(len(own)):
            lead = 2 * (end - start + 1) - (own[end] - own[start] + 1)
            if lead < 1:
                start, lead = end, 1
            if lead > best[0] or (lead == best[0] and start == best[1]):
                best = (lead, start, end)
        _, start, end = best
        spans.append(_Stretch(anchors[own[start]][0], anchors[own[end]][0], speaker, end - start + 1))
    kept: list[_Stretch] = []
    for span in sorted(spans, key=lambda span: -span.anchors):
        if all(span.last < other.first or other.last < span.first for other in kept):
            kept.append(span)
    return sorted(kept)


def _divide(gap: Sequence[Clue], left: str, right: str) -> tuple[int, int]:
    """How many utterances between two stretches surely belong to the left one, and how many to the right."""
    only_left = [i for i, clue in enumerate(gap) if left in clue and right not in clue]
    only_right = [i for i, clue in enumerate(gap) if right in clue and left not in clue]
    if only_left and only_right and only_left[-1] > only_right[0]:
        return 0, 0
    return (only_left[-1] + 1 if only_left else 0), (len(gap) - only_right[0] if only_right else 0)
