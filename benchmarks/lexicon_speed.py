"""The time and memory of `lexicon induce`, beside OTIC written plainly on networkx, and at ten times the size.

python benchmarks/lexicon_speed.py
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from dialect_norm.lexicon.graph.apertium import TEST_PAIRS, apertium_files

NETWORKX = """
import sys, networkx
graph = networkx.Graph()
for path in sys.argv[4:]:
    rows = (line.rstrip("\\n").split("\\t") for line in open(path, encoding="utf-8"))
    graph.add_edges_from((tuple(row[:3]), tuple(row[3:])) for row in rows)
with open(sys.argv[3], "w", encoding="utf-8") as out:
    for word in (node for node in graph if node[2] == sys.argv[1]):
        pivots = set(graph[word])
        for other in {node for pivot in pivots for node in graph[pivot] if node[1:] == (word[1], sys.argv[2])}:
            overlap = 2 * len(pivots & set(graph[other])) / (len(pivots) + len(graph[other]))
            if overlap >= 0.5:
                print(word[0], other[0], word[1], overlap, sep="\\t", file=out)
"""


def measure(name, *arguments):
    started = time.monotonic()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name}: failed")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - started
    print(f"{name:44} {cpu:5.1f} CPU s  {wall:5.1f} s  {usage.ru_maxrss / 1e6:.2f} GB", flush=True)


def main(folder):
    def induce(name, files, source, target, *options):
        output = ["-s", source, "-t", target, "-o", folder / "out.tsv", "--overwrite"]
        measure(name, "-m", "dialect_norm", "lexicon", "induce", *files, *output, *options)

    for pair in TEST_PAIRS:
        files = [path for path in apertium_files() if set(path.stem.split("-")) != set(pair)]
        induce(f"{'→'.join(pair)}, default", files, *pair)
    induce(f"{'→'.join(pair)}, OTIC", files, *pair, "--method", "otic")
    measure(f"{'→'.join(pair)}, OTIC on networkx", "-c", NETWORKX, *pair, folder / "out.tsv", *files)
    for path in files:  # An alphabetical tenth keeps cognates, and with them paths, together.
        lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
        (folder / path.name).write_text("".join(line for line in lines if line[0] in "cC"), encoding="utf-8")
    induce(f"{'→'.join(pair)}, default, words in c (a tenth)", folder.glob("*.txt"), *pair)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
