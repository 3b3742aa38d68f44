# The size of the benchmark paper's window Transformer, from scratch, for a GPU. For gos1a, pass --config.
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
  epochs: 40
  batch_tokens: 16384
  check_every: 8
