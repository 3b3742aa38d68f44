"""A model's folder gets the file that this one stands for."""

from dialect_norm.text.noun_model import NounModel

__all__ = ["NounModel"]
