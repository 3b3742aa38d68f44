"""The word pairs of training, in columns. As a dict of dicts they would take most of a model's time to load."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np


@dataclass(eq=False)
class PairTable(Mapping[str, dict[str, int]]):
    """For each dialect word its standard forms with their counts. Pairs are numbered word by word."""

    words: list[str]
    forms: list[str]
    sizes: np.ndarray  # [words]: how many pairs each has
    form_numbers: np.ndarray  # [pairs], as are the counts
    counts: np.ndarray

    def __post_init__(self) -> None:
        self.sizes, self.form_numbers, self.counts = (
            np.fromiter(column, np.int64) for column in (self.sizes, self.form_numbers, self.counts)
        )
        whole = len(self.sizes) == len(self.words) and self.sizes.sum() == len(self.counts) == len(
            self.form_numbers
        )
        known = (self.form_numbers >= 0) & (self.form_numbers < len(self.forms))
        if not (whole and known.all() and (self.sizes > 0).all() and (self.counts > 0).all()):
            raise ValueError("the lexicon's columns do not match")

    @classmethod
    def of(cls, pairs: Mapping[str, dict[str, int]]) -> "PairTable":
        rows, forms = list(pairs.values()), dict[str, int]()
        numbers = [forms.setdefault(form, len(forms)) for form in chain.from_iterable(rows)]
        columns: Any = map(len, rows), numbers, chain.from_iterable(map(dict.values, rows))
        return cls(list(pairs), list(forms), *columns)

    def columns(self) -> dict[str, list[Any]]:
        """For JSON, and the arguments that make this table again."""
        numbers = {name: getattr(self, name).tolist() for name in ("sizes", "form_numbers", "counts")}
        return {"words": self.words, "forms": self.forms} | numbers

    @cached_property
    def ends(self) -> np.ndarray:
        """Word n has the pairs from `ends[n]` up to `ends[n + 1]`."""
        return np.append(0, np.cumsum(self.sizes))

    @cached_property
    def word_numbers(self) -> dict[str, int]:
        return dict(zip(self.words, count(), strict=False))

    def __getitem__(self, word: str) -> dict[str, int]:
        number = self.word_numbers[word]
        pairs = range(self.ends.item(number), self.ends.item(number + 1))
        return {self.forms[self.form_numbers.item(pair)]: self.counts.item(pair) for pair in pairs}

    def __contains__(self, word: object) -> bool:
        return word in self.word_numbers

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)
