"""An evaluation from names and paths: finding the splits, loading the systems, and refusing seen text."""

from dataclasses import dataclass, replace
from pathlib import Path

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.errors import DialectNormError
from dialect_norm.formats import ReadOptions, read_corpus
from dialect_norm.metrics.prediction_files import read_predictions
from dialect_norm.metrics.predictions import Predictions, predict
from dialect_norm.models.leakage import check_held_out, fingerprint
from dialect_norm.normalizer import Normalizer


def read_splits(
    source: str,
    options: ReadOptions,
    config: str | None = None,
    split: str | None = None,
    train: str | None = None,
) -> tuple[Corpus, Corpus | None]:
    """The corpus to score, and the one that the baselines learn from, if there is any."""
    corpus = read_corpus(source, options, config=config, split=split or "test")
    train = train or _own_train(source, corpus)
    if train is None:
        return corpus, None
    if options.standard and train != source and Path(options.standard).is_file():
        raise DialectNormError(
            f"{train}: --standard names the standard side of {source}, and cannot serve --train too. "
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


@dataclass
class Systems:
    """Gets systems' predictions for one corpus."""

    corpus: Corpus
    labels: bool = False
    device: str = "cpu"
    encoding: str | None = None
    reverse: bool = False  # whether the corpus is turned round, for models that write dialect

    def from_file(self, path: str | Path) -> Predictions:
        return read_predictions(path, self.corpus, self.encoding)

    def from_model(self, model: str) -> Predictions:
        normalizer = Normalizer.from_pretrained(model, device=self.device)
        info, system = normalizer.info, f'the model "{normalizer.name}"'
        if info.reverse != self.reverse:
            raise DialectNormError(f"{model}: goes the other way than the system that it is compared with.")
        check_held_out(self.corpus, system, info.trained_on, info.fingerprints)
        if self.labels and not any(map(info.labels.closest, self.corpus)):
            raise DialectNormError(
                f"{self.corpus.origin.name}: has no speaker, location or area that {system} knows. "
                "Leave out --labels."
            )
        return predict(normalizer, self.corpus, labels=self.labels)

    def from_either(self, name: str) -> Predictions:
        """A file holds predictions, and any other name is a model's."""
        return self.from_file(name) if Path(name).is_file() else self.from_model(name)
