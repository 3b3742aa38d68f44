# The network of archimob1a-scratch on all the sources of the bundled gsw, for one CPU core.
extends: ../gsw.yaml
method: seq2seq
out: runs/gsw-scratch
settings:
  context: word
  epochs: 6
  batch_tokens: 1024
  dropout: 0
  weight_decay: 0.1
  check_every: 2
  dev_words: 2000
