corpus: runs/benchmark
config: skn1a
out: runs/fin
