"""Scoring inferred entries against a gold dictionary."""
