"""Making corpora out of files."""
