"""One-to-many links for aligners that make none: an unlinked letter shares its neighbour's link."""

from collections.abc import Callable

import numpy as np

from dialect_norm.alignment.characters.links import GAP, Encoded, Links, owners
from dialect_norm.alignment.characters.sounds import VOWEL, sound_classes

LEAST_WORDS = 3  # distinct ones, so that a single frequent word makes no digraph

# Gets three letters for each link: the unlinked one beside it or GAP, the linked one, and its partner.
Belong = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def add_adjacent_identicals(links: Links, encoded: Encoded) -> Links:
    """`ll` answers to `l` as a whole."""
    return _share_links(links, encoded, lambda unlinked, linked, _: unlinked == linked)


def add_digraphs(links: Links, encoded: Encoded, alphabet: str) -> Links:
    """`ue` answers to `u` as a whole, and `ch` to `k` where most links from c to k have a spare h after them."""
    is_vowel = sound_classes(alphabet) == VOWEL
    is_other = ~is_vowel & np.array([False, *(not character.isspace() for character in alphabet)])

    def belong(unlinked: np.ndarray, linked: np.ndarray, partner: np.ndarray) -> np.ndarray:
        changed = np.flatnonzero(is_other[linked] & is_other[partner] & (linked != partner))
        link = linked[changed] << 21 | partner[changed]
        with_it = _frequencies(link << 21 | unlinked[changed])
        habitual = np.zeros(len(linked), bool)
        habitual[changed] = (with_it >= LEAST_WORDS) & (2 * with_it > _frequencies(link))
        return (is_vowel[unlinked] & is_vowel[linked] & is_vowel[partner]) | (habitual & is_other[unlinked])

    return _share_links(links, encoded, belong)


def _frequencies(codes: np.ndarray) -> np.ndarray:
    _, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
    return counts[which]


def _share_links(links: Links, encoded: Encoded, belong: Belong) -> Links:
    for side in (encoded, encoded.flipped()):
        here, there = links.places(side)
        word = np.append(owners(side.source_ends), -1)  # the last entry lies beyond both ends
        degree = np.bincount(here, minlength=len(word))
        single = degree[here] == 1
        linked, partner = here[single], there[single]
        for beside in (linked + 1, linked - 1):
            free = (degree[beside] == 0) & (word[beside] == word[linked])
            letters = np.where(free, np.append(side.sources, GAP)[beside], GAP)
            shared = belong(letters, side.sources[linked], side.targets[partner])
            here, there = np.append(here, beside[shared]), np.append(there, partner[shared])
            degree[beside[shared]] = 1
        links = Links.from_places(there, here, side.flipped())
    return links
