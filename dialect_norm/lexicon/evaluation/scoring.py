"""Scoring proposed entries against a gold dictionary.

A gold dictionary says nothing of the words that it lacks, so predictions for other source words are ignored.
A word is a spelling with a part of speech.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass

from dialect_norm.lexicon.dictionary import Entry, Triple


@dataclass(frozen=True)
class Score:
    """The counts at one threshold."""

    threshold: float
    correct: int
    predicted: int
    gold: int
    covered_words: int  # the gold's source words that have a prediction
    gold_words: int

    @property
    def precision(self) -> float:
        return self.correct / max(1, self.predicted)

    @property
    def recall(self) -> float:
        return self.correct / max(1, self.gold)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(1, self.predicted + self.gold)

    @property
    def coverage(self) -> float:
        return self.covered_words / max(1, self.gold_words)

    def to_dict(self) -> dict[str, float]:
        shares = {name: getattr(self, name) for name in ("precision", "recall", "f1", "coverage")}
        return shares | asdict(self)


def curve(entries: Iterable[Entry], gold: Collection[Triple]) -> list[Score]:
    """The score at every threshold that makes a difference, from the highest down."""
    words = {(word, pos) for word, _, pos in gold}
    judged = (entry for entry in entries if (entry.source, entry.pos) in words)
    seen, covered = set(), set()
    correct, predicted, reached = Counter[float](), Counter[float](), Counter[float]()
    for source, target, pos, confidence, _ in sorted(judged, key=lambda entry: -entry.confidence):
        if (source, target, pos) not in seen:
            predicted[confidence] += 1
            correct[confidence] += (source, target, pos) in gold
            reached[confidence] += (source, pos) not in covered
            seen.add((source, target, pos))
            covered.add((source, pos))
    points = [Score(1.0, 0, 0, len(gold), 0, len(words))]
    for level, count in predicted.items():
        last = points[-1]
        totals = last.correct + correct[level], last.predicted + count
        points.append(Score(level, *totals, len(gold), last.covered_words + reached[level], len(words)))
    return points[1:] or points


def score(entries: Iterable[Entry], gold: Collection[Triple], threshold: float = 0.0) -> Score:
    """The score of the entries whose confidence is at least `threshold`."""
    return curve((e._replace(confidence=threshold) for e in entries if e.confidence >= threshold), gold)[-1]
