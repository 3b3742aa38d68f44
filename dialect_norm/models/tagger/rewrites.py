"""Letter changes that some pairs of spellings show, and how likely each is in another word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

START, END = "\x02", "\x03"
# Letters to the left and right of a change. Each row is trusted over the one before it, as far as its counts go.
CONTEXTS = (
    ((0, 0),),
    ((1, 0), (0, 1)),
    ((1, 1), (2, 0), (0, 2)),
    ((2, 1), (1, 2), (3, 0)),
    ((3, 1), (2, 2), (0, 3)),
)
LONGEST_CHANGE = 4
SMOOTHING = 3.0
LEAST_LIKELY = 0.04


class Change(NamedTuple):
    """The letters from `start` up to `end` become `new`. A word is counted with a sign at each of its ends."""

    start: int
    end: int
    new: str


def changes_between(source: str, target: str) -> list[Change]:
    changes: list[Change] = []
    for kind, start, end, first, last in Levenshtein.opcodes(source, target).as_list():
        if kind != "equal":
            is_joined = changes and changes[-1].end == start + 1
            before = changes.pop() if is_joined else Change(start + 1, 0, "")
            changes.append(Change(before.start, end + 1, before.new + target[first:last]))
    return changes


def changed(word: str, changes: Iterable[Change]) -> str | None:
    """None if the changes touch each other."""
    parts: list[str] = []
    position = 0
    for start, end, new in sorted(changes):
        if parts and start - 1 <= position:
            return None
        parts += word[position : start - 1], new
        position = end - 1
    return "".join(parts) + word[position:]


class Rewrites:
    def __init__(self) -> None:
        self._met: dict[str, int] = defaultdict(int)  # each stretch of letters
        self._made: dict[tuple[str, str, str, str], int] = defaultdict(int)  # left, old, right, new
        self._tried: dict[str, list[Change]] = {}  # the changes that are worth weighing in a stretch

    def add(self, source: str, target: str, times: int = 1) -> None:
        """Count a pair in, or with -1 out again."""
        text = START + source + END
        for _, stretch in _stretches(text):
            self._met[stretch] += times
        self._met[""] += times * (len(source) + 1)
        for start, end, new in changes_between(source, target):
            if end - start <= LONGEST_CHANGE >= len(new) and end - start < len(source):
                for left, right in {side for row in _sides(text, start, end) for side in row}:
                    self._made[left, text[start:end], right, new] += times

    def index(self) -> None:
        """Call this once all pairs are in."""
        for (left, old, right, new), made in self._made.items():
            if made >= LEAST_LIKELY * (self._met[left + old + right] + SMOOTHING):
                self._tried.setdefault(left + old + right, []).append(Change(len(left), len(left + old), new))

    def likely(self, word: str) -> dict[Change, tuple[float, int]]:
        """Changes to the word, each with its probability and the count of its likeliest context."""
        text = START + word + END
        tried = {
            Change(place + start, place + end, new)
            for place, stretch in _stretches(text)
            for start, end, new in self._tried.get(stretch, ())
            if place + start > 0 and place + end < len(text)
        }
        weighed = ((change, self._probability(text, *change)) for change in sorted(tried))
        return {change: found for change, found in weighed if found[0] >= LEAST_LIKELY}

    def _probability(self, text: str, start: int, end: int, new: str) -> tuple[float, int]:
        old, probability, support = text[start:end], 0.0, 0
        for row in _sides(text, start, end):
            best = -1.0
            for left, right in row:
                if met := self._met.get(left + old + right):
                    made = self._made.get((left, old, right, new), 0)
                    share = (made + SMOOTHING * probability) / (met + SMOOTHING)
                    if share > best:
                        best, count = share, made
            if best < 0:
                break
            probability, support = best, count if best > probability else support
        return probability, support


def _stretches(text: str) -> Iterator[tuple[int, str]]:
    """All that may be a change with its context, each with its place."""
    for start in range(len(text)):
        for end in range(start + 1, min(start + LONGEST_CHANGE + 4, len(text)) + 1):
            yield start, text[start:end]


def _sides(text: str, start: int, end: int) -> Iterator[list[tuple[str, str]]]:
    for row in CONTEXTS:
        yield [(text[max(0, start - left) : start], text[end : end + right]) for left, right in row]
