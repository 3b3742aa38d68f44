"""What tuning and reranking add on test, and the speed: `python benchmarks/csmt.py DATASET MODEL ...`.

ByT5-small is timed as in speed.py, on the first model's test sentences.
"""

import sys
from dataclasses import replace

import numpy as np
import torch
from speed import byt5_speed

from dialect_norm import Normalizer
from dialect_norm.benchmark.running import words_per_cpu_second
from dialect_norm.formats import read_corpus
from dialect_norm.metrics import score_normalizer
from dialect_norm.models.csmt import model as utterances
from dialect_norm.models.csmt import speller


def main(dataset: str, *models: str) -> None:
    torch.set_num_threads(1)
    for name in models:
        normalizer = Normalizer.from_pretrained(name)
        model, config = normalizer.model, normalizer.info.trained_on[0].config
        test = read_corpus(dataset, config=config, split="test")
        ours = words_per_cpu_second(model, [" ".join(utterance.dialect) for utterance in test])
        minutes = model.info.training["cpu_minutes"]
        print(f"{config}: trained in {minutes:.2f} CPU minutes, {ours:,.0f} words per CPU second")
        untuned = model.decoder.weighted(
            *(np.array([*part.UNTUNED.values()]) for part in (speller, utterances))
        )
        stages = {
            "untuned": replace(model, decoder=untuned, ranker=None),
            "tuned": replace(model, ranker=None),
            "tuned and reranked": model,
        }
        for stage, variant in stages.items():
            scores = score_normalizer(Normalizer(variant), test).scores
            print(f"  {stage}: {scores['accuracy']}, {scores['cer']}", flush=True)
        if name == models[0]:
            theirs = byt5_speed(test)
            print(f"  ByT5-small: {theirs:.1f} words per CPU second, so {ours / theirs:,.0f} times as fast")


if __name__ == "__main__":
    main(*sys.argv[1:])
