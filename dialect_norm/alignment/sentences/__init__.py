"""Aligning the sentences of a text with those of its standard version."""
