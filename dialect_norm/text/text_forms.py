"""Forms of a corpus's standard layer that running text spells in another way.

This file is copied into the folders of seq2seq models, and so imports nothing of the package.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache


class TextForms:
    """A table of whole words, and of beginnings and ends that are written `abhin*` and `*lugen`."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self._words = {old: new for old, new in table.items() if "*" not in old}
        longest_first = sorted(table.items(), key=lambda entry: -len(entry[0]))
        self._starts = {old[:-1]: new.rstrip("*") for old, new in longest_first if old.endswith("*")}
        self._ends = {old[1:]: new.lstrip("*") for old, new in longest_first if old.startswith("*")}
        self._any_start, self._any_end = tuple(self._starts), tuple(self._ends)
        self.respell = lru_cache(200_000)(lambda form: " ".join(map(self._word, form.split(" "))))

    def readings(self, word: str, readings: Sequence[tuple[str, float]]) -> Sequence[tuple[str, float]]:
        """A word's forms and probabilities, respelled and best first. The word itself stays as it is."""
        for form, _ in readings:
            if form != word and self.respell(form) != form:
                break
        else:
            return readings
        shares: dict[str, float] = {}
        for form, share in readings:
            spelling = form if form == word else self.respell(form)
            shares[spelling] = shares.get(spelling, 0.0) + share
        merged = list(shares.items())
        return merged if len(merged) == len(readings) else sorted(merged, key=lambda item: -item[1])

    def _word(self, word: str) -> str:
        if word in self._words:
            return self._words[word]
        if word.startswith(self._any_start):
            old = next(filter(word.startswith, self._starts))
            word = self._starts[old] + word[len(old) :]
        if word.endswith(self._any_end):
            old = next(filter(word.endswith, self._ends))
            word = word[: -len(old)] + self._ends[old]
        return word
