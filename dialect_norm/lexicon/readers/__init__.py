"""Reading dictionaries and lemma lists."""
