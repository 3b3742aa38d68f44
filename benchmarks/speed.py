"""Speed beside ByT5-small, on two cores and from a cold start: `python benchmarks/speed.py DATASET [MODEL ...]`.

ByT5-small is that shape with random weights: fp32, one thread, greedy `generate`, 64 test sentences sorted by length
in batches of 16, with the output forced to the reference's length. Ours reads the whole test split as plain text.
The two cores and the memory are measured on that split repeated.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import torch
from transformers import T5Config, T5ForConditionalGeneration

from dialect_norm import Corpus, Normalizer
from dialect_norm.benchmark.running import words_per_cpu_second
from dialect_norm.formats import read_corpus
from dialect_norm.models.folder import BUNDLED

LONG = 160_000  # words


def byt5_speed(test: Corpus) -> float:
    shape = {
        "d_model": 1472,
        "d_ff": 3584,
        "num_layers": 12,
        "num_decoder_layers": 4,
        "num_heads": 6,
        "d_kv": 64,
    }
    config = T5Config(vocab_size=384, feed_forward_proj="gated-gelu", decoder_start_token_id=0, **shape)
    model = T5ForConditionalGeneration(config).eval()
    sample = sorted(test.utterances[:64], key=lambda utterance: len(" ".join(utterance.dialect).encode()))
    started = time.process_time()
    for start in range(0, len(sample), 16):
        batch = sample[start : start + 16]
        rows = [torch.tensor([byte + 3 for byte in " ".join(u.dialect).encode()] + [1]) for u in batch]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        length = max(len(" ".join(u.standard or ()).encode()) for u in batch) + 1
        model.generate(
            ids, attention_mask=ids > 0, min_new_tokens=length, max_new_tokens=length, do_sample=False
        )
    return Corpus(sample).token_count / (time.process_time() - started)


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
    """Seconds on the clock and peak gigabytes of one `dialect-norm` run."""
    with tempfile.TemporaryFile() as text:
        text.write("\n".join(lines).encode())
        text.seek(0)
        started = time.perf_counter()
        # A small parent: a child's peak memory starts from that of the process that it was forked from.
        peak = subprocess.check_output([sys.executable, "-c", MEASURE, *arguments], stdin=text)
        return time.perf_counter() - started, int(peak) / (2**30 if sys.platform == "darwin" else 2**20)


MEASURE = """import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "dialect_norm", *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def main(dataset: str, *models: str) -> None:
    torch.set_num_threads(1)
    os.environ["OMP_NUM_THREADS"] = "1"  # for the commands
    print(f"--help: {command(['--help'], [])[0]:.2f} s")
    print("| Model | Words/CPU s | ByT5-small | Ratio | Two cores | One sentence | Peak memory |")
    for model in models or BUNDLED:
        normalizer = Normalizer.from_pretrained(model)
        test = read_corpus(dataset, config=normalizer.info.trained_on[0].config, split="test")
        lines = [" ".join(utterance.dialect) for utterance in test]
        ours, theirs = words_per_cpu_second(normalizer.model, lines), byt5_speed(test)
        cold = median(
            command(["normalize", "--model", model], [max(lines[:20], key=len)])[0] for _ in range(3)
        )
        long = lines * -(-LONG // test.token_count)
        gain, peak = two_core_gain(normalizer, long), command(["normalize", "--model", model], long)[1]
        cells = [f"{ours:,.0f}", f"{theirs:.1f}", f"{ours / theirs:,.0f}", f"{gain:.2f}", f"{cold:.1f} s"]
        print("|", " | ".join([f"`{Path(model).name}`", *cells, f"{peak:.2f} GB"]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
