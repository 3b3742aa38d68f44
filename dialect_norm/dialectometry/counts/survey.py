"""A corpus as counts: how often each site says each word for each standard word."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import TypeVar

import numpy as np
from scipy import sparse

from dialect_norm.core.corpus import Corpus, Origin, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.corpora.informants import Exclusion, informants
from dialect_norm.dialectometry.counts.correspondences import Aligned
from dialect_norm.dialectometry.counts.selection import select
from dialect_norm.dialectometry.counts.sites import Site, group_sites
from dialect_norm.text.variants import variant_spelling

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
    left_out: Sequence[Exclusion] = field(default=(), kw_only=True)
    layer_models: Sequence[str] = field(default=(), kw_only=True)
    links: Aligned | None = field(default=None, kw_only=True)  # if a summary has stored them

    @classmethod
    def of(
        cls, corpus: Corpus, by: str = "speaker", where: str | Sequence[str] = (), *, everyone: bool = False
    ) -> "Survey":
        """Count the words of each speaker, or of each value of the fact `by`, that `where` lets through.

        Interviewers and speakers with very few words count only with `everyone`.
        """
        spoken = [utterance for utterance in select(corpus, where) if utterance.dialect]
        left_out: list[Exclusion] = []
        if not spoken:
            raise DialectNormError(f"{corpus.origin.name}: holds no words.")
        unpicked = corpus.token_count - sum(len(u.dialect) for u in spoken)
        if not everyone:
            spoken, left_out = informants(corpus.utterances, spoken)
        if unpicked:
            conditions = where if isinstance(where, str) else " and ".join(where)
            left_out.append(Exclusion("other speakers", unpicked, f"only {conditions} was asked for"))
        by, sites, groups = group_sites(spoken, by)
        if ungrouped := sum(len(u.dialect) for u in spoken) - sum(site.words for site in sites):
            left_out.append(Exclusion(f"speech with no {by.replace(', ', ' or ')}", ungrouped, "in no group"))
        written, counts = count_matrix(chain.from_iterable(map(word_pairs, group)) for group in groups)
        pairs, spelled = count_matrix([spelled_pair(*pair)] for pair in written)
        return cls(
            corpus.origin,
            by,
            sites,
            pairs,
            counts @ spelled,
            groups,
            left_out=left_out,
            layer_models=corpus.layer_models,
        )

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
    def aligned(self) -> Aligned:
        self.require_standard()
        return self.links or Aligned.of(self.pairs, self.counts.sum(axis=0))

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
    numbers: dict[Key, int] = defaultdict(count().__next__)
    columns: list[int] = []
    ends, number = [0], numbers.__getitem__
    for row in rows:
        columns += map(number, row)
        ends.append(len(columns))
    # Sorted, so that no result depends on the order of the files.
    items = sorted(numbers)  # type: ignore[type-var]
    rank = np.argsort(list(map(number, items))).astype(np.int32)
    parts = np.ones(len(columns), np.int64), rank[columns], np.array(ends, np.int32)
    counts = sparse.csr_array(parts, shape=(len(ends) - 1, len(items)))
    counts.sum_duplicates()
    return items, counts


def commonest(counts: sparse.csr_array, most: int, allowed: np.ndarray | None = None) -> np.ndarray:
    """The columns that the most sites have, and of those the most frequent."""
    order = np.lexsort((-counts.sum(axis=0), -(counts > 0).sum(axis=0)))
    return (order if allowed is None else order[allowed[order]])[:most]
