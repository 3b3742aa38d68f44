"""An evaluation from names and paths: finding the splits, loading the systems, and refusing seen text."""

from dataclasses import replace
from pathlib import Path

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.corpora.reversal import reversed_corpus
from dialect_norm.formats import ReadOptions, read_corpus
from dialect_norm.metrics.bootstrap import RESAMPLES
from dialect_norm.metrics.prediction_files import read_predictions
from dialect_norm.metrics.predictions import Predictions, predict
from dialect_norm.metrics.report import Report
from dialect_norm.metrics.scoring import check_unseen, score_predictions
from dialect_norm.models.folder import ModelInfo, model_path
from dialect_norm.models.leakage import check_held_out, fingerprint
from dialect_norm.normalizer import Normalizer


def evaluate(
    corpus: str | Path,
    model: str | Path | None = None,
    *,
    predictions: str | Path | None = None,
    options: ReadOptions | None = None,
    config: str | None = None,
    split: str | None = None,
    train: str | Path | None = None,
    labels: bool = False,
    compare: str | Path | None = None,
    resamples: int = RESAMPLES,
    device: str = "cpu",
) -> Report:
    """Score a model or a file of predictions, beside the baselines. `compare` is a second one of either kind."""
    options, other_is_file = options or ReadOptions(), compare is not None and Path(compare).is_file()
    if (model is None) == (predictions is None):
        raise DialectNormError("evaluate scores one system. Give either `model=` or `predictions=`.")
    if labels and model is None and (compare is None or other_is_file):
        raise DialectNormError(
            "`labels=True` is for a model, and a predictions file takes none. Leave it out."
        )
    scored, known = _read_splits(str(corpus), options, config, split, str(train) if train else None)
    reverse = model is not None and ModelInfo.load(model_path(model)).reverse
    if reverse:
        scored, known = reversed_corpus(scored), known and reversed_corpus(known)

    def predictions_of(system: str | Path, is_file: bool) -> Predictions:
        if is_file:
            return read_predictions(system, scored, options.encoding)
        normalizer = Normalizer.from_pretrained(system, device=device, allow_reverse=True)
        if normalizer.info.reverse != reverse:
            raise DialectNormError(f"{system}: goes the other way than the system that it is compared with.")
        check_unseen(normalizer, scored)
        if labels and not any(map(normalizer.info.labels.closest, scored)):
            raise DialectNormError(
                f'{scored.origin.name}: has no speaker, location or area that the model "{normalizer.name}" knows. '
                "Leave out `labels=True`."
            )
        return predict(normalizer, scored, labels=labels)

    first = predictions_of(model or predictions or "", model is None)
    other = predictions_of(compare, other_is_file) if compare else None
    return score_predictions(first, scored, known, other=other, resamples=resamples)


def _read_splits(
    source: str, options: ReadOptions, config: str | None, split: str | None, train: str | None
) -> tuple[Corpus, Corpus | None]:
    """The corpus to score, and the one that the baselines learn from, if there is any."""
    corpus = read_corpus(source, options, config=config, split=split or "test")
    train = train or _own_train(source, corpus)
    if train is None:
        return corpus, None
    if options.standard and train != source and Path(options.standard).is_file():
        raise DialectNormError(
            f"{train}: `standard=` names the standard side of {source}, and cannot serve `train=` too. "
            "Give the training pairs in one file, such as a table or a .norm file."
        )
    # A format that is named for one file says nothing about another whose extension differs.
    if Path(train).suffix != Path(source).suffix:
        options = replace(options, format=None)
    known = read_corpus(train, options, config=None if Path(train).is_file() else config, split="train")
    check_held_out(corpus, f"the baseline from {known.origin.name}", [known.origin], [fingerprint(known)])
    return corpus, known


def _own_train(source: str, corpus: Corpus) -> str | None:
    """Where the train split that goes with a test or validation split lies."""
    if corpus.origin.split in (None, "train", "all"):
        return None
    if not Path(source).is_file():
        return source
    sibling = Path(source).with_name("train.norm")
    return str(sibling) if sibling.is_file() else None
