"""String pairs and the links between their characters, as flat arrays for the inner loops."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dialect_norm.core.arrays import code_points, spread

Pairs = Sequence[tuple[str, str]]

GAP = 0  # the id of "no character"


class Encoded(NamedTuple):
    """Both sides of many pairs as character ids. Pair k is `sources[source_ends[k] : source_ends[k + 1]]`."""

    sources: np.ndarray
    source_ends: np.ndarray
    targets: np.ndarray
    target_ends: np.ndarray

    def flipped(self) -> "Encoded":
        return Encoded(self.targets, self.target_ends, self.sources, self.source_ends)


def encode(pairs: Pairs) -> tuple[str, Encoded]:
    """The alphabet of both sides, whose first character has the id 1, and the pairs in those ids."""
    return encode_sides([pair[0] for pair in pairs], [pair[1] for pair in pairs])


def encode_sides(*sides: Sequence[str]) -> tuple[str, Encoded]:
    """The same for sources and targets apart, whose numbers may differ, as `edit_distances` takes them."""
    codes = [code_points("".join(side)) for side in sides]
    used = np.bincount(np.concatenate(codes)) > 0
    alphabet, ids = np.flatnonzero(used), np.cumsum(used)
    sources, targets = (
        (ids[code], np.cumsum([0, *map(len, side)])) for code, side in zip(codes, sides, strict=True)
    )
    return "".join(map(chr, alphabet)), Encoded(*sources, *targets)


def owners(ends: np.ndarray) -> np.ndarray:
    """For each item of a flat array, the number of the run that it lies in."""
    return np.repeat(np.arange(len(ends) - 1), np.diff(ends))


def _picked(ends: np.ndarray, runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of these runs' items in a flat array, and the runs' ends once they are put together."""
    sizes = np.diff(ends)[runs]
    return spread(ends[runs], sizes), np.append(0, np.cumsum(sizes))


@dataclass(frozen=True, eq=False)
class Links:
    """The links of many pairs. `links[k]` lists pair k's as (dialect position, standard position), in order."""

    source: np.ndarray  # (links,)
    target: np.ndarray  # (links,)
    ends: np.ndarray  # (pairs + 1,)

    @classmethod
    def of(cls, pair: np.ndarray, source: np.ndarray, target: np.ndarray, pair_count: int) -> "Links":
        """From links in any order, each with the number of its pair."""
        order = np.lexsort((target, source, pair))
        return cls(source[order], target[order], np.searchsorted(pair[order], np.arange(pair_count + 1)))

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[tuple[int, int]]]) -> "Links":
        source, target = np.array([link for links in lists for link in links], np.int64).reshape(-1, 2).T
        return cls.of(owners(np.cumsum([0, *map(len, lists)])), source, target, len(lists))

    @classmethod
    def from_partners(cls, partners: np.ndarray, source_ends: np.ndarray) -> "Links":
        """From the standard position of every dialect character, which is -1 where it has none."""
        linked = np.flatnonzero(partners >= 0)
        positions = linked - source_ends[owners(source_ends)[linked]]
        return cls(positions, partners[linked], np.searchsorted(linked, source_ends))

    @classmethod
    def from_places(cls, source: np.ndarray, target: np.ndarray, encoded: Encoded) -> "Links":
        """The reverse of `places`, from links in any order."""
        width = len(encoded.targets) + 1
        source, target = np.divmod(np.sort(source * width + target), width)
        ends = np.searchsorted(source, encoded.source_ends)
        pair = owners(ends)
        return cls(source - encoded.source_ends[pair], target - encoded.target_ends[pair], ends)

    @classmethod
    def joined(cls, parts: Sequence["Links"]) -> "Links":
        sizes = np.concatenate([[0], *(np.diff(part.ends) for part in parts)])
        source = np.concatenate([part.source for part in parts])
        return cls(source, np.concatenate([part.target for part in parts]), np.cumsum(sizes))

    def __len__(self) -> int:
        return len(self.ends) - 1

    def __getitem__(self, pair: int) -> list[tuple[int, int]]:
        span = slice(self.ends[pair], self.ends[pair + 1])
        return list(zip(self.source[span].tolist(), self.target[span].tolist(), strict=True))

    @property
    def pair(self) -> np.ndarray:
        """The number of each link's pair."""
        return owners(self.ends)

    def flipped(self) -> "Links":
        return Links.of(self.pair, self.target, self.source, len(self))

    def take(self, pairs: np.ndarray) -> "Links":
        """The links of these pairs, in this order."""
        picked, ends = _picked(self.ends, pairs)
        return Links(self.source[picked], self.target[picked], ends)

    def places(self, encoded: Encoded) -> tuple[np.ndarray, np.ndarray]:
        """Where the two ends of each link lie in `encoded.sources` and `encoded.targets`."""
        pair = self.pair
        return encoded.source_ends[pair] + self.source, encoded.target_ends[pair] + self.target
