# The statistical model. For gos1a, pass --config gos1a --out runs/csmt-gos1a.
corpus: runs/benchmark
config: archimob1a
method: csmt
out: runs/csmt-archimob1a
