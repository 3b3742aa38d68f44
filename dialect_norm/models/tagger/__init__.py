"""The default model. A word's candidates come from the lexicon and a character tagger; a context network scores
them in their utterance, and a ranker weighs all the evidence."""
