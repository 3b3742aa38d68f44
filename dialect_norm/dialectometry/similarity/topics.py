"""Dialect components from the raw text, by topic models whose documents are the sites."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.progress import notice, progress
from dialect_norm.dialectometry.counts.items import ITEMS, count_items
from dialect_norm.dialectometry.counts.sites import Site, places_of
from dialect_norm.dialectometry.counts.survey import Survey, commonest
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.similarity.agreement import Agreement, agreement
from dialect_norm.dialectometry.similarity.lda import fit_lda
from dialect_norm.dialectometry.similarity.nmf import Factorizer
from dialect_norm.dialectometry.similarity.vectors import Vectors, unit_rows
from dialect_norm.dialectometry.variation.spatial import Neighbourhood, has_places
from dialect_norm.maps import Map, Shares, Values
from dialect_norm.maps.notation import explain_signs

METHODS = ("nmf", "lda")
COMPONENTS = range(3, 11)
USUAL_COMPONENTS = 6
MOST_ITEMS = 3000
RELEVANCE = 0.3  # the weight of an item's frequency in a topic, against that of being peculiar to it


@dataclass(frozen=True, eq=False)
class Topics:
    """Topics are numbered from 1, largest first."""

    method: str
    kind: str  # of the items
    by: str
    sites: list[Site]
    items: list[str]
    weights: np.ndarray  # [sites, topics]; a row sums to 1, or to 0 if the site has none of the items
    components: np.ndarray  # [topics, items]; a row sums to 1
    totals: np.ndarray | None = None  # how often each site says any of the items

    @property
    def dominant(self) -> list[int]:
        """Each site's largest topic, or 0."""
        return ((self.weights.argmax(axis=1) + 1) * self.weights.any(axis=1)).tolist()

    def top_items(self, count: int = 10) -> list[list[str]]:
        return [[self.items[n] for n in row] for row in self._ranked(count)]

    def agreement(self) -> Agreement | None:
        """Of the dominant topics with the dialect areas."""
        return agreement(self.dominant, [site.area for site in self.sites])

    def vectors(self) -> Vectors:
        """Euclidean distances between these are Hellinger distances between the sites' topics."""
        return Vectors("topics", self.by, self.sites, np.sqrt(self.weights / 2))

    def table(self) -> Table:
        names = ["topic", *(f"topic_{n + 1}" for n in range(len(self.components)))]
        rows = ([topic or None, *row] for topic, row in zip(self.dominant, self.weights, strict=True))
        return Table.of_sites(self.by, names, zip(self.sites, rows, strict=True))

    def item_table(self, count: int = 10) -> Table:
        rows = (
            [topic + 1, rank + 1, self.items[n], self.components[topic, n]]
            for topic, ranked in enumerate(self._ranked(count))
            for rank, n in enumerate(ranked)
        )
        return Table.of(["topic", "rank", "item", "weight"], rows)

    def overview(self, count: int = 10) -> Table:
        sizes = np.bincount(self.dominant, minlength=len(self.components) + 1)[1:]
        rows = zip(range(1, len(sizes) + 1), sizes, map(" ".join, self.top_items(count)), strict=True)
        return Table.of(["topic", "sites", "items"], rows)

    def map(self, topic: int | None = None) -> Map:
        """Pies of all the topics, or the weight of one."""
        names = [f"{n}: {' '.join(items)}" for n, items in enumerate(self.top_items(3), 1)]
        places, caption = places_of(self.sites), f"{self.method.upper()} on {self.kind}, by {self.by}."
        caption += " A topic is named by its three most typical items."
        caption += " _ is a word's edge." * (self.kind != "words")
        caption = f"{caption} {explain_signs(names)}".strip()
        if topic is None:
            unit = "words" if self.kind == "words" else "parts of words"
            pies = Shares(places, names, self.weights, self.totals, "Topic", f"{unit} counted")
            return Map(pies, f"{len(names)} topics", caption)
        if not 1 <= topic <= len(names):
            raise DialectNormError(f"there is no topic {topic}. They are numbered from 1 to {len(names)}.")
        weights = np.where(self.weights.any(axis=1), self.weights[:, topic - 1], np.nan)
        return Map(Values(places, weights, "Weight", (0, 1)), f"Topic {names[topic - 1]}", caption)

    def _ranked(self, count: int) -> list[np.ndarray]:
        """By weight alone, every topic of LDA would start with the language's commonest words."""
        logs = np.log(self.components + 1e-12)
        relevance = logs - (1 - RELEVANCE) * np.log(self.components.mean(axis=0) + 1e-12)
        ranked = np.argsort(-relevance, axis=1, kind="stable")[:, :count]
        return [row[own[row] > 1e-7] for row, own in zip(ranked, self.components, strict=True)]


def fit_topics(survey: Survey, k: int | None = None, method: str = "nmf", items: str = "words") -> Topics:
    """NMF works on tf-idf with logarithmic counts, and LDA on the counts. Neither draws anything at random."""
    wanted = k or max(2, min(USUAL_COMPONENTS, len(survey.sites)))
    _check(survey, [wanted], [method])
    documents = _Documents(survey, items, wanted)
    if documents.most < 2:
        raise DialectNormError(
            f"{survey.origin.name}: the sites do not differ in how often they say the {items}, so there are no topics."
        )
    if k and documents.most < k:
        notice(f"The sites' {items} make {documents.most} different topics, not {k}.")
    return documents.fit(min(wanted, documents.most), [method])[0]


def sweep_topics(
    survey: Survey,
    components: Sequence[int] | None = None,
    methods: Sequence[str] | None = None,
    items: Sequence[str] | None = None,
) -> Table:
    """A row for each setting. `overlap` needs nothing, `moran` coordinates, and the other two dialect areas."""
    components, methods, items = components or COMPONENTS, methods or METHODS, items or ITEMS
    _check(survey, [min(components)], methods)
    around = Neighbourhood.of(survey.sites, "") if has_places(survey.sites) else None
    rows = []
    for kind in progress(items, "Sweeping", "kinds of item"):
        documents = _Documents(survey, kind, max(components))
        for topics in (fit for k in components if k <= documents.most for fit in documents.fit(k, methods)):
            k = len(topics.components)
            moran = around.morans_i(around.means(topics.weights)).mean() if around else None
            directions = unit_rows(topics.components)
            overlap = (directions @ directions.T)[np.triu_indices(k, 1)].mean()
            rows.append([topics.method, kind, k, overlap, moran, *(topics.agreement() or (None, None))[:2]])
    if not rows:
        raise DialectNormError(
            f"{survey.origin.name}: the sites differ too little for {min(components)} topics."
        )
    rows.sort(key=lambda row: methods.index(row[0]))
    return Table.of(["method", "items", "components", "overlap", "moran", "v_measure", "adjusted_rand"], rows)


def _check(survey: Survey, components: Sequence[int], methods: Sequence[str]) -> None:
    if unknown := set(methods) - set(METHODS):
        raise DialectNormError(f'no method "{min(unknown)}". The choices are: {", ".join(METHODS)}.')
    if min(components) < 2:
        raise DialectNormError("a topic model has two components or more.")
    survey.require_sites(max(components), f"finding {max(components)} topics")


class _Documents:
    def __init__(self, survey: Survey, kind: str, most: int) -> None:
        items, counts = count_items(survey, kind)
        kept = commonest(counts, MOST_ITEMS)
        self.survey, self.kind, self.items = survey, kind, [items[n] for n in kept]
        self.counts = counts.tocsc()[:, kept].toarray().astype(np.float32, order="C")
        said = self.counts > 0
        rarity = 1 + np.log((1 + len(said)) / (1 + said.sum(axis=0)), dtype=np.float32)
        self._factorize = Factorizer(unit_rows((np.log(np.maximum(self.counts, 1)) + said) * rarity), most)
        self.most = self._factorize.rank

    def fit(self, k: int, methods: Sequence[str]) -> list[Topics]:
        weights, components = self._factorize(k)
        # The scale of a component is arbitrary, so a site's weight is the mass that the component gives it.
        masses = weights * components.sum(axis=1)
        fits = (
            fit_lda(self.counts, masses) if method == "lda" else (masses, components) for method in methods
        )
        return [self._topics(method, *fit) for method, fit in zip(methods, fits, strict=True)]

    def _topics(self, method: str, weights: np.ndarray, components: np.ndarray) -> Topics:
        weights, components = (
            m / np.maximum(m.sum(axis=1, keepdims=True, dtype=float), 1e-30) for m in (weights, components)
        )
        weights[~self.counts.any(axis=1)] = 0
        order = np.argsort(-weights.sum(axis=0), kind="stable")
        by, sites, totals = self.survey.by, self.survey.sites, self.counts.sum(axis=1)
        return Topics(method, self.kind, by, sites, self.items, weights[:, order], components[order], totals)
