"""Counting and tuning the statistical model's parts. The tagger uses its speller too."""
