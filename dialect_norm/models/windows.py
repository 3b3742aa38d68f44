"""Feeding a model lines of any length, a bounded amount at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

from dialect_norm.models.base import Readings

WINDOW = 256  # words answered at once
MARGIN = 16  # words on each side that only give context


def predict_in_windows(
    model: Any,
    utterances: Sequence[Sequence[str]],
    dialects: Sequence[str | None],
    batch_words: int,
    capitals: Sequence[Sequence[int]] | None = None,
) -> Iterator[Readings]:
    """The readings of all the utterances' words, in order. `capitals` are for a model that takes them."""
    windows: list[Sequence[str]] = []
    labels: list[str | None] = []
    marks: list[Sequence[int]] = []
    wanted: list[slice] = []
    size = 0

    def answer() -> Iterator[Readings]:
        predicted = model.predict(windows, labels, marks) if capitals else model.predict(windows, labels)
        for readings, part in zip(predicted, wanted, strict=True):
            yield from readings[part]

    for number, (words, dialect) in enumerate(zip(utterances, dialects, strict=True)):
        for start in range(0, len(words), WINDOW):
            first = max(0, start - MARGIN)
            windows.append(words[first : start + WINDOW + MARGIN])
            labels.append(dialect)
            marks.append(capitals[number][first : start + WINDOW + MARGIN] if capitals else ())
            wanted.append(slice(start - first, start - first + WINDOW))
            size += len(windows[-1])
            if size >= 1.5 * batch_words:
                yield from answer()
                windows, labels, marks, wanted, size = [], [], [], [], 0
    if windows:
        yield from answer()
