"""The `settings:` of a csmt recipe. Reading them needs no torch."""

from dataclasses import dataclass

from dialect_norm.training.settings.loop import require

_RANGES = {
    "longest_phrase": (1, 12),
    "options": (1, 200),
    "operation_order": (1, 12),
    "character_order": (1, 16),
    "beam": (1, 1000),
    "dev_words": (1, 10_000_000),
    "folds": (2, 100),
    "seed": (0, 2**31),
}


@dataclass(frozen=True)
class CsmtSettings:
    """The defaults serve corpora of a thousand to a million words."""

    longest_phrase: int = 5  # dialect characters, the word's edges among them
    options: int = 8  # standard phrases kept for each dialect phrase
    operation_order: int = 5
    character_order: int = 7
    beam: int = 32  # also the length of an n-best list

    tune: bool = True
    dev_words: int = 10_000  # the most that tuning reads
    rerank: bool = True
    folds: int = 5  # the ranker learns from each fold as it is decoded by a model of the others
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            right = isinstance(value, int) and least <= value <= most
            require(right, name, value, f"a whole number from {least} to {most}")
        for name in ("tune", "rerank"):
            require(isinstance(getattr(self, name), bool), name, getattr(self, name), "true or false")
