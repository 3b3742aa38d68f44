"""Words per CPU second beside ByT5-small, cold start, and memory: `python benchmarks/speed.py DATASET [MODEL ...]`.

ByT5-small is that shape with random weights: fp32, one thread, greedy `generate`, 64 test sentences sorted by length
in batches of 16, with the output forced to the reference's length. Ours reads the whole test split as plain text.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
from transformers import T5Config, T5ForConditionalGeneration

from dialect_norm import Corpus, Normalizer
from dialect_norm.formats import read_corpus
from dialect_norm.models.folder import BUNDLED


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


def our_speed(normalizer: Normalizer, lines: list[str]) -> float:
    normalizer("warming up")  # start-up is left out on both sides
    started = time.process_time()
    for _ in normalizer.stream(lines):
        pass
    return sum(len(line.split()) for line in lines) / (time.process_time() - started)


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
    print(
        "| Model | Words/CPU s | ByT5-small | Ratio | One sentence | A million words |\n|---|---|---|---|---|---|"
    )
    for model in models or BUNDLED:
        normalizer = Normalizer.from_pretrained(model)
        test = read_corpus(dataset, config=normalizer.info.trained_on[0].config, split="test")
        lines = [" ".join(utterance.dialect) for utterance in test]
        ours, theirs = our_speed(normalizer, lines), byt5_speed(test)
        cold = command(["normalize", "--model", model], [max(lines[:20], key=len)])[0]
        seconds, peak = command(["normalize", "--model", model], lines * -(-1_000_000 // test.token_count))
        cells = [f"{ours:,.0f}", f"{theirs:.1f}", f"{ours / theirs:,.0f}", f"{cold:.1f} s"]
        print("|", " | ".join([Path(model).name, *cells, f"{seconds:.0f} s, {peak:.2f} GB"]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
