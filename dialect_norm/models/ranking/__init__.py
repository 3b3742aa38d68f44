"""What the tagger and csmt share: the training lexicon, candidate forms and their ranker."""
