"""Turn dialect transcripts into the standard language."""

from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.result import Result, Token
from dialect_norm.models.folder import model_path
from dialect_norm.normalizer import Normalizer

__all__ = ["Corpus", "DialectNormError", "Normalizer", "Result", "Token", "Utterance", "model_path"]
