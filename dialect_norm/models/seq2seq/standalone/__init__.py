"""Everything that runs a seq2seq model, in files that are copied into its folder when it is saved.

The copies are that model's `pipeline`. So these files import each other relatively, and otherwise only
transformers and what it brings along.
"""
