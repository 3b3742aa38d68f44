# google/byt5-small in full, for a GPU, on all the sources of the bundled fin (Finnish).
# This recipe has not been run, so its settings are a starting point.
extends: ../fin.yaml
method: seq2seq
base: google/byt5-small
out: runs/byt5-small-fin
settings:
  downsample: 0.25
  epochs: 6
  batch_tokens: 4096
  accumulation: 2
  check_every: 0.5
