"""How well a grouping of the sites agrees with what is known about them."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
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
    """None if fewer than two classes are known."""
    pairs = [(str(value), group) for value, group in zip(known, groups, strict=True) if value is not None]
    classes = len({value for value, _ in pairs})
    if classes < 2:
        return None
    from sklearn.metrics import adjusted_rand_score, v_measure_score

    sides = list(zip(*pairs, strict=True))
    # A class of one is usual here, and scikit-learn takes many of them for a sign of a regression target.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return Agreement(v_measure_score(*sides), adjusted_rand_score(*sides), len(pairs), classes)


def place_mates(groups: Sequence[int], sites: Sequence[Site]) -> tuple[float, float] | None:
    """How often two sites of one location share a group, and how often any two do. None without such pairs."""
    known = [(site.location, group) for site, group in zip(sites, groups, strict=True) if site.location]
    mates = _pairs(location for location, _ in known)
    if not mates:
        return None
    return _pairs(known) / mates, _pairs(group for _, group in known) / _pairs(None for _ in known)


def _pairs(keys: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())
