corpus: runs/benchmark
config: ndc1a
out: runs/nor
settings:
  tagger_epochs: 5
  context_epochs: 3
  context_width: 192
