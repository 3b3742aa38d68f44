"""Combining the links of the two directions."""

import numba
import numpy as np

from dialect_norm.alignment.characters.links import Encoded, Links
from dialect_norm.alignment.settings import Symmetrization

FORWARD, REVERSE, BOTH = 1, 2, 3


def symmetrize(forward: Links, reverse: Links, encoded: Encoded, how: Symmetrization | str) -> Links:
    """One set of links from those of both directions, each given as (dialect, standard)."""
    width = len(encoded.targets) + 1
    codes = [source * width + target for source, target in (forward.places(encoded), reverse.places(encoded))]
    union, which = np.unique(np.concatenate(codes), return_inverse=True)
    found_by = np.zeros(len(union), np.int64)
    found_by[which[: len(codes[0])]] |= FORWARD
    found_by[which[len(codes[0]) :]] |= REVERSE
    source, target = np.divmod(union, width)
    if how == Symmetrization.GROW_DIAG_FINAL_AND:
        ends = np.searchsorted(source, encoded.source_ends)
        kept = _grow_diag_final_and(source, target, ends, found_by, len(encoded.sources), width)
    else:
        needed = {Symmetrization.UNION: 0, Symmetrization.FORWARD: FORWARD, Symmetrization.REVERSE: REVERSE}
        mask = needed.get(Symmetrization(how), BOTH)
        kept = found_by & mask == mask
    return Links.from_places(source[kept], target[kept], encoded)


@numba.njit(cache=True)
def _grow_diag_final_and(
    source: np.ndarray, target: np.ndarray, ends: np.ndarray, found_by: np.ndarray, height: int, width: int
) -> np.ndarray:
    """Which links of the sorted union are kept (Koehn et al. 2005)."""
    kept = np.zeros(len(source), np.bool_)
    source_linked, target_linked = np.zeros(height, np.bool_), np.zeros(width, np.bool_)
    for link in range(len(source)):
        if found_by[link] == BOTH:
            kept[link] = source_linked[source[link]] = target_linked[target[link]] = True
    for pair in range(len(ends) - 1):
        first, end = ends[pair], ends[pair + 1]
        growing = True
        while growing:
            growing = False
            for link in range(first, end):
                if source_linked[source[link]] and target_linked[target[link]]:
                    continue
                other = link
                while other > first and source[other - 1] >= source[link] - 1:
                    other -= 1
                while other < end and source[other] <= source[link] + 1:
                    if kept[other] and abs(target[other] - target[link]) <= 1:
                        kept[link] = source_linked[source[link]] = target_linked[target[link]] = True
                        growing = True
                        break
                    other += 1
        for direction in (FORWARD, REVERSE):
            for link in range(first, end):
                free = not (source_linked[source[link]] or target_linked[target[link]])
                if free and found_by[link] == direction:
                    kept[link] = source_linked[source[link]] = target_linked[target[link]] = True
    return kept
