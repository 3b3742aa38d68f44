corpus: runs/benchmark
config: lia
out: runs/nno
label_by: location
sources:
  - nno-tweets=4
  - nno-everyday=3
  - tatoeba-nno=2
  - ntrex-nno=2
  - {name: tatoeba-eng, weight: 0.03, foreign: true}
settings:
  folds: 4
  rounds: 1
  tagger_epochs: 3
  tagger_width: 96
  context_epochs: 2
  context_width: 160
  traits: 30000
  dropout: 0.1
  batch: 1024
