"""The graph of words that dictionaries link. A word is a spelling with a language and a part of speech."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, shortest_path

from dialect_norm.core.arrays import spread
from dialect_norm.core.collector import collector_paused
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold, tidy
from dialect_norm.lexicon.dictionary import Dictionary, Triple
from dialect_norm.lexicon.graph.capitals import with_shared_case
from dialect_norm.lexicon.graph.missing_pos import with_pos
from dialect_norm.lexicon.graph.spelling import packed, spelling_keys
from dialect_norm.lexicon.languages import language_of
from dialect_norm.lexicon.pos import CONTENT
from dialect_norm.lexicon.readers.files import read_dictionaries

Pair = tuple[int, int]  # positions in `Vocabulary.languages`


@dataclass(eq=False)
class Vocabulary:
    """The nodes, by part of speech and then by spelling key, so that look-alikes of all languages are near."""

    languages: list[str]
    pos_names: list[str]
    words: np.ndarray  # [nodes] of str
    language: np.ndarray  # [nodes]
    pos: np.ndarray  # [nodes]
    letters: np.ndarray  # see `spelling.packed`
    starts: np.ndarray
    _spellings: dict[int, dict[str, list[int]]] = field(default_factory=dict, init=False, repr=False)

    def by_spelling(self, language: int) -> dict[str, list[int]]:
        """One language's nodes by their folded spelling."""
        if language not in self._spellings:
            nodes, found = self.by_language[language], defaultdict(list)
            for node, word in zip(nodes.tolist(), map(fold, self.words[nodes]), strict=True):
                found[word].append(node)
            self._spellings[language] = dict(found)
        return self._spellings[language]

    @cached_property
    def by_language(self) -> list[np.ndarray]:
        return [np.flatnonzero(self.language == language) for language in range(len(self.languages))]

    @cached_property
    def spaces(self) -> np.ndarray:
        """How many each node has."""
        return np.diff(np.searchsorted(np.flatnonzero(self.letters == ord(" ")), self.starts))

    @cached_property
    def content_pos(self) -> np.ndarray:
        """For each part of speech its place in CONTENT, then proper nouns, then all others."""
        kinds = (*CONTENT, "properNoun")
        return np.array([kinds.index(name) if name in kinds else len(kinds) for name in self.pos_names])

    def pos_of(self, nodes: np.ndarray) -> list[str]:
        return np.array(self.pos_names, object)[self.pos[nodes]].tolist()

    def label(self, node: int) -> str:
        return f"{self.languages[self.language[node]]}:{self.words[node]}"

    def labels(self, nodes: np.ndarray) -> list[str]:
        prefixes = np.array([f"{code}:" for code in self.languages], object)
        return (prefixes[self.language[nodes]] + self.words[nodes]).tolist()


@dataclass(eq=False)
class Graph:
    """`links` is symmetric. A node whose dictionaries are all hidden has no links, and counts as absent."""

    vocabulary: Vocabulary
    links: csr_array
    pairs: np.ndarray  # for each link, its two languages as one number
    sizes: np.ndarray  # the number of entries between each two languages

    @classmethod
    @collector_paused()
    def read(
        cls, paths: Iterable[str | Path], encoding: str | None = None, leave_out: Collection[Path] = ()
    ) -> "Graph":
        """From dictionary files and folders of them."""
        return cls.of(read_dictionaries(paths, encoding, leave_out))

    @classmethod
    def of(cls, dictionaries: Sequence[Dictionary]) -> "Graph":
        """Dictionaries of one pair are merged, and their order makes no difference."""
        dictionaries = with_pos(with_shared_case(dictionaries))
        languages = sorted({code for d in dictionaries for code in (d.source, d.target)})
        numbers = count()
        ids: list[dict[tuple[str, str], int]] = [defaultdict(numbers.__next__) for _ in languages]

        def nodes_of(side: Dictionary) -> np.ndarray:
            words = zip(side.source_words, side.source_pos, strict=True)
            return np.fromiter(map(ids[languages.index(side.source)].__getitem__, words), np.int32, len(side))

        ends = [(nodes_of(d), nodes_of(d.reversed())) for d in dictionaries if d.source != d.target]
        if not any(len(left) for left, _ in ends):
            raise DialectNormError("the dictionaries hold no entry between two different languages.")
        vocabulary, renumbered = _vocabulary(languages, ids)
        left, right = (renumbered[np.concatenate(side)] for side in zip(*ends, strict=True))
        size = len(renumbered)
        both = np.concatenate([left, right]), np.concatenate([right, left])
        links = csr_array((np.ones(len(both[0]), bool), both), (size, size))
        links.sum_duplicates()
        owners = np.repeat(vocabulary.language, np.diff(links.indptr))
        width = len(languages)
        pairs = owners * width + vocabulary.language[links.indices]
        return cls(vocabulary, links, pairs, np.bincount(pairs, minlength=width**2).reshape(width, width))

    @property
    def languages(self) -> list[str]:
        return self.vocabulary.languages

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.diff(self.links.indptr)

    @cached_property
    def distances(self) -> np.ndarray:
        """How many dictionaries lie between each two languages, or infinity."""
        return shortest_path(csr_array(self.sizes > 0), unweighted=True)

    def language(self, name: str) -> int:
        code = language_of(name)
        if code not in self.languages:
            raise DialectNormError(f'no dictionary has "{name}". They have: {", ".join(self.languages)}.')
        return self.languages.index(code)

    def joined(self, source: int, target: int, hidden: Iterable[Pair]) -> bool:
        """Whether a path stays between two languages when these dictionaries are hidden."""
        groups = connected_components(csr_array(self.sizes * self._shown(hidden)), directed=False)[1]
        return bool(groups[source] == groups[target])

    def check_path(self, source: int, target: int, longest: int) -> None:
        a, b, steps = self.languages[source], self.languages[target], self.distances[source]
        if np.isinf(steps[target]):
            linked = [code for code, n in zip(self.languages, steps, strict=True) if 0 < n < np.inf]
            raise DialectNormError(
                f"there is no path from {a} to {b}: the dictionaries link {a} with "
                f"{', '.join(linked) or 'no other language'}. Add a dictionary that joins the two sides."
            )
        if steps[target] > longest:
            raise DialectNormError(
                f"the shortest path from {a} to {b} takes {steps[target]:.0f} dictionaries, and the limit is "
                f"{longest}. Add a dictionary that shortens it."
            )

    def nodes(self, language: int) -> np.ndarray:
        """The words of a language that some dictionary has."""
        nodes = self.vocabulary.by_language[language]
        return nodes[self.degrees[nodes] > 0]

    def select(self, words: Iterable[str] | None, language: int) -> np.ndarray:
        """These words in each of their parts of speech, or all. Case counts only where it tells words apart."""
        if words is None:
            return self.nodes(language)
        vocabulary, chosen = self.vocabulary, []
        for word in map(tidy, words):
            found = [
                node for node in vocabulary.by_spelling(language).get(fold(word), ()) if self.degrees[node]
            ]
            chosen += [node for node in found if vocabulary.words[node] == word] or found
        return np.unique(np.array(chosen, np.int64))

    def neighbours(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each link of the nodes, as a position in `nodes` and the node at its other end."""
        fans = self.degrees[nodes]
        links = spread(self.links.indptr[nodes], fans)
        return np.repeat(np.arange(len(nodes)), fans), self.links.indices[links]

    def with_neighbours(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Like `neighbours`, as if each node had a link to itself too."""
        rows, ends = self.neighbours(nodes)
        return np.concatenate([np.arange(len(nodes)), rows]), np.concatenate([nodes, ends])

    def pair_keys(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """One number for each pair of nodes, in the pairs' order. Division by the number of nodes undoes it."""
        return first.astype(np.int64) * len(self.degrees) + second

    def entries(self, nodes: np.ndarray, target: int) -> tuple[np.ndarray, np.ndarray]:
        """The nodes' own entries in the target language, with the same part of speech on both sides."""
        rows, ends = self.neighbours(nodes)
        pos = self.vocabulary.pos
        kept = (self.vocabulary.language[ends] == target) & (pos[ends] == pos[nodes[rows]])
        return nodes[rows[kept]], ends[kept]

    def triples(self, sources: np.ndarray, targets: np.ndarray) -> list[Triple]:
        words = self.vocabulary.words
        return list(zip(words[sources], words[targets], self.vocabulary.pos_of(sources), strict=True))

    def without(self, pairs: Iterable[Pair]) -> "Graph":
        """The graph with these dictionaries hidden."""
        return self._showing(self._shown(pairs))

    def only(self, pairs: Iterable[Pair]) -> "Graph":
        """The graph with all other dictionaries hidden."""
        return self._showing(~self._shown(pairs))

    def _shown(self, hidden: Iterable[Pair]) -> np.ndarray:
        shown = np.ones_like(self.sizes, bool)
        for a, b in hidden:
            shown[a, b] = shown[b, a] = False
        return shown

    def _showing(self, shown: np.ndarray) -> "Graph":
        if not self.sizes[~shown].any():
            return self
        starts, ends, pairs = _kept_links(self.links.indptr, self.links.indices, self.pairs, shown.ravel())
        links = csr_array((self.links.data[: len(ends)], ends, starts), self.links.shape)
        return Graph(self.vocabulary, links, pairs, self.sizes * shown)


@njit(cache=True)
def _kept_links(
    starts: np.ndarray, ends: np.ndarray, pairs: np.ndarray, shown: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    before = np.zeros(len(ends) + 1, starts.dtype)  # how many links are kept before each
    kept_ends, kept_pairs = np.empty_like(ends), np.empty_like(pairs)
    for link in range(len(ends)):
        kept_ends[before[link]], kept_pairs[before[link]] = ends[link], pairs[link]
        before[link + 1] = before[link] + shown[pairs[link]]
    return before[starts], kept_ends[: before[-1]], kept_pairs[: before[-1]]


def _vocabulary(languages: list[str], ids: list[dict[tuple[str, str], int]]) -> tuple[Vocabulary, np.ndarray]:
    """The sorted nodes, and the place among them of each id."""
    words = [word for known in ids for word, _ in known]
    tags = [pos for known in ids for _, pos in known]
    language = np.repeat(np.arange(len(ids), dtype=np.int32), [len(known) for known in ids])
    pos_names = sorted(set(tags))
    pos = np.fromiter(map({name: n for n, name in enumerate(pos_names)}.__getitem__, tags), np.int32)
    keys = spelling_keys(words)
    names = list(map("\t".join, zip(keys, words, strict=True)))
    order = np.array(sorted(range(len(words)), key=names.__getitem__))
    order = order[np.argsort(pos[order], kind="stable")]
    numbers = np.array([number for known in ids for number in known.values()])
    renumbered = np.argsort(numbers[order]).astype(np.int32)
    spellings = packed(np.array(keys, object)[order].tolist())
    sorted_words = np.array(words, object)[order]
    return Vocabulary(languages, pos_names, sorted_words, language[order], pos[order], *spellings), renumbered
