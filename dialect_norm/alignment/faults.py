"""The four faults by which Scherrer (2023) judges a character alignment that has no gold standard."""

from dataclasses import astuple, dataclass

import numpy as np

from dialect_norm.alignment.characters.links import encode, owners
from dialect_norm.alignment.characters.sounds import vowel_with_consonant
from dialect_norm.alignment.corpus_links import CorpusLinks
from dialect_norm.core.tables import table_lines


@dataclass(frozen=True)
class Faults:
    """In percent, over whole utterances with a boundary symbol between words and at both ends."""

    unaligned_source: float  # of dialect characters
    unaligned_target: float  # of standard characters
    vowel_consonant: float  # of links
    crossing: float  # of the pairs of links within an utterance

    def __str__(self) -> str:
        names = ("Unaligned dialect characters", "Unaligned standard characters", "Vowel-to-consonant links")
        rows = zip((*names, "Crossing link pairs"), astuple(self), strict=True)
        return "\n".join(table_lines(((name, f"{share:.2f}%") for name, share in rows), right=[1]))


def count_faults(aligned: CorpusLinks) -> Faults:
    alphabet, encoded = encode(aligned.pairs)
    source, target = aligned.links.places(encoded)
    counts = aligned.counts
    weights = counts[aligned.links.pair]
    boundaries = (np.diff(aligned.ends) + 1) * aligned.by_word  # (utterances,), each linked
    inside = np.diff(aligned.links.ends)[aligned.occurrences]
    links = np.bincount(owners(aligned.ends), inside) + boundaries
    unaligned = []
    for places, ends in ((source, encoded.source_ends), (target, encoded.target_ends)):
        characters = counts[owners(ends)]
        unlinked = characters[np.bincount(places, minlength=len(characters)) == 0]
        unaligned.append(_percent(unlinked.sum(), characters.sum() + boundaries.sum()))
    mixed = vowel_with_consonant(alphabet)[encoded.sources[source], encoded.targets[target]]
    return Faults(
        unaligned[0],
        unaligned[1],
        _percent(weights[mixed].sum(), links.sum()),
        _percent(_crossings(target, weights), (links * (links - 1) / 2).sum()),
    )


def _crossings(target: np.ndarray, weights: np.ndarray) -> float:
    """Links are sorted by source, so a link crosses every later one that has an earlier target."""
    earliest_from = np.append(np.minimum.accumulate(target[::-1])[::-1], np.iinfo(np.int64).max)
    open_links, distance, total = np.arange(len(target)), 1, 0.0
    while len(open_links := open_links[target[open_links] > earliest_from[open_links + distance]]):
        total += weights[open_links[target[open_links] > target[open_links + distance]]].sum()
        distance += 1
    return total


def _percent(part: float, whole: float) -> float:
    return float(100 * part / whole) if whole else 0.0
