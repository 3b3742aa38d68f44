# The size of the benchmark paper's window Transformer, from scratch, for a GPU. For gos1a, pass --config.
# This recipe has not been run, so its settings are a starting point.
corpus: runs/benchmark
config: archimob1a
method: seq2seq
out: runs/window-transformer
settings:
  context: window
  width: 512
  feed_forward: 512
  encoder_layers: 6
  decoder_layers: 6
  heads: 8
  downsample: 0.25
  epochs: 60
  batch_tokens: 4096
  check_every: 2
  patience: 10
