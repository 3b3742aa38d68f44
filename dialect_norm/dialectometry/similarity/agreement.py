"""How well a grouping of the sites agrees with what is known about them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import log
from typing import Any, NamedTuple

from dialect_norm.dialectometry.counts.sites import Site


class Agreement(NamedTuple):
    v_measure: float
    adjusted_rand: float
    sites: int  # those that have the fact
    classes: int

    def __str__(self) -> str:
        return (
            f"V-measure {self.v_measure:.3f}, adjusted Rand index {self.adjusted_rand:.3f} "
            f"({self.classes} classes, {self.sites:,} sites)."
        )


def agreement(groups: Sequence[int], known: Sequence[Any]) -> Agreement | None:
    """None if fewer than two classes are known, or if no two sites share one."""
    pairs = [(str(value), group) for value, group in zip(known, groups, strict=True) if value is not None]
    classes = len({value for value, _ in pairs})
    if not 2 <= classes < len(pairs):
        return None
    # Both follow from three tallies. scikit-learn takes longer to load than a report takes to cluster.
    tallies = [Counter(keys) for keys in (pairs, *zip(*pairs, strict=True))]
    joint, first, second = (-sum(n * log(n / len(pairs)) for n in tally.values()) for tally in tallies)
    both, ours, theirs = (_pairs(tally.elements()) for tally in tallies)
    chance = ours * theirs / _pairs(None for _ in pairs)
    rand = (both - chance) / ((ours + theirs) / 2 - chance)
    return Agreement(max(0.0, 2 - 2 * joint / (first + second)), rand, len(pairs), classes)


def place_mates(groups: Sequence[int], sites: Sequence[Site]) -> tuple[float, float] | None:
    """How often two sites of one location share a group, and how often any two do. None without such pairs."""
    known = [(site.location, group) for site, group in zip(sites, groups, strict=True) if site.location]
    mates = _pairs(location for location, _ in known)
    if not mates:
        return None
    return _pairs(known) / mates, _pairs(group for _, group in known) / _pairs(None for _ in known)


def _pairs(keys: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())
