"""The pairs that `prepare` recovers from damaged texts: `python benchmarks/sentence_alignment.py DATASET CONFIG...`."""

import tempfile
import time
from pathlib import Path

import typer

from dialect_norm.corpora.parallel.damage import damage
from dialect_norm.corpora.parallel.prepare import prepare_pairs
from dialect_norm.formats.dataset import read_dataset


def main(dataset: Path, configs: list[str], split: str = "test", seed: int = 0) -> None:
    print(
        "| Corpus | Removed from | Pairs | Recovered | Rows that are right | CPU seconds |\n|---|---|---|---|---|---|"
    )
    for config in configs:
        sentences = [
            (" ".join(utterance.dialect), " ".join(utterance.standard or ()))
            for utterance in read_dataset(dataset, config, split)
        ]
        for side, name in enumerate(("dialect", "standard")):
            damaged = damage(sentences, side, seed)
            with tempfile.TemporaryDirectory() as folder:
                paths = damaged.write(Path(folder))
                before = time.process_time()
                prepared = prepare_pairs(*paths, truecase=False, tokenized=False)
                seconds = time.process_time() - before
            recall, precision = damaged.score([pair[:2] for pair in prepared.pairs])
            print(
                f"| {config} | {name} | {len(damaged.pairs):,} | {recall:.1%} | {precision:.1%} | {seconds:.1f} |"
            )


if __name__ == "__main__":
    typer.run(main)
