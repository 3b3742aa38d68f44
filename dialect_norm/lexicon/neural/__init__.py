"""One seq2seq model that translates words between many languages."""
