# A byte-level T5 of one million parameters, from scratch, for one CPU core.
# Its card is model_cards/archimob1a-scratch.md.
corpus: runs/benchmark
config: archimob1a
method: seq2seq
out: runs/archimob1a-scratch
settings:
  context: word
  epochs: 24
  batch_tokens: 1024
  dropout: 0  # It is slow on a CPU, so weight decay stands in for it.
  weight_decay: 0.1
  check_every: 3
  dev_words: 4000
