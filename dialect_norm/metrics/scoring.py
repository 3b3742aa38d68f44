"""Scoring a system on a corpus, beside the baselines."""

from itertools import chain

import numpy as np

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.metrics import bootstrap, breakdown
from dialect_norm.metrics.accuracy import Accuracy
from dialect_norm.metrics.answers import Answers
from dialect_norm.metrics.base import Metric, defined
from dialect_norm.metrics.calibration import Calibration
from dialect_norm.metrics.cer import CER
from dialect_norm.metrics.char_bleu import CharBLEU
from dialect_norm.metrics.chrf import ChrF
from dialect_norm.metrics.error_reduction import ErrorReduction
from dialect_norm.metrics.predictions import Predictions, leave_as_is, most_frequent, predict, replacements
from dialect_norm.metrics.report import Comparison, Difference, Report
from dialect_norm.metrics.wer import WER
from dialect_norm.models.leakage import check_held_out
from dialect_norm.normalizer import Normalizer

METRICS: tuple[Metric, ...] = (Accuracy(), ErrorReduction(), CER(), WER(), ChrF(), CharBLEU())


def score_normalizer(
    normalizer: Normalizer,
    corpus: Corpus,
    train: Corpus | None = None,
    *,
    labels: bool = False,
    allow_seen: bool = False,
    other: Normalizer | None = None,
) -> Report:
    """Run a model on a corpus and score it. Text that it was trained on is refused, unless `allow_seen`."""
    if not allow_seen:
        check_unseen(normalizer, corpus)
    theirs = predict(other, corpus, labels=labels) if other else None
    return score_predictions(predict(normalizer, corpus, labels=labels), corpus, train, other=theirs)


def check_unseen(normalizer: Normalizer, corpus: Corpus) -> None:
    info = normalizer.info
    check_held_out(corpus, f'the model "{normalizer.name}"', info.trained_on, info.fingerprints)


def score_predictions(
    predictions: Predictions,
    corpus: Corpus,
    train: Corpus | None = None,
    *,
    other: Predictions | None = None,
    resamples: int = bootstrap.RESAMPLES,
) -> Report:
    """Every score of a system, with a paired test against the `other`.

    `train` adds the most frequent replacement and the seen and unseen words. Whether the corpus was held
    out of training is for `check_held_out` to say.
    """
    references = [utterance.standard for utterance in corpus if utterance.standard is not None]
    if len(references) < len(corpus) or not corpus.token_count:
        raise DialectNormError(f"{corpus.origin.name}: scoring needs a standard form for each dialect token.")
    answers = Answers.of(predictions.forms, references, [utterance.dialect for utterance in corpus])
    statistics = {metric: metric.statistics(answers) for metric in METRICS}
    values = _values(list(statistics.values()), resamples)

    def values_of(system: Predictions, resamples: int) -> dict[Metric, np.ndarray]:
        its_answers = answers.of_system(system.forms)
        return _values([metric.statistics(its_answers) for metric in METRICS], resamples)

    baselines = {"leave_as_is": leave_as_is(corpus)}
    parts = breakdown.by_label(corpus, statistics, resamples)
    if train is not None:
        table = replacements(train)
        baselines["most_frequent"] = most_frequent(corpus, table)
        parts = {"vocabulary": breakdown.by_vocabulary(answers, table, resamples), **parts}

    calibration = comparison = None
    if predictions.confidences is not None:
        confidences = np.fromiter(chain.from_iterable(predictions.confidences), float)
        calibration = Calibration.of(confidences, answers.correct)
    if other is not None:
        # The draws depend only on the seed and the corpus's size, so both systems meet the same resamples.
        theirs = values_of(other, resamples)
        comparison = Comparison(
            other.name,
            other.labels,
            {metric.key: defined(theirs[metric][0]) for metric in METRICS},
            {metric.key: Difference.of(values[metric] - theirs[metric]) for metric in METRICS},
        )
    return Report(
        system=predictions.name,
        labels=predictions.labels,
        corpus=corpus.origin,
        train=None if train is None else train.origin,
        utterances=len(corpus),
        words=corpus.token_count,
        scores={metric.key: metric.score(values[metric]) for metric in METRICS},
        baselines={
            key: {metric.key: defined(value[0]) for metric, value in values_of(baseline, 0).items()}
            for key, baseline in baselines.items()
        },
        confidence=calibration,
        breakdown=parts,
        comparison=comparison,
        reference_models=corpus.layer_models,
    )


def _values(statistics: list[np.ndarray], resamples: int) -> dict[Metric, np.ndarray]:
    totals = bootstrap.resample(statistics, resamples)
    return {metric: metric.from_totals(total) for metric, total in zip(METRICS, totals, strict=True)}
