"""Which dialect characters and words answer to which standard ones."""
