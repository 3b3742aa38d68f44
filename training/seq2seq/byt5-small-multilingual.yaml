# One google/byt5-small for the four languages, for a GPU. Each language gets a label of its own.
# This recipe has not been run, so its settings are a starting point.
corpus: runs/benchmark
config: [skn1a, ndc1a, archimob1a, gos1a]
method: seq2seq
base: google/byt5-small
out: runs/byt5-small-multilingual
settings:
  context: window
  downsample: 0.25
  epochs: 10
  batch_tokens: 4096
  accumulation: 2
  check_every: 0.25
  dev_words: 10000
