"""Damaging sentence pairs in a known way, to measure how many of them sentence alignment recovers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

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
