"""Which places a new text is most like."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.dialectometry.counts.items import ngrams
from dialect_norm.dialectometry.counts.sites import Site, places_of
from dialect_norm.dialectometry.counts.summary import load_summary
from dialect_norm.dialectometry.counts.survey import Survey, commonest, count_matrix
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.maps import Map, Values
from dialect_norm.text.markup import Markup
from dialect_norm.text.variants import variant_spelling
from dialect_norm.text.words import split_words

MOST_WORDS, MOST_TRIGRAMS = 20_000, 4000
FEWEST = 2  # occurrences; a word that is said once tells of a subject as often as of a place
SMOOTHING = 0.5  # the weight of the average place in each place's frequencies
TRIGRAM_WEIGHT = 0.3
# A small corpus lacks most words even of its own language, but has most of their trigrams.
LEAST_FAMILIAR = 0.7
EVIDENCE = 5  # words
LISTED = 5  # of the most alike sites, which a map labels
SCORE = (
    "A score above 0 means that the text's words are likelier there than at the average place "
    "(the mean log ratio for a word)."
)


@dataclass(frozen=True, eq=False)
class Likeness:
    """The sites, most alike first."""

    by: str
    sites: list[Site]
    scores: list[float]  # the log-likelihood ratio against the average site, for each distinct word
    evidence: list[list[str]]  # the text's words that speak most for each site
    words: int  # distinct ones in the text
    known: int  # those of them that the corpus has more than once
    familiar: float = 1.0  # the share of their trigrams that the corpus has

    @property
    def area(self) -> str | None:
        """That of the most alike site that has one."""
        return next((site.area for site in self.sites if site.area), None)

    def table(self, top: int | None = None) -> Table:
        cells = zip(self.scores, map(" ".join, self.evidence), strict=True)
        return Table.of_sites(self.by, ["score", "words"], list(zip(self.sites, cells, strict=True))[:top])

    def map(self, listed: int = LISTED) -> Map:
        places = places_of(self.sites, [" ".join(words) for words in self.evidence])
        best, layer = self.sites[:listed], Values(places, self.scores, "Score")
        return Map(layer, f"Most like {best[0].name}", f"{self} {SCORE}", listed=[site.name for site in best])

    def __str__(self) -> str:
        area = f", in the area {self.sites[0].area}" if self.sites[0].area and self.by != "area" else ""
        is_foreign = 2 * self.known < self.words and self.familiar < LEAST_FAMILIAR
        doubt = " That is few: it may be another language or spelling." * is_foreign
        tied = [
            site.name
            for site, score in zip(self.sites, self.scores, strict=True)
            if self.scores[0] - score < 1e-6
        ]
        verdict = f"Equally like {listing(tied, 5)}" if tied[1:] else f"Most like {tied[0]}{area}"
        return (
            f"{verdict}. The corpus has {self.known:,} of the text's {self.words:,} "
            f"different words more than once.{doubt}"
        )


class Locator:
    """Naive Bayes on the distinct dialect words of a text and on their trigrams. It needs no standard layer."""

    def __init__(self, survey: Survey) -> None:
        survey.require_sites(2, "locating a text")
        self.by, self.sites = survey.by, survey.sites
        said, counts = survey.words
        repeated = np.flatnonzero(counts.sum(axis=0) >= FEWEST)
        if not len(repeated):
            raise DialectNormError(
                f"{survey.origin.name}: no word occurs twice, so there is nothing to go by."
            )
        words, counts = [said[n] for n in repeated], counts[:, repeated]
        self._repeated = set(words)
        trigrams, of_word = count_matrix(ngrams(word, 3) for word in words)
        self._words, word_ratios = _log_ratios(words, counts, MOST_WORDS, 0)
        self._trigrams, ratios = _log_ratios(trigrams, counts @ of_word, MOST_TRIGRAMS, len(self._words))
        self._ratios = np.vstack([word_ratios, TRIGRAM_WEIGHT * ratios])

    @classmethod
    def load(cls, path: str | Path) -> "Locator":
        """From a file that `save_summary` wrote."""
        return cls(load_summary(path))

    def __call__(self, text: str | Iterable[str]) -> Likeness:
        """`text` is running text, or its tokens."""
        tokens = (
            split_words(text, markup=Markup.of(text.splitlines()))
            if isinstance(text, str)
            else (word for token in text for word in token.split())
        )
        words = sorted(set(map(variant_spelling, tokens)))
        rows = [
            [n for n in (self._words.get(word), *map(self._trigrams.get, ngrams(word, 3))) if n is not None]
            for word in words
        ]
        columns = [n for row in rows for n in row]
        if not columns:
            fault = "has nothing in common with the corpus" if words else "has no words"
            raise DialectNormError(f"the text {fault}, so it cannot be located.")
        cells = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)])
        said = sparse.csr_array(cells, shape=(len(words), len(self._ratios)))
        votes = said @ self._ratios  # [words, sites]
        scores = votes.mean(axis=0, dtype=float)
        order = np.argsort(-scores, kind="stable").tolist()
        best = np.argsort(-votes, axis=0, kind="stable")[:EVIDENCE].T.tolist()
        evidence = [[words[n] for n in best[site] if votes[n, site] > 0] for site in order]
        known, listed = (sum(word in among for word in words) for among in (self._repeated, self._words))
        familiar = (len(columns) - listed) / sum(len(ngrams(word, 3)) for word in words)
        sites = [self.sites[n] for n in order]
        return Likeness(self.by, sites, scores[order].tolist(), evidence, len(words), known, familiar)


def _log_ratios(
    items: list[str], counts: sparse.csr_array, most: int, first: int
) -> tuple[dict[str, int], np.ndarray]:
    """The commonest items, numbered from `first`, and for each how much likelier it is at each site."""
    kept = commonest(counts, most)
    said = counts.tocsc()[:, kept].astype(np.float32).toarray().T
    shares = said / np.maximum(said.sum(axis=0), 1)
    ratios = np.log(SMOOTHING + (1 - SMOOTHING) * shares / shares.mean(axis=1, keepdims=True))
    return {items[n]: first + number for number, n in enumerate(kept.tolist())}, ratios
