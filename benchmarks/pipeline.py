"""The pipeline's speed as a share of Normalizer's: `python benchmarks/pipeline.py DATASET [MODEL ...]`.

Both get the test split of the model's config as a list of sentences, on one thread, and take turns. For a
seq2seq model, a further row sets CTranslate2 beside `generate`, if it is installed.
"""

import sys
import time
from collections.abc import Callable
from importlib.util import find_spec

import torch
from transformers import pipeline

from dialect_norm import Normalizer, model_path
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import score_normalizer
from dialect_norm.models.folder import BUNDLED

ROUNDS = 2


def cpu_seconds(normalize: Callable[[list[str]], object], texts: list[str]) -> float:
    started = time.process_time()
    normalize(texts)
    return time.process_time() - started


def main(dataset: str, *models: str) -> None:
    torch.set_num_threads(1)
    print("| Model | Normalizer, words/CPU s | Pipeline | Share |\n|---|---|---|---|")
    for model in models or BUNDLED:
        normalizer = Normalizer.from_pretrained(model)
        folder = str(model_path(model))
        pipe = pipeline("text2text-generation", model=folder, trust_remote_code=True, device="cpu")
        test = read_corpus(dataset, config=normalizer.info.trained_on[0].config, split="test")
        texts = [" ".join(utterance.dialect) for utterance in test]
        rounds = [(cpu_seconds(normalizer, texts), cpu_seconds(pipe, texts)) for _ in range(ROUNDS)]
        direct, piped = (test.token_count / min(seconds) for seconds in zip(*rounds, strict=True))
        print(f"| {normalizer.name} | {direct:,.0f} | {piped:,.0f} | {piped / direct:.0%} |")
        if normalizer.info.method == "seq2seq" and find_spec("ctranslate2"):
            converted = Normalizer.from_pretrained(model, device="ctranslate2")
            fast = test.token_count / min(cpu_seconds(converted, texts) for _ in range(ROUNDS))
            before, after = (
                score_normalizer(n, test).scores["accuracy"].value for n in (normalizer, converted)
            )
            print(
                f"| CTranslate2 | {fast:,.0f}: {fast / direct:.1f} times | accuracy {after:.2f} | from {before:.2f} |"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
