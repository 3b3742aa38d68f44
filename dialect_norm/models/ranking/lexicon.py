"""What is known about words: their forms in training, and the vocabulary of the standard language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain, count, repeat

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.pair_counts import PairCounts, count_pairs


def numbers_of(keys: Iterable[str], numbers: dict[str, int]) -> np.ndarray:
    """Each key's number, and -1 for one that has none."""
    return np.fromiter(map(numbers.get, keys, repeat(-1)), np.int64)


@dataclass
class TrainingLexicon:
    """Counts of folded words."""

    pairs: PairCounts = field(default_factory=dict)
    text: dict[str, int] = field(default_factory=dict)  # words of the user's own standard text
    language: str | None = None  # wordfreq's code
    capitals: dict[str, int] = field(
        default_factory=dict
    )  # how often a form has one inside a sentence, in percent

    def extended(self, pairs: Iterable[tuple[str, str]]) -> "TrainingLexicon":
        """This lexicon with more pairs counted in."""
        return replace(self, pairs=count_pairs(pairs, self.pairs))

    def all_pairs(self) -> Iterator[tuple[str, str]]:
        """The pairs, in the order that numbers them."""
        return ((word, form) for word, forms in self.pairs.items() for form in forms)

    @cached_property
    def words(self) -> dict[str, int]:
        """The number of each dialect word."""
        return dict(zip(self.pairs, count(), strict=False))

    @cached_property
    def forms(self) -> dict[str, int]:
        """The number of each standard form."""
        return dict(zip(dict.fromkeys(chain.from_iterable(self.pairs.values())), count(), strict=False))

    @cached_property
    def pair_ends(self) -> np.ndarray:
        """Word n has the pairs from `pair_ends[n]` up to `pair_ends[n + 1]`."""
        return np.cumsum([0, *map(len, self.pairs.values())])

    @cached_property
    def form_counts(self) -> np.ndarray:
        """[forms + 1, 2]: each form's count and its number of dialect spellings. The last row is for unseen forms."""
        forms = numbers_of(chain.from_iterable(self.pairs.values()), self.forms)
        counts = np.fromiter(chain.from_iterable(map(dict.values, self.pairs.values())), np.int64)
        return np.column_stack([np.bincount(forms, n, len(self.forms) + 1) for n in (counts, None)])

    @cached_property
    def vocabulary(self) -> dict[str, float]:
        """The Zipf frequency of each word of the standard language at large."""
        general = zipf_frequencies(self.language) if self.language else {}
        if not self.text:
            return general
        scale = 1e9 / max(sum(self.text.values()), 1e6)
        own = {word: max(general.get(word, 0.0), float(np.log10(n * scale))) for word, n in self.text.items()}
        return general | own

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        by_initial = defaultdict(list)
        for word in self.pairs:
            by_initial[word[:1]].append(word)
        return by_initial

    def similar_words(self, words: Iterable[str]) -> dict[str, list[tuple[str, int]]]:
        """For each word, the known ones a few edits away, with their distances.

        Only words with the same first letter are compared, which is most of the gain at a tenth of the cost.
        """
        groups = defaultdict(list)
        for word in dict.fromkeys(words):
            groups[word[:1]].append(word)
        similar = defaultdict(list)
        for initial, group in groups.items():
            known = self._by_initial.get(initial, [])
            for start in range(0, len(group), 512):
                batch = group[start : start + 512]
                edits = cdist(batch, known, scorer=Levenshtein.distance, score_cutoff=2, dtype=np.uint8)
                allowed = np.array([1 if len(word) < 5 else 2 for word in batch], np.uint8)
                for cell in np.flatnonzero(edits <= allowed[:, None]).tolist():
                    row, column = divmod(cell, len(known))
                    similar[batch[row]].append((known[column], edits.item(cell)))
        return similar


def vocabulary_language(code: str) -> str | None:
    """wordfreq's name for the standard language of `code`, or None if it has no word list for it."""
    import langcodes
    import wordfreq

    if not langcodes.tag_is_valid(code):
        raise DialectNormError(f'"{code}" is not a language code. Give an ISO 639 code, such as de or deu.')
    language = langcodes.Language.get(code).language or code
    # wordfreq has no Nynorsk. Its Bokmål list has the names and most of the stems.
    language = {"gsw": "de", "no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh"}.get(
        language, language
    )
    return language if language in wordfreq.available_languages() else None


@cache
def zipf_frequencies(language: str, size: str = "best") -> dict[str, float]:
    import wordfreq

    path = wordfreq.available_languages(size).get(language)
    if not path:
        raise DialectNormError(f'the model needs a word list for "{language}", which wordfreq does not have.')
    bands = wordfreq.read_cBpack(path)  # a list of words for each centibel
    zipf = chain.from_iterable(
        repeat(9 - centibels / 100, len(words)) for centibels, words in enumerate(bands)
    )
    return dict(zip(chain.from_iterable(bands), zipf, strict=True))
