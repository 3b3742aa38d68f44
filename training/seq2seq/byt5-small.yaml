# google/byt5-small in full, for a GPU. --config and --out turn it to any other config of the benchmark.
# This recipe has not been run, so its settings are a starting point.
corpus: runs/benchmark
config: archimob1a
method: seq2seq
base: google/byt5-small
out: runs/byt5-small
settings:
  context: window
  downsample: 0.25
  epochs: 10
  learning_rate: 0.0003
  batch_tokens: 4096
  accumulation: 2
  check_every: 0.5
