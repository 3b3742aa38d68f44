"""Training T5-family models."""
