"""The normalizer: dialect text in, standard text out."""

from dialect_norm.normalizer.normalizer import Normalizer

__all__ = ["Normalizer"]
