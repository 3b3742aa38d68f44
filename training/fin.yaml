corpus: runs/benchmark
config: skn1a
out: runs/fin
settings:
  tagger_epochs: 6
  context_epochs: 4
