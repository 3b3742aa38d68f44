"""Forms of a corpus's standard layer that running text spells in another way."""

from collections.abc import Mapping
from functools import lru_cache


class TextForms:
    """A table of whole words, and of beginnings and ends that are written `abhin*` and `*lugen`."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self._words = {old: new for old, new in table.items() if "*" not in old}
        longest_first = sorted(table.items(), key=lambda entry: -len(entry[0]))
        self._starts = [(old[:-1], new.rstrip("*")) for old, new in longest_first if old.endswith("*")]
        self._ends = [(old[1:], new.lstrip("*")) for old, new in longest_first if old.startswith("*")]
        self.respell = lru_cache(200_000)(lambda form: " ".join(map(self._word, form.split(" "))))

    def _word(self, word: str) -> str:
        if word in self._words:
            return self._words[word]
        word = next((new + word[len(old) :] for old, new in self._starts if word.startswith(old)), word)
        return next((word[: -len(old)] + new for old, new in self._ends if word.endswith(old)), word)
