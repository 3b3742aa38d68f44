"""Metrics, baselines and significance tests for normalization."""

from pathlib import Path

from dialect_norm.metrics.accuracy import Accuracy
from dialect_norm.metrics.base import Metric, Score
from dialect_norm.metrics.cer import CER
from dialect_norm.metrics.char_bleu import CharBLEU
from dialect_norm.metrics.chrf import ChrF
from dialect_norm.metrics.error_reduction import ErrorReduction
from dialect_norm.metrics.predictions import Predictions, leave_as_is, most_frequent, predict, replacements
from dialect_norm.metrics.report import Report
from dialect_norm.metrics.scoring import score_normalizer, score_predictions
from dialect_norm.metrics.wer import WER
from dialect_norm.models.leakage import check_held_out

__all__ = [
    "CER",
    "WER",
    "Accuracy",
    "CharBLEU",
    "ChrF",
    "ErrorReduction",
    "Metric",
    "Predictions",
    "Report",
    "Score",
    "check_held_out",
    "leave_as_is",
    "metric_path",
    "most_frequent",
    "predict",
    "replacements",
    "score_normalizer",
    "score_predictions",
]


def metric_path() -> str:
    """What `evaluate.load` takes to load these metrics, with no network."""
    return str(Path(__file__).with_name("hf_metric.py"))
