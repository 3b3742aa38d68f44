"""The character links of a whole corpus. Each distinct pair is aligned once."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np

from dialect_norm.alignment.characters.links import Links, owners
from dialect_norm.alignment.settings import AlignSettings, Unit
from dialect_norm.core.corpus import Corpus, Utterance
from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.facts import fact_values
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice, progress
from dialect_norm.text.ordering import natural_key

BOUNDARY = " "
UNKNOWN = "unknown"  # the group of utterances that lack the fact
_BATCH = 2000  # utterances


@dataclass(frozen=True, eq=False)
class CorpusLinks:
    """Utterance u is the pairs numbered `occurrences[ends[u] : ends[u + 1]]`, and pair k has `links[k]`.

    With the unit `word`, a pair is a token and its standard form, and the boundaries around it are linked.
    With the unit `utterance`, it is a whole utterance, boundaries included.
    """

    utterances: list[Utterance]
    pairs: list[tuple[str, str]]
    links: Links
    occurrences: np.ndarray
    ends: np.ndarray
    by_word: bool

    @property
    def counts(self) -> np.ndarray:
        """How often each pair occurs."""
        return np.bincount(self.occurrences, minlength=len(self.pairs))

    def groups(self, by: str | None) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """For each speaker, location, area, file or value of a fact: its name, its pairs and their counts."""
        for name, members in group_utterances(self.utterances, by).items():
            places = np.concatenate([self.occurrences[self.ends[u] : self.ends[u + 1]] for u in members])
            yield name, *np.unique(places, return_counts=True)

    def texts(self) -> Iterator[tuple[str, str]]:
        """Both sides of each utterance, with a boundary between words and at both ends."""
        for start, end in pairwise(self.ends.tolist()):
            pairs = [self.pairs[pair] for pair in self.occurrences[start:end].tolist()]
            yield _join(pairs) if self.by_word else pairs[0]

    def utterance_links(self) -> Iterator[Links]:
        """The links between the characters of `texts`, for one batch of utterances after another."""
        lengths = np.array([(len(dialect), len(standard)) for dialect, standard in self.pairs]).T
        for first in range(0, len(self.utterances), _BATCH):
            ends = self.ends[first : first + _BATCH + 1]
            pairs, ends = self.occurrences[ends[0] : ends[-1]], ends - ends[0]
            links = self.links.take(pairs)
            if not self.by_word:
                yield links
                continue
            utterance, word, size = owners(ends), links.pair, len(ends) - 1
            sides = []
            for positions, widths in zip((links.source, links.target), lengths[:, pairs] + 1, strict=True):
                running = np.append(0, np.cumsum(widths))
                after = running[1:] - running[ends[utterance]]  # the boundary after each word
                inside = positions + (after - widths + 1)[word]
                sides.append(np.concatenate([np.zeros(size, np.int64), inside, after]))
            yield Links.of(
                np.concatenate([np.arange(size), utterance[word], utterance]), sides[0], sides[1], size
            )


def align_corpus(
    corpus: Corpus,
    settings: AlignSettings | None = None,
    *,
    train_by: str | None = None,
    lowercase: bool = False,
) -> CorpusLinks:
    """Link the characters of every utterance, with one aligner or with one for each group of `train_by`."""
    from dialect_norm.alignment.aligners import align_pairs  # It loads a compiler.

    settings = settings or AlignSettings()
    utterances = [utterance for utterance in corpus if utterance.standard is not None and utterance.dialect]
    if not utterances:
        raise DialectNormError(f"{corpus.origin.name}: has no utterance with a standard layer to align.")
    if len(utterances) < len(corpus):
        notice(f"Utterances with no standard layer were left out: {len(corpus) - len(utterances):,}.")
    by_word = settings.unit == Unit.WORD
    pairs: list[tuple[str, str]] = []
    links, numbered = [], [[0]] * len(utterances)
    groups = group_utterances(utterances, train_by).values()
    for members in progress(groups, "Aligning", "groups") if len(groups) > 1 else groups:
        numbers: dict[tuple[str, str], int] = defaultdict(count(len(pairs)).__next__)
        for member in members:
            words = merged_pairs(utterances[member])
            numbered[member] = list(map(numbers.__getitem__, words if by_word else [_join(words)]))
        counts = np.bincount(np.array([n for member in members for n in numbered[member]]) - len(pairs))
        distinct = [
            (_clean(dialect, lowercase), _clean(standard, lowercase)) for dialect, standard in numbers
        ]
        links.append(align_pairs(distinct, counts, settings))
        pairs += distinct
    occurrences = np.array([number for numbers_of in numbered for number in numbers_of])
    ends = np.cumsum([0, *map(len, numbered)])
    return CorpusLinks(utterances, pairs, Links.joined(links), occurrences, ends, by_word)


def group_utterances(utterances: list[Utterance], by: str | None) -> dict[str, list[int]]:
    """The numbers of the utterances of each speaker, location, area, file, or value of a speaker fact."""
    if by is None or by == "corpus":
        return {"corpus": list(range(len(utterances)))}
    groups: dict[str, list[int]] = defaultdict(list)
    for number, value in enumerate(fact_values(utterances, by, f'the corpus has no "{by}" to group by.')[1]):
        groups[UNKNOWN if value is None else str(value)].append(number)
    return {name: groups[name] for name in sorted(groups, key=natural_key)}


def merged_pairs(utterance: Utterance) -> list[tuple[str, str]]:
    """A token with no counterpart shares a pair with its neighbour, whose standard form may be its own too."""
    pairs = list(utterance.pairs())
    if all(utterance.dialect) and all(utterance.standard or ()):
        return pairs
    merged: list[tuple[list[str], list[str]]] = []
    for pair in pairs:
        if not merged or (all(pair) and all(merged[-1])):
            merged.append(([], []))
        for side, form in zip(merged[-1], pair, strict=True):
            side.extend(form.split())
    return [(BOUNDARY.join(dialect), BOUNDARY.join(standard)) for dialect, standard in merged]


def _join(pairs: list[tuple[str, str]]) -> tuple[str, str]:
    dialect, standard = (BOUNDARY.join(["", *side, ""]) for side in zip(*pairs, strict=True))
    return dialect, standard


def _clean(text: str, lowercase: bool) -> str:
    return fold(text) if lowercase else unicodedata.normalize("NFC", text)
