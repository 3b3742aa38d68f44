corpus: runs/benchmark
config: archimob1a
out: runs/gsw
