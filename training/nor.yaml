corpus: runs/benchmark
config: ndc1a
out: runs/nor
sources:
  - cans
  - nor-tweets=3
  - nor-everyday=2
  - nota=0.1
  - bigbrother=0.1
  - tatoeba-nob=0.5
  - ntrex-nob
  - {name: tatoeba-eng, weight: 0.03, foreign: true}
settings:
  folds: 4
  rounds: 1
  tagger_epochs: 3
  tagger_width: 96
  context_epochs: 2.5
  context_width: 160
  traits: 33000
  dropout: 0.1
  batch: 1024
  imitation: 2
