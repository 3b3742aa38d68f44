"""A model's folder gets the file that this one stands for."""

from dialect_norm.text.text_forms import TextForms

__all__ = ["TextForms"]
