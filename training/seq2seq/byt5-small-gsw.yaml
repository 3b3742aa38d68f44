# google/byt5-small in full, for a GPU, on all the sources of the bundled gsw (Swiss German).
# This recipe has not been run, so its settings are a starting point.
extends: ../gsw.yaml
method: seq2seq
base: google/byt5-small
out: runs/byt5-small-gsw
settings:
  downsample: 0.25
  epochs: 10
  batch_tokens: 4096
  accumulation: 2
  check_every: 0.5
