corpus: runs/benchmark
config: ndc1a
out: runs/nor
