"""A random sample of a layer's words, and the accuracy that its answers show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from pathlib import Path
from random import Random

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice
from dialect_norm.formats import ReadOptions, Source
from dialect_norm.formats.review_sheet.position import Draw
from dialect_norm.formats.review_sheet.sheet import Answer, Question
from dialect_norm.normalizer import Normalizer
from dialect_norm.normalizer.segments import SegmentNormalizer
from dialect_norm.review.coverage import Coverage
from dialect_norm.review.judging import judged_words

Z = 1.959964  # for a 95% interval
MOST_OPEN = 0.1  # the share of a sample's rows that may stay unanswered


def sample_questions(
    source: str | Path,
    size: int,
    normalizer: Normalizer | None = None,
    options: ReadOptions | None = None,
    *,
    seed: int | None = None,
    dialect: str | None = None,
    file_labels: bool = False,
) -> list[Question]:
    """So many words, drawn from all that have a form. Only files without a layer need `normalizer`."""
    files = Source.whole(source, options)
    engine = SegmentNormalizer(normalizer, files.speakers, dialect, file_labels) if normalizer else None
    random, population = Random(seed), 0
    drawn: list[Question] = []
    for population, judged in enumerate(judged_words(files, engine), 1):  # reservoir sampling
        if population <= size:
            drawn.append(judged.question())
        elif (place := random.randrange(population)) < size:
            drawn[place] = judged.question()
    if engine:
        engine.report()
    if not drawn:
        raise DialectNormError(f"{source}: holds no word that has a standard form.")
    random.shuffle(drawn)
    notice(f"Drew {len(drawn):,} of {population:,} words at random. Answer every row, from the top.")
    # The model's confidence would sway the answer.
    return [
        replace(question, confidence=None, draw=Draw(number, len(drawn), population))
        for number, question in enumerate(drawn, 1)
    ]


@dataclass(frozen=True)
class Estimate:
    """The sample runs up to its last answered row. Rows that were passed over may be right or wrong."""

    right: int
    answered: int
    open: int
    population: int

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> "Estimate | None":
        """None if the answers are not a sample's."""
        by_draw = {answer.draw: answer.form == answer.suggestion for answer in answers if answer.draw}
        if not by_draw:
            return None
        if len({draw[1:] for draw in by_draw}) > 1:
            raise DialectNormError(
                f"{answers[0].row}: the sheet joins several samples. Apply them one by one."
            )
        last = max(by_draw)
        return cls(sum(by_draw.values()), len(by_draw), last.number - len(by_draw), last.population)

    @property
    def accuracy(self) -> float:
        return self.right / self.answered

    @property
    def is_usable(self) -> bool:
        """Rows that a person has picked are no random sample."""
        return self.open <= MOST_OPEN * (self.answered + self.open)

    @property
    def interval(self) -> tuple[float, float]:
        size = self.answered + self.open
        bounds = [
            _wilson(right / size, size, self.population) for right in (self.right, self.right + self.open)
        ]
        return bounds[0][0], bounds[1][1]

    def sentence(self, coverage: Coverage) -> str:
        if not self.is_usable:
            return (
                f"No accuracy can be stated yet: {self.open:,} rows of the sample were passed over. "
                "Answer every row from the top, and mark the right ones too."
            )
        low, high = self.interval
        undecided = f", which allows for {self.open:,} undecided words" if self.open else ""
        return (
            f"In a random sample of {self.answered:,} of the {self.population:,} words, {self.accuracy:.1%} had "
            f"the right standard form (95% Wilson confidence interval {low:.1%} to {high:.1%}{undecided}), and "
            f"{coverage.clause()}."
        )


def _wilson(share: float, size: int, population: int) -> tuple[float, float]:
    """Wilson's score interval, with the correction for drawing without replacement."""
    spread = Z**2 / size * (population - size) / max(1, population - 1)
    middle = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, middle - half), min(1.0, middle + half)
