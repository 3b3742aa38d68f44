corpus: runs/benchmark
config: skn1a
out: runs/fin
sources:
  - fin-forum=1.5
  - fin-everyday=2
  - tatoeba-fin=0.3
  - ntrex-fin=0.5
  - {name: tatoeba-eng, weight: 0.015, foreign: true}
settings:
  folds: 5
  rounds: 1
  tagger_epochs: 5.5
  tagger_width: 96
  context_epochs: 4
  context_width: 128
  traits: 42000
  dropout: 0.15
  batch: 1024
  imitation: 2
