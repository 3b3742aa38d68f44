"""The training loop that every network shares, with its checkpoints and devices."""
