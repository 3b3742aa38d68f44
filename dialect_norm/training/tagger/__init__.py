"""Training and adapting the default model."""
