"""Inferring entries from a graph, by any method."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extract

from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold, tidy
from dialect_norm.core.progress import notice
from dialect_norm.lexicon.dictionary import Entry, Lexicon, Triple
from dialect_norm.lexicon.graph.graph import Graph
from dialect_norm.lexicon.graph.hubs import MAX_PAIRS, crowded_pivots, find_hubs, without_nodes
from dialect_norm.lexicon.graph.walk import MAX_LENGTH
from dialect_norm.lexicon.inference import heuristics
from dialect_norm.lexicon.inference.candidates import Candidates
from dialect_norm.lexicon.inference.fusion import with_neural
from dialect_norm.lexicon.inference.ranker import TranslationRanker
from dialect_norm.lexicon.languages import language_of
from dialect_norm.lexicon.pos import CONTENT
from dialect_norm.lexicon.readers.files import Lemmas

if TYPE_CHECKING:
    from dialect_norm.lexicon.neural.model import MultiWayModel

METHODS = ("ranker", "pivot", "otic", "cycle", "path", "neural")
GIVEN = ("given dictionary",)  # the evidence of an entry that is not inferred
DIGITS = 4  # of a confidence, so that a written file and a threshold agree


@dataclass(frozen=True)
class Search:
    """How entries are inferred."""

    method: str = "ranker"
    threshold: float | None = None  # by default the method's own
    pivots: Sequence[str] = ()  # the only languages that paths may pass through; by default all
    length: int = heuristics.PATH_LENGTH  # the most dictionaries on a path, for the path method
    n_best: int = 10  # of a neural model's candidates for a word
    new_only: bool = False  # leave out the entries of a given dictionary of the pair

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise DialectNormError(f'no method "{self.method}". The methods are: {", ".join(METHODS)}.')
        if not 2 <= self.length <= MAX_LENGTH:
            raise DialectNormError(f"a path's length is {self.length}, and must be from 2 to {MAX_LENGTH}.")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise DialectNormError(f"the threshold is {self.threshold}, and must be from 0 to 1.")


@dataclass
class Inducer:
    """A graph, with the ranker that it teaches when one is first needed.

    `lemmas` add to the graph's words those that a neural `model` may translate and write.
    """

    graph: Graph
    model: "MultiWayModel | None" = None
    lemmas: Lemmas = field(default_factory=dict)
    _named_hubs: set[str] = field(default_factory=set, init=False, repr=False)

    @cached_property
    def ranker(self) -> TranslationRanker:
        return TranslationRanker.train(without_nodes(self.graph, find_hubs(self.graph)))

    @collector_paused()
    def induce(
        self, source: str, target: str, search: Search | None = None, words: Iterable[str] | None = None
    ) -> Lexicon:
        """Entries for all the source language's words, or for these. Given entries have confidence 1."""
        search, source, target = search or Search(), language_of(source), language_of(target)
        words = None if words is None else list(words)
        self.check(source, target, search)
        if search.method == "neural":
            lexicon = self._neural(source, target, search, words)
        elif self.model and {source, target} <= set(self.model.info.languages):
            lexicon = with_neural(
                self._inferred(source, target, search, words, 0.0),
                self._neural(source, target, search, words),
            )
        else:
            if self.model:
                notice(f"The neural model lacks {source} or {target}, so that pair has only the graph.")
            lexicon = self._inferred(source, target, search, words, search.threshold)
        threshold = lexicon.threshold if search.threshold is None else search.threshold
        given = self._given(source, target, words)
        entries = [e for e in lexicon.entries if e.confidence >= threshold and e[:3] not in given]
        entries += [] if search.new_only else [Entry(*triple, 1.0, GIVEN) for triple in given]
        return Lexicon(source, target, entries, search.method, lexicon.threshold)

    def look_up(
        self, word: str, source: str, targets: Sequence[str] = (), search: Search | None = None
    ) -> list[Lexicon]:
        """One word in these languages, or in all that the search can reach."""
        search = search or Search()
        if not self.model and not len(self.graph.select([word], self.graph.language(source))):
            known = self.graph.vocabulary.words[self.graph.nodes(self.graph.language(source))]
            near = ", ".join(
                found for found, _, _ in extract(word, sorted(set(known)), scorer=ratio, limit=5)
            )
            raise DialectNormError(f'no dictionary has the {source} word "{word}". The nearest are: {near}.')
        return [
            self.induce(source, code, search, [word]) for code in targets or self.reachable(source, search)
        ]

    def reachable(self, source: str, search: Search | None = None) -> list[str]:
        search, source = search or Search(), language_of(source)
        if self.model and search.method == "neural":
            listed = {*self.graph.languages, *self.lemmas}
            return [code for code in self.model.info.languages if code in listed and code != source]
        a = self.graph.language(source)
        steps = (self._through(a, b, search.pivots).distances[a, b] for b in range(len(self.graph.languages)))
        return [code for code, n in zip(self.graph.languages, steps, strict=True) if 0 < n <= MAX_LENGTH]

    def synonyms(self, language: str) -> Lexicon:
        """The pairs of one language that cycles of four words join, in both orders."""
        number = self.graph.language(language)
        graph = self._without_hubs(self.graph, number)
        found = heuristics.by_cycle(graph, graph.nodes(number), number)
        code = self.graph.languages[number]
        return Lexicon(code, code, _rounded(found).entries(graph), "cycle")

    def holding_out(self, source: str, target: str) -> tuple["Inducer", set[Triple]]:
        """An inducer that never sees the pair's dictionary, and that dictionary as the gold.

        The gold is its nouns, verbs, adjectives and adverbs whose source word the rest of the graph has.
        """
        graph = self.graph
        a, b = graph.language(source), graph.language(target)
        if not graph.sizes[a, b]:
            raise DialectNormError(
                f"there is no {source}-{target} dictionary to hold out. Give one with `gold=`."
            )
        if self.model and sorted((graph.languages[a], graph.languages[b])) in self.model.info.taught:
            raise DialectNormError(
                f"the model has learned {source}-{target} entries, which may be the held-out ones. "
                "Score it on another dictionary, with `gold=`."
            )
        rest = graph.without([(a, b)])
        rest.check_path(a, b, MAX_LENGTH)
        entries = graph.triples(*graph.entries(rest.nodes(a), b))
        return replace(self, graph=rest), {entry for entry in entries if entry[2] in (*CONTENT, "")}

    def check(self, source: str, target: str, search: Search) -> None:
        """Refuse what cannot be done, before any long work."""
        source, target = language_of(source), language_of(target)
        if source == target:
            raise DialectNormError(f"source and target are both {source}. For that, ask for synonyms.")
        if self.model and search.method not in ("ranker", "neural"):
            raise DialectNormError(f"the method {search.method} uses no neural model. Leave out `model=`.")
        if search.method == "neural":
            if not self.model:
                raise DialectNormError("the neural method needs a model. Give one with `model=`.")
            self.model.labels(source, target)
        else:
            a, b = self.graph.language(source), self.graph.language(target)
            self._through(a, b, search.pivots).check_path(a, b, MAX_LENGTH)

    def _through(self, a: int, b: int, pivots: Sequence[str]) -> Graph:
        allowed = {a, b, *map(self.graph.language, pivots)}
        return self.graph.only((x, y) for x in allowed for y in allowed) if pivots else self.graph

    def _without_hubs(self, graph: Graph, *ends: int) -> Graph:
        hubs = find_hubs(graph, ends)
        if new := [label for label in graph.vocabulary.labels(hubs) if label not in self._named_hubs]:
            self._named_hubs.update(new)
            notice(
                f"Nothing is inferred through a word that would join over {MAX_PAIRS:,} pairs: {listing(new, 10)}."
            )
        return without_nodes(graph, hubs)

    def _doubt_crowded(self, graph: Graph, found: Candidates, a: int, b: int) -> None:
        """Put below the threshold what rests on one crowded pivot. A method without one recommends all."""
        if not found.threshold or not len(crowded := crowded_pivots(graph, a, b)):
            return
        doubted = found.resting_on(graph, crowded)
        found.confidences = np.where(doubted, found.confidences * found.threshold / 2, found.confidences)
        new = [label for label in graph.vocabulary.labels(crowded) if label not in self._named_hubs]
        if new and doubted.any():
            self._named_hubs.update(new)
            notice(
                "Entries that rest only on a word with many translations on both sides are not recommended: "
                f"{listing(new, 10)}. `threshold=0` keeps them."
            )

    def _inferred(
        self, source: str, target: str, search: Search, words: list[str] | None, least: float | None
    ) -> Lexicon:
        a, b = self.graph.language(source), self.graph.language(target)
        graph = self._without_hubs(self._through(a, b, search.pivots).without([(a, b)]), a, b)
        if np.isinf(graph.distances[a, b]):  # The pair's own dictionary, or a hub, is all that joins them.
            return Lexicon(source, target, [])
        sources = self.graph.select(words, a)
        sources = sources[graph.degrees[sources] > 0]
        if search.method == "ranker":
            found = self.ranker.candidates(graph, sources, a, b)
        elif search.method == "path":
            found = heuristics.by_path(graph, sources, b, search.length)
        else:
            found = getattr(heuristics, f"by_{search.method}")(graph, sources, b)
        self._doubt_crowded(graph, found, a, b)
        least = found.threshold if least is None else least
        entries = {
            entry[:3]: entry for entry in _rounded(found).where(found.confidences >= least).entries(graph)
        }
        for entry in self.ranker.cognates(graph, sources, a, b, found) if search.method == "ranker" else ():
            rival = entries.setdefault(entry[:3], entry)
            entries[entry[:3]] = rival._replace(confidence=max(rival.confidence, entry.confidence))
        return Lexicon(source, target, list(entries.values()), threshold=found.threshold)

    def _neural(self, source: str, target: str, search: Search, words: list[str] | None) -> Lexicon:
        assert self.model is not None
        asked = self.listed(source, needed=words is None)
        if words is not None:
            spellings = {fold(word): word for word in map(tidy, words)}
            asked = {(word, pos) for word, pos in asked if fold(word) in spellings}
            unlisted = spellings.keys() - {fold(word) for word, _ in asked}
            asked |= {(spellings[spelling], "") for spelling in unlisted}
        return self.model.translate(asked, source, target, self.listed(target), search.n_best)

    def listed(self, language: str, needed: bool = True) -> set[tuple[str, str]]:
        """The language's words in the graph and the lemma lists, each with its part of speech."""
        found = set(self.lemmas.get(language, ()))
        if language in self.graph.languages:
            nodes, vocabulary = self.graph.nodes(self.graph.language(language)), self.graph.vocabulary
            found.update(zip(vocabulary.words[nodes], vocabulary.pos_of(nodes), strict=True))
        if needed and not found:
            raise DialectNormError(
                f"no dictionary has words of {language}. Give a list of them with `lemmas=`."
            )
        return found

    def _given(self, source: str, target: str, words: list[str] | None) -> set[Triple]:
        graph = self.graph
        if not {source, target} <= set(graph.languages):
            return set()
        sources = graph.select(words, graph.language(source))
        return set(graph.triples(*graph.entries(sources, graph.language(target))))


def _rounded(found: Candidates) -> Candidates:
    found.confidences = found.confidences.astype(float).round(DIGITS)
    return found
