"""How well a grouping of the sites agrees with what is known about them."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from dialect_norm.dialectometry.sites import Site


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
    """None if fewer than two classes are known.

    scikit-learn has both measures, but importing it takes longer than clustering a usual corpus.
    """
    pairs = [(str(value), group) for value, group in zip(known, groups, strict=True) if value is not None]
    classes = len({value for value, _ in pairs})
    if classes < 2:
        return None
    sides = list(zip(*pairs, strict=True))
    v_measure = max(0, 2 - 2 * _entropy(pairs) / sum(map(_entropy, sides)))
    first, second = map(_pairs, sides)
    chance, most = first * second / math.comb(len(pairs), 2), (first + second) / 2
    rand = (_pairs(pairs) - chance) / (most - chance) if most != chance else 1.0
    return Agreement(float(v_measure), rand, len(pairs), classes)


def place_mates(groups: Sequence[int], sites: Sequence[Site]) -> tuple[float, float] | None:
    """How often two sites of one location share a group, and how often any two do. None without such pairs."""
    known = [(site.location, group) for site, group in zip(sites, groups, strict=True) if site.location]
    mates = _pairs(location for location, _ in known)
    if not mates:
        return None
    return _pairs(known) / mates, _pairs(group for _, group in known) / _pairs(None for _ in known)


def _pairs(keys: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())


def _entropy(keys: Sequence[Hashable]) -> float:
    return -sum(count * math.log(count / len(keys)) for count in Counter(keys).values()) / len(keys)
