# LoRA with new label tokens on a pretrained model whose output head is its own, as ByT5's and mT5's are.
# It is sized for one CPU core, not for accuracy. Its card is model_cards/archimob1a-flan-t5-small-lora.md.
corpus: runs/benchmark
config: archimob1a
method: seq2seq
base: google/flan-t5-small
out: runs/archimob1a-flan-t5-small-lora
settings:
  lora: true
  lora_rank: 32
  merge: false
  context: word
  downsample: 0.3
  epochs: 2.6
  learning_rate: 0.0015
  batch_tokens: 256
  accumulation: 3
  dropout: 0
  check_every: 0.65
  dev_words: 1000
