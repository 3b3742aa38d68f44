"""A corpus as counts: how often each site says each word for each standard word."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from scipy import sparse

from dialect_norm.core.corpus import Corpus, Origin, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.dialectometry.counts.selection import select
from dialect_norm.dialectometry.counts.sites import Site, group_sites
from dialect_norm.text.variants import variant_spelling

if TYPE_CHECKING:
    from dialect_norm.dialectometry.counts.correspondences import Aligned

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Survey:
    """What every analysis starts from. It aligns its words once, so keep it for several analyses."""

    origin: Origin
    by: str
    sites: list[Site]
    pairs: list[tuple[str, str]]  # dialect and standard form; the latter is "" where there is none
    counts: sparse.csr_array  # [sites, pairs]
    utterances: list[list[Utterance]] | None = None  # of each site; a saved summary has none

    @classmethod
    def of(cls, corpus: Corpus, by: str = "speaker", where: str | Sequence[str] = ()) -> "Survey":
        """Count the words of each speaker, or of each value of the fact `by`, that `where` lets through."""
        spoken = [utterance for utterance in select(corpus, where) if utterance.dialect]
        if not spoken:
            raise DialectNormError(f"{corpus.origin.name}: holds no words.")
        by, sites, groups = group_sites(spoken, by)
        written, counts = count_matrix(chain.from_iterable(map(word_pairs, group)) for group in groups)
        pairs, spelled = count_matrix([spelled_pair(*pair)] for pair in written)
        return cls(corpus.origin, by, sites, pairs, counts @ spelled, groups)

    @property
    def names(self) -> list[str]:
        return [site.name for site in self.sites]

    @cached_property
    def has_standard(self) -> bool:
        return any(form for _, form in self.pairs)

    @cached_property
    def words(self) -> tuple[list[str], sparse.csr_array]:
        """The dialect words, and their counts as [sites, words]."""
        words, of_pair = count_matrix(word.split() for word, _ in self.pairs)
        return words, self.counts @ of_pair

    @cached_property
    def aligned(self) -> "Aligned":
        from dialect_norm.dialectometry.counts.correspondences import Aligned

        self.require_standard()
        return Aligned.of(self.pairs, self.counts.sum(axis=0))

    def require_standard(self) -> None:
        if not self.has_standard:
            raise DialectNormError(
                f"{self.origin.name}: has no standard layer. Pass `normalizer=` to normalize it first, "
                "or name the layer with `standard=`."
            )

    def require_sites(self, least: int, purpose: str) -> None:
        if len(self.sites) < least:
            raise DialectNormError(
                f"{self.origin.name}: {purpose} takes {least} or more rows to compare, and grouping by {self.by} "
                f"gives {len(self.sites)}."
            )


def word_pairs(utterance: Utterance) -> Iterable[tuple[str, str]]:
    """Tokens that make one standard word together are one pair."""
    if utterance.standard is None:
        return ((word, "") for word in utterance.dialect)
    if all(utterance.standard):
        return utterance.pairs()
    from dialect_norm.alignment.corpus_links import merged_pairs

    return merged_pairs(utterance)


def spelled_pair(word: str, form: str) -> tuple[str, str]:
    """The pair as it is counted."""
    return " ".join(variant_spelling(word).split()), " ".join(fold(form).split())


def count_matrix(rows: Iterable[Iterable[Key]]) -> tuple[list[Key], sparse.csr_array]:
    """The distinct items in sorted order, and how often each row has each."""
    numbers: dict[Key, int] = {}
    columns: list[int] = []
    counts: list[int] = []
    ends = [0]
    for row in rows:
        for item, count in Counter(row).items():
            columns.append(numbers.setdefault(item, len(numbers)))
            counts.append(count)
        ends.append(len(columns))
    # Sorted, so that no result depends on the order of the files.
    items = sorted(numbers)  # type: ignore[type-var]
    rank = np.argsort([numbers[item] for item in items]).astype(np.int32)
    parts = np.array(counts, np.int64), rank[columns], np.array(ends, np.int32)
    return items, sparse.csr_array(parts, shape=(len(ends) - 1, len(items)))


def commonest(counts: sparse.csr_array, most: int, allowed: np.ndarray | None = None) -> np.ndarray:
    """The columns that the most sites have, and of those the most frequent."""
    order = np.lexsort((-counts.sum(axis=0), -(counts > 0).sum(axis=0)))
    return (order if allowed is None else order[allowed[order]])[:most]
