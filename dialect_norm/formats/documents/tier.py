"""Tiers of timed annotations, as ELAN, Praat and EXMARaLDA have them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from dialect_norm.formats.document import are_words
from dialect_norm.formats.names import Role, speaker_in


@dataclass(slots=True, eq=False)
class Annotation:
    id: str
    text: str
    start: float
    end: float
    node: Any = None  # the format's own handle
    parent: str | None = None  # the id of the annotation that this one refers to


@dataclass(eq=False)
class Tier:
    name: str  # unique in the file
    annotations: list[Annotation]
    role: Role | None
    aliases: tuple[str, ...] = ()  # other names that pick it
    participant: str | None = None  # the speaker, where the file has a place to say so
    parent: "Tier | None" = field(default=None, repr=False)
    model: str | None = None  # if we wrote this tier, as the layer of its parent
    node: Any = None

    @cached_property
    def filled(self) -> list[Annotation]:
        """The annotations that hold text, by time."""
        return sorted((a for a in self.annotations if a.text.strip()), key=lambda a: a.start)

    @cached_property
    def by_word(self) -> bool:
        texts = [annotation.text for annotation in self.filled]
        if self.role is Role.WORD:
            return sum(len(text.split()) for text in texts) <= 2.5 * len(texts)
        return are_words(texts)

    @cached_property
    def speaker(self) -> str | None:
        named = next((tier.participant for tier in (self, *self.ancestors()) if tier.participant), None)
        return named or speaker_in(self.aliases[0] if self.aliases else self.name)

    @cached_property
    def spans(self) -> set[tuple[float, float]]:
        return {(annotation.start, annotation.end) for annotation in self.filled}

    def ancestors(self) -> Iterator["Tier"]:
        tier = self.parent
        while tier:
            yield tier
            tier = tier.parent

    def under(self, other: Annotation) -> list[Annotation]:
        """The filled annotations that share more than half of their time, or of its time, with `other`."""
        found = []
        for position in range(bisect_right(self._reach, other.start), len(self.filled)):
            own = self.filled[position]
            if own.start >= other.end:
                break
            shared = min(own.end, other.end) - max(own.start, other.start)
            if 2 * shared > min(own.end - own.start, other.end - other.start):
                found.append(own)
        return found

    @cached_property
    def _reach(self) -> list[float]:
        return list(accumulate((annotation.end for annotation in self.filled), max))


def interpolate(times: Sequence[float | None]) -> list[float]:
    """A time for every point, evenly between those that have one, as the editors show them."""
    known = [(position, time) for position, time in enumerate(times) if time is not None] or [(0, 0.0)]
    (first, earliest), (last, latest) = known[0], known[-1]
    # Points outside the known ones keep their order, a millisecond apart.
    filled = [earliest - (first - position) / 1000 for position in range(first)]
    for (left, start), (right, end) in pairwise(known):
        filled += [start + (end - start) * step / (right - left) for step in range(right - left)]
    return filled + [latest + step / 1000 for step in range(len(times) - last)]
