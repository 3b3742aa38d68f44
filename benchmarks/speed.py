"""Words per CPU second beside ByT5-small: `python benchmarks/speed.py DATASET [MODEL ...]`.

ByT5-small is that shape with random weights: fp32, one thread, greedy `generate`, 64 test sentences sorted by length
in batches of 16, with the output forced to the reference's length. Ours reads the whole test split as plain text.
"""

import sys
import time
from pathlib import Path

import torch
from transformers import T5Config, T5ForConditionalGeneration

from dialect_norm import Corpus, Normalizer
from dialect_norm.benchmark.running import words_per_cpu_second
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


def main(dataset: str, *models: str) -> None:
    torch.set_num_threads(1)
    print("| Model | Words per CPU second | ByT5-small | Ratio |")
    for model in models or BUNDLED:
        normalizer = Normalizer.from_pretrained(model)
        test = read_corpus(dataset, config=normalizer.info.trained_on[0].config, split="test")
        ours = words_per_cpu_second(normalizer.model, [" ".join(utterance.dialect) for utterance in test])
        theirs = byt5_speed(test)
        print(f"| `{Path(model).name}` | {ours:,.0f} | {theirs:.1f} | {ours / theirs:,.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
