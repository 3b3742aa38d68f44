# For the speaker embeddings of docs/embeddings.md alone: the corpus holds the benchmark's test sentences.
corpus: runs/benchmark
config: archimob-full
out: runs/archimob-full
settings:
  tagger_epochs: 1
  context_epochs: 1
  tagger_width: 64
