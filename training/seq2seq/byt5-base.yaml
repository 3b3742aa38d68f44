# google/byt5-base in full, for a GPU. --config and --out turn it to any other config of the benchmark.
# This recipe has not been run, so its settings are a starting point.
corpus: runs/benchmark
config: archimob1a
method: seq2seq
base: google/byt5-base
out: runs/byt5-base
settings:
  context: window
  downsample: 0.25
  epochs: 10
  learning_rate: 0.0002
  batch_tokens: 2048
  accumulation: 4
  check_every: 0.5
