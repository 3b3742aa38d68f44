"""The graph of words that dictionaries link, and the paths through it."""
