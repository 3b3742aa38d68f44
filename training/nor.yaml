corpus: runs/benchmark
config: ndc1a
out: runs/nor
sources:
  - cans=1.3
  - nor-tweets=4
  - nor-everyday=3
  - nota=0.05
  - bigbrother=0.05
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
  imitation: 3
