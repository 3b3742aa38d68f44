"""Feeding a model lines of any length, a bounded amount at a time."""

from collections.abc import Iterator, Sequence

from dialect_norm.models.base import Readings, WordModel

WINDOW = 256  # words answered at once
MARGIN = 16  # words on each side that only give context


def predict_in_windows(
    model: WordModel, utterances: Sequence[Sequence[str]], dialects: Sequence[str | None], batch_words: int
) -> Iterator[Readings]:
    """The readings of all the utterances' words, in order."""
    windows: list[Sequence[str]] = []
    labels: list[str | None] = []
    wanted: list[slice] = []
    size = 0

    def answer() -> Iterator[Readings]:
        for readings, part in zip(model.predict(windows, labels), wanted, strict=True):
            yield from readings[part]

    for words, dialect in zip(utterances, dialects, strict=True):
        for start in range(0, len(words), WINDOW):
            first = max(0, start - MARGIN)
            windows.append(words[first : start + WINDOW + MARGIN])
            labels.append(dialect)
            wanted.append(slice(start - first, start - first + WINDOW))
            size += len(windows[-1])
            if size >= 1.5 * batch_words:
                yield from answer()
                windows, labels, wanted, size = [], [], [], 0
    if windows:
        yield from answer()
