"""The pairs that `prepare` recovers from damaged texts: `python benchmarks/sentence_alignment.py DATASET CONFIG...`."""

import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import typer

from dialect_norm.corpora.parallel.prepare import prepare_pairs
from dialect_norm.formats.dataset import read_dataset

REMOVED = 0.05  # of the sentences, from one side
JOINED = SPLIT = 0.05  # of the sentences, on each side


@dataclass
class Damaged:
    """The lines of both sides, and the smallest groups of lines that answer to each other."""

    lines: tuple[list[str], list[str]]
    pairs: list[tuple[str, str]]

    def write(self, folder: Path) -> tuple[Path, Path]:
        paths = folder / "dialect.txt", folder / "standard.txt"
        for path, lines in zip(paths, self.lines, strict=True):
            path.write_text("\n".join(lines), encoding="utf-8")
        return paths

    def score(self, found: Sequence[tuple[str, str]]) -> tuple[float, float]:
        """Recall and precision. A pair is right only if both its texts are, word for word."""
        right = (Counter(self.pairs) & Counter(found)).total()
        return right / len(self.pairs), right / len(found)


def damage(sentences: Sequence[tuple[str, str]], removed_from: int, seed: int = 0) -> Damaged:
    """Remove sentences from side 0 or 1. On each side apart, join some to the one before, and split some."""
    chance = Random(seed)
    groups: list[tuple[list[str], list[str]]] = []
    for pair in sentences:
        removed = chance.random() < REMOVED
        joins = [bool(groups) and all(groups[-1]) and not removed and chance.random() < JOINED for _ in pair]
        if not any(joins):
            groups.append(([], []))
        for side, lines in enumerate(groups[-1]):
            words = pair[side].split()
            if not words or (removed and side == removed_from):
                continue
            cut = chance.randrange(1, len(words)) if words[1:] and chance.random() < SPLIT else len(words)
            first = f"{lines.pop()} " if joins[side] else ""
            lines += filter(None, [first + " ".join(words[:cut]), " ".join(words[cut:])])
    dialect, standard = ([line for group in groups for line in group[side]] for side in (0, 1))
    return Damaged((dialect, standard), [(" ".join(a), " ".join(b)) for a, b in groups if a and b])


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
