"""The metrics as a module of the `evaluate` library, which copies this file: its imports stay absolute."""

from typing import Any

import datasets
import evaluate

from dialect_norm.core.errors import DialectNormError
from dialect_norm.metrics.answers import Answers
from dialect_norm.metrics.base import Metric
from dialect_norm.metrics.scoring import METRICS

INPUTS = """
Args:
    predictions: the system's utterances, each a sentence or a list with one form for each dialect token.
    references: the standard utterances, likewise.
    sources: the dialect utterances, likewise. Only accuracy and error_reduction need them.
Returns:
    The scores in percent: accuracy, error_reduction, cer, wer, chrf and char_bleu, or the config's alone.
"""


class DialectNorm(evaluate.Metric):
    """All the metrics, or the one that the config names."""

    def _chosen(self) -> list[Metric]:
        chosen = [metric for metric in METRICS if self.config_name in ("default", metric.key)]
        if not chosen:
            keys = ", ".join(metric.key for metric in METRICS)
            raise DialectNormError(f'no metric "{self.config_name}". The metrics are: {keys}.')
        return chosen

    def _info(self) -> evaluate.MetricInfo:
        shapes = (datasets.Value("string"), datasets.List(datasets.Value("string")))
        layouts = [{"predictions": first, "references": second} for first in shapes for second in shapes]
        if all(metric.needs_sources for metric in self._chosen()):
            layouts = [layout | {"sources": shape} for layout in layouts for shape in shapes]
        return evaluate.MetricInfo(
            description="Corpus-level metrics of dialect-to-standard normalization.",
            citation="",
            inputs_description=INPUTS,
            features=list(map(datasets.Features, layouts)),
        )

    def _compute(self, predictions: Any, references: Any, sources: Any = None) -> dict[str, float | None]:
        answers = Answers.of(predictions, references, sources)
        return {
            metric.key: metric.value(metric.statistics(answers))
            for metric in self._chosen()
            if sources is not None or not metric.needs_sources
        }
