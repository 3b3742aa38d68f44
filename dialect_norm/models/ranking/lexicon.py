"""What is known about words: their forms in training, and the vocabulary of the standard language."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from dialect_norm.core.arrays import spread
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.pair_counts import count_pairs
from dialect_norm.models.ranking.pairs import PairTable
from dialect_norm.models.ranking.similarity import SimilarWords
from dialect_norm.models.ranking.spans import HashIndex, hashes_of
from dialect_norm.models.ranking.vocabulary import Vocabulary, word_list_path


def numbers_of(keys: Iterable[str], numbers: dict[str, int]) -> np.ndarray:
    """Each key's number, and -1 for one that has none."""
    return np.fromiter(map(numbers.get, keys, repeat(-1)), np.int64)


@dataclass
class TrainingLexicon:
    """Counts of folded words."""

    pairs: PairTable = field(default_factory=lambda: PairTable.of({}))
    text: dict[str, int] = field(default_factory=dict)  # words of the user's own standard text
    language: str | None = None  # wordfreq's code
    capitals: dict[str, int] = field(
        default_factory=dict
    )  # how often a form has one inside a sentence, in percent

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TrainingLexicon":
        """Before format 3, the pairs were an object for each word."""
        columns = stored.pop("columns", None)
        return cls(PairTable(**columns) if columns else PairTable.of(stored.pop("pairs")), **stored)

    def to_json(self) -> dict[str, Any]:
        others = {"text": self.text, "language": self.language, "capitals": self.capitals}
        return {"columns": self.pairs.columns()} | others

    def extended(self, pairs: Iterable[tuple[str, str]]) -> "TrainingLexicon":
        """This lexicon with more pairs counted in."""
        return replace(self, pairs=PairTable.of(count_pairs(pairs, self.pairs)))

    def all_pairs(self) -> Iterator[tuple[str, str]]:
        """The pairs, in the order that numbers them."""
        words = np.repeat(np.array(self.pairs.words, object), self.pairs.sizes)
        return zip(words.tolist(), self.form_texts[self.pairs.form_numbers].tolist(), strict=True)

    @property
    def words(self) -> dict[str, int]:
        """The number of each dialect word."""
        return self.pairs.word_numbers

    @cached_property
    def word_index(self) -> HashIndex:
        """The same, by its hash."""
        return HashIndex(hashes_of(self.pairs.words))

    @property
    def forms(self) -> list[str]:
        """The standard forms, in the order that numbers them."""
        return self.pairs.forms

    @cached_property
    def form_texts(self) -> np.ndarray:
        return np.array(self.forms, object)

    @cached_property
    def form_hashes(self) -> np.ndarray:
        return hashes_of(self.forms)

    @cached_property
    def form_index(self) -> HashIndex:
        """The number of each standard form, by its hash."""
        return HashIndex(self.form_hashes)

    @cached_property
    def word_counts(self) -> np.ndarray:
        """[words + 1]: each dialect word's count. The last is for unseen words."""
        return np.append(np.diff(np.append(0, self.pairs.counts.cumsum())[self.pairs.ends]), 0)

    @cached_property
    def form_counts(self) -> np.ndarray:
        """[forms + 1, 2]: each form's count and its number of dialect spellings. The last row is for unseen forms."""
        forms, size = self.pairs.form_numbers, len(self.forms) + 1
        return np.column_stack([np.bincount(forms, n, size) for n in (self.pairs.counts, None)])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The words of the standard language at large."""
        return Vocabulary(self.language, self.text)

    @cached_property
    def similar_words(self) -> SimilarWords:
        return SimilarWords(self.pairs.words)

    def pairs_of(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of the words with these numbers, -1 for unseen: each one's place in `words`, and its number."""
        starts = self.pairs.ends[words]
        sizes = np.where(words < 0, 0, self.pairs.ends[words + 1] - starts)
        return np.repeat(np.arange(len(words)), sizes), spread(starts, sizes)


def vocabulary_language(code: str) -> str | None:
    """wordfreq's name for the standard language of `code`, or None if it has no word list for it."""
    import langcodes

    if not langcodes.tag_is_valid(code):
        raise DialectNormError(f'"{code}" is not a language code. Give an ISO 639 code, such as de or deu.')
    language = langcodes.Language.get(code).language or code
    # wordfreq has no Nynorsk. Its Bokmål list has the names and most of the stems.
    language = {"gsw": "de", "no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh"}.get(
        language, language
    )
    return language if word_list_path(language) else None
