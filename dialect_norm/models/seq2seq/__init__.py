"""ByT5, mT5 and other T5-family models."""
