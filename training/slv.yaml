corpus: runs/benchmark
config: gos1a
out: runs/slv
weight: 2.5
sources:
  - gos-rest=0.5
  - artur-n=0.7
  - gos-vl=0.2
  - artur-j=0.2
  - janes=2
  - slv-everyday=2
  - tatoeba-slv
  - ntrex-slv
  - {name: tatoeba-eng, weight: 0.015, foreign: true}
  # Many people type without carons.
  - {name: janes, typed: &bare {č: c, š: s, ž: z}}
  - {name: ntrex-slv, weight: 0.3, typed: *bare}
  - {name: gos-vl, weight: 0.2, typed: *bare}
settings:
  folds: 5
  rounds: 1
  tagger_epochs: 5
  tagger_width: 96
  context_epochs: 3
  context_width: 128
  traits: 45000
  dropout: 0.15
  batch: 1024
