"""Turn dialect transcripts into the standard language."""

from dialect_norm.corpus import Corpus, Utterance
from dialect_norm.errors import DialectNormError
from dialect_norm.models.folder import model_path
from dialect_norm.normalizer import Normalizer
from dialect_norm.result import Result, Token

__all__ = ["Corpus", "DialectNormError", "Normalizer", "Result", "Token", "Utterance", "model_path"]
