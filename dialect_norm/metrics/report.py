"""The result of an evaluation, as data and as tables."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from dialect_norm.core.corpus import Origin
from dialect_norm.core.progress import counted
from dialect_norm.core.tables import table_lines
from dialect_norm.metrics import bootstrap
from dialect_norm.metrics.base import Interval, Score, defined
from dialect_norm.metrics.breakdown import Part
from dialect_norm.metrics.calibration import LEAST_CONFIDENT, Calibration

FORMAT_VERSION = 1
DIGITS = 6
SHORT_TABLE = 25  # rows

Values = dict[str, float | None]


@dataclass(frozen=True)
class Difference:
    """A system's score less another's."""

    value: float | None
    interval: Interval | None
    p_value: float | None

    @classmethod
    def of(cls, differences: np.ndarray) -> "Difference":
        return cls(defined(differences[0]), bootstrap.interval(differences), bootstrap.p_value(differences))


@dataclass(frozen=True)
class Comparison:
    """The second system of a paired test."""

    system: str
    labels: bool
    scores: Values
    differences: dict[str, Difference]


@dataclass(frozen=True)
class Report:
    """A system's scores on a corpus."""

    system: str
    labels: bool
    corpus: Origin
    train: Origin | None
    utterances: int
    words: int
    scores: dict[str, Score]
    baselines: dict[str, Values]
    confidence: Calibration | None
    breakdown: dict[str, dict[str, Part]]
    comparison: Comparison | None
    reference_models: tuple[str, ...] = ()  # the models that wrote the standard layer that is scored against

    def to_dict(self, breakdown: bool = True) -> dict[str, Any]:
        """The report for JSON. Without `breakdown`, its only parts are the seen and unseen words."""
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        fields["scores"] = {key: score.value for key, score in self.scores.items()}
        fields["intervals"] = {key: score.interval for key, score in self.scores.items()}
        fields["signatures"] = {key: score.signature for key, score in self.scores.items()}
        fields["breakdown"] = {
            kind: {name: {"words": p.words, **p.scores, "interval": p.interval} for name, p in parts.items()}
            for kind, parts in self.breakdown.items()
            if breakdown or kind == "vocabulary"
        }
        return _rounded(fields)

    def summary(self) -> str:
        """The system beside the baselines, in a few lines."""
        rows = [["", *(score.name for score in self.scores.values())]]
        rows += [_row(key.replace("_", " "), values.values()) for key, values in self.baselines.items()]
        rows.append(_row(_name(self.system, self.labels), (score.value for score in self.scores.values())))
        if any(score.interval for score in self.scores.values()):
            rows.append(["  95% interval", *(_range(score.interval) for score in self.scores.values())])
        if other := self.comparison:
            differences = other.differences.values()
            rows.append(_row(_name(other.system, other.labels), other.scores.values()))
            rows.append(_row("  difference", (difference.value for difference in differences), "+.2f"))
            rows.append(_row("  p, paired", (difference.p_value for difference in differences), ".3f"))
        size = f"{counted(self.utterances, 'utterance')}, {counted(self.words, 'word')}"
        lines = [f"{self.corpus.name}: {size}", _table(rows)]
        if self.reference_models:
            lines.append(
                f"The reference holds forms that a model wrote ({', '.join(self.reference_models)}). "
                "Unless a person has checked them, these scores show agreement with that model, not accuracy."
            )
        if self.confidence:
            lines.append(f"Expected calibration error: {self.confidence.ece:.3f}.")
            if (caught := self.confidence.errors_in_least_confident) is not None:
                lines[-1] += (
                    f" The least confident {LEAST_CONFIDENT:.0%} of words hold {caught:.1f}% of the errors."
                )
        lines += [
            f"{origin.name} is not the benchmark's official file."
            for origin in (self.corpus, self.train)
            if origin and not origin.official
        ]
        return "\n".join(lines)

    def tables(self, kinds: Collection[str] | None = None) -> str:
        """The summary, and a table for each of these kinds of part: by default, those that fit a screen."""
        tables = [self.summary()]
        if kinds is None:
            kinds = [
                k for k, parts in self.breakdown.items() if k != "location" and len(parts) <= SHORT_TABLE
            ]
        for kind in kinds:
            if kind not in self.breakdown:
                need = (
                    "training data (`train=`)" if kind == "vocabulary" else f"a corpus that names each {kind}"
                )
                tables.append(f"No table by {kind}: it needs {need}.")
        for kind, parts in self.breakdown.items():
            if kind in kinds:
                first, *others = (self.scores[key].name for key in next(iter(parts.values())).scores)
                rows = [[kind.capitalize(), "Words", first, "95% interval", *others]]
                for name, part in parts.items():
                    _, accuracy, *rest = _row(name, part.scores.values())
                    rows.append([name, f"{part.words:,}", accuracy, _range(part.interval), *rest])
                tables.append(_table(rows))
        if left_out := [f"`by={kind}`" for kind in self.breakdown if kind not in kinds]:
            tables.append(f"More tables: {', '.join(left_out)}.")
        return "\n\n".join(tables)


def _name(system: str, labels: bool) -> str:
    return f"{system}, with labels" if labels else system


def _row(name: str, values: Iterable[float | None], style: str = ".2f") -> list[str]:
    return [name, *("-" if value is None else format(value, style) for value in values)]


def _range(interval: Interval | None) -> str:
    if interval is None:
        return "-"
    return "..".join(f"{end:.{2 if abs(end) < 10 else 1}f}" for end in interval)


def _table(rows: list[list[str]]) -> str:
    return "\n".join(table_lines(rows, right=range(1, len(rows[0]))))


def _rounded(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(value, DIGITS) if isinstance(value, float) else value
