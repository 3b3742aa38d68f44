corpus: runs/benchmark
config: gos1a
out: runs/slv
