"""Turn dialect transcripts into the standard language."""

from typing import TYPE_CHECKING

from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.lazy import on_first_use
from dialect_norm.core.result import Result, Token
from dialect_norm.models.folder import model_path
from dialect_norm.normalizer import Normalizer

if TYPE_CHECKING:
    from dialect_norm.annotate import Annotator as Annotator
    from dialect_norm.formats import read_corpus as read_corpus
    from dialect_norm.metrics.evaluation import evaluate as evaluate
    from dialect_norm.training.run import train as train

# Imported on first use, so that normalizing a sentence loads no reader, metric or trainer.
_LAZY = {
    "Annotator": "annotate",
    "read_corpus": "formats",
    "evaluate": "metrics.evaluation",
    "train": "training.run",
}
__all__ = ["Corpus", "DialectNormError", "Normalizer", "Result", "Token", "Utterance", "model_path", *_LAZY]
__getattr__ = on_first_use(__name__, _LAZY)
