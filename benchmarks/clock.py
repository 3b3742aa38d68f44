"""A cold start, peak memory and two cores: `python benchmarks/clock.py DATASET [MODEL ...]`.

The long text is the config's test, dev and train splits in turn, up to 160,000 words. The gain from two cores is
timed by the clock, and so only on a machine that is idle at the start.
"""

import os
import subprocess
import sys
import tempfile
import time
from bisect import bisect
from itertools import accumulate
from statistics import median

import torch

from dialect_norm import Normalizer
from dialect_norm.formats import read_corpus
from dialect_norm.models.folder import BUNDLED

LONG = 160_000


def two_core_gain(normalizer: Normalizer, lines: list[str]) -> float:
    """How many times as fast two processes are as one, by the clock and with their start included."""
    seconds = []
    for workers in (1, 2):
        shared, started = Normalizer(normalizer.model, workers=workers), time.perf_counter()
        for _ in shared.stream(lines):
            pass
        seconds.append(time.perf_counter() - started)
    return seconds[0] / seconds[1]


def command(arguments: list[str], lines: list[str]) -> tuple[float, float]:
    """CPU seconds and peak gigabytes of one `dialect-norm` run."""
    with tempfile.TemporaryFile() as text:
        text.write("\n".join(lines).encode())
        text.seek(0)
        # A small parent: a child's peak memory starts from that of the process that it was forked from.
        seconds, peak = subprocess.check_output(
            [sys.executable, "-c", MEASURE, *arguments], stdin=text
        ).split()
        return float(seconds), int(peak) / (2**30 if sys.platform == "darwin" else 2**20)


MEASURE = """import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "dialect_norm", *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)"""


def main(dataset: str, *models: str) -> None:
    torch.set_num_threads(1)
    idle = os.getloadavg()[0] < 0.5
    os.environ["OMP_NUM_THREADS"] = "1"  # for the commands
    print(f"--help: {command(['--help'], [])[0]:.2f} s")
    print("| Model | One sentence | Peak memory | Two cores |")
    for model in models or BUNDLED:
        normalizer, arguments = Normalizer.from_pretrained(model), ["normalize", "--model", model]
        config = normalizer.info.trained_on[0].config
        splits = (
            read_corpus(dataset, config=config, split=split) for split in ("test", "validation", "train")
        )
        lines = [" ".join(utterance.dialect) for split in splits for utterance in split]
        cold = median(command(arguments, [max(lines[:20], key=len)])[0] for _ in range(3))
        normalizer("warming up")
        long = lines[: bisect(list(accumulate(len(line.split()) for line in lines)), LONG)]
        gain, peak = f"{two_core_gain(normalizer, long):.2f}" if idle else "", command(arguments, long)[1]
        print(f"| `{model}` | {cold:.1f} s | {peak:.2f} GB | {gain} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
