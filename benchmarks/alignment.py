"""The four faults and the CPU time of every character aligner, beside eflomal's, on one corpus.

python benchmarks/alignment.py runs/benchmark archimob1a
python benchmarks/alignment.py runs/benchmark ndc1a --sample 1000
python benchmarks/alignment.py runs/benchmark ndc1a --no-eflomal
"""

import gc
import json
import os
import time
from dataclasses import astuple
from pathlib import Path
from random import Random

import typer

from dialect_norm import Corpus
from dialect_norm.alignment.corpus_links import align_corpus
from dialect_norm.alignment.faults import count_faults
from dialect_norm.alignment.settings import AlignSettings, Method
from dialect_norm.formats.dataset import read_dataset

OURS = {
    **{method.value: AlignSettings(method) for method in Method if method != Method.EFLOMAL},
    **{f"{name}, adjacent identicals": AlignSettings(name, True) for name in ("levenshtein", "pmi")},
}
EFLOMAL = {
    "eflomal, utterances": AlignSettings("eflomal", unit="utterance"),
    "eflomal, words": AlignSettings("eflomal"),
}


def cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def measure(corpus: Corpus, settings: AlignSettings) -> list[float]:
    """The faults, then the CPU seconds of this process and of eflomal's."""
    gc.collect()
    before = cpu_seconds()
    aligned = align_corpus(corpus, settings)
    seconds = cpu_seconds() - before
    return [*astuple(count_faults(aligned)), seconds]


def main(
    dataset: Path, config: str, sample: int = 0, eflomal: bool = True, cache: Path | None = None
) -> None:
    """--sample takes so many utterances at random. --cache keeps eflomal's rows, as it takes minutes."""
    corpus = read_dataset(dataset, config, "all")
    if sample:
        corpus = Corpus(Random(0).sample(corpus.utterances, sample))
    print(f"{config}: {len(corpus):,} utterances, {corpus.token_count:,} tokens")
    rows = {}
    for name, settings in OURS.items():
        align_corpus(Corpus(corpus.utterances[:5]), settings)  # numba compiles or loads here
        rows[name] = measure(corpus, settings)
    kept = json.loads(cache.read_text()) if cache and cache.exists() else {}
    for name, settings in EFLOMAL.items() if eflomal else ():
        key = f"{config} {sample} {name}"
        rows[name] = kept[key] = kept.get(key) or measure(corpus, settings)
        if cache:
            cache.write_text(json.dumps(kept, indent=1))
    print("| Method | Faults | CPU seconds | Times the default's |\n|---|---|---|---|")
    for name, (*faults, seconds) in rows.items():
        ratio = seconds / rows[AlignSettings().method][-1]
        print(f"| {name} | {' / '.join(f'{fault:.2f}' for fault in faults)} | {seconds:.2f} | {ratio:.1f} |")


if __name__ == "__main__":
    typer.run(main)
