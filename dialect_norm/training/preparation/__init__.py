"""Preparing a corpus for training: examples, a held-out part and its language."""
