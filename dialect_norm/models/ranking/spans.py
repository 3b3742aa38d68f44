"""Many strings, and parts of them, looked up at once by their hashes. Python would make an object of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat

import numpy as np

from dialect_norm.core.arrays import code_points, spread

# A string's hash is the sum of (letter + 1) * BASE ** place, from place 1, in 64 bits. Two words have the same one
# too seldom to matter: a look-up among a million words errs once in 10 ** 13 times.
BASE = 0x9E3779B97F4A7C15
INVERSE = pow(BASE, -1, 2**64)
BATCH = 4096

Lengths = int | np.ndarray


class _Text:
    """Running sums, from which the hash of any stretch follows in two steps."""

    def __init__(self, text: str) -> None:
        self.text, self.letters = text, code_points(text)
        self.powers, self.inverses = _powers(BASE, len(text) + 1), _powers(INVERSE, len(text) + 1)
        self.sums = np.zeros(len(text) + 1, np.uint64)
        np.cumsum(self.powers[1:] * (self.letters + 1), out=self.sums[1:])


def _powers(base: int, count: int) -> np.ndarray:
    """Many are the products of two short tables, since each step of `cumprod` waits for the one before."""
    low = _first_powers(base)
    if count <= len(low):
        return low[:count]
    high = [pow(base, start, 2**64) for start in range(0, count, len(low))]
    return np.outer(np.array(high, np.uint64), low).ravel()[:count]


@cache
def _first_powers(base: int) -> np.ndarray:
    return np.append(np.uint64(1), np.full(65_535, base, np.uint64)).cumprod()


@dataclass(frozen=True, eq=False)
class Spans:
    """A list of strings, as stretches of one text."""

    source: _Text
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Spans":
        edges = np.zeros(len(texts) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)), out=edges[1:])
        return cls(_Text("".join(texts)), edges[:-1], edges[1:])

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[str]:
        return map(self.source.text.__getitem__, map(slice, self.starts.tolist(), self.ends.tolist()))

    def __getitem__(self, rows: np.ndarray) -> "Spans":
        return Spans(self.source, self.starts[rows], self.ends[rows])

    @property
    def lengths(self) -> np.ndarray:
        return self.ends - self.starts

    @property
    def hashes(self) -> np.ndarray:
        sums = self.source.sums
        return (sums.take(self.ends) - sums.take(self.starts)) * self.source.inverses.take(self.starts)

    def first(self, letters: Lengths) -> "Spans":
        return Spans(self.source, self.starts, np.minimum(self.starts + letters, self.ends))

    def last(self, letters: Lengths) -> "Spans":
        return Spans(self.source, np.maximum(self.ends - letters, self.starts), self.ends)

    def joined(self, sizes: np.ndarray) -> Iterator[str]:
        """One string of every so many, none of which is 0."""
        letters = self.source.letters.take(spread(self.starts, self.lengths))
        ends = np.cumsum(self.lengths)[np.cumsum(sizes) - 1].tolist()
        text = letters.tobytes().decode("utf-32-le", "surrogatepass")
        return (text[start:end] for start, end in zip([0, *ends], ends, strict=False))

    def split(self, separator: str) -> tuple["Spans", np.ndarray]:
        """The parts between separators, and the row of each string's first part. For spans as `of` gives them."""
        cuts = np.flatnonzero(self.source.letters == ord(separator))
        starts, ends = (np.sort(np.append(*edges)) for edges in ((self.starts, cuts + 1), (self.ends, cuts)))
        return Spans(self.source, starts, ends), np.arange(len(self)) + np.searchsorted(cuts, self.starts)


class Joined:
    """For each row, its strings in several `Spans` put together. A plain string is the same in every row."""

    def __init__(self, *parts: "str | Spans | Joined") -> None:
        self.parts: list[str | Spans] = [
            inner for part in parts for inner in (part.parts if isinstance(part, Joined) else [part])
        ]

    def __iter__(self) -> Iterator[str]:
        columns = (repeat(part) if isinstance(part, str) else part for part in self.parts)
        return map("".join, zip(*columns, strict=False))

    @property
    def hashes(self) -> np.ndarray:
        hashes = np.zeros(1, np.uint64)
        for part in reversed(self.parts):
            if isinstance(part, Spans):
                hashes = part.hashes + hashes * part.source.powers.take(part.lengths)
            else:
                for letter in reversed(part):
                    hashes = (hashes + (ord(letter) + 1)) * np.uint64(BASE)
        return hashes


def hashes_of(texts: Sequence[str]) -> np.ndarray:
    """A few at a time, since the running sums take up to 28 bytes a letter."""
    return np.concatenate([Spans.of(texts[n : n + BATCH]).hashes for n in range(0, len(texts) or 1, BATCH)])


def tagged(hashes: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """One hash for a string and a number together."""
    return hashes + numbers.astype(np.uint64) * np.uint64(0xD1B54A32D192ED03)


def group(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct key is first met, and each key's number among those. `np.unique` is slower at the first."""
    distinct, groups = np.unique(keys, return_inverse=True)
    firsts = np.full(len(distinct), len(keys))
    np.minimum.at(firsts, groups, np.arange(len(keys)))
    is_first = np.zeros(len(keys), bool)
    is_first[firsts] = True
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1).take(firsts).take(groups)


class HashIndex:
    """Finds hashes among some that are given once. The first bits of a hash say where to start looking."""

    def __init__(self, hashes: np.ndarray) -> None:
        order, bits = np.argsort(hashes), len(hashes).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        self._sorted = np.append(hashes[order], ~np.uint64(0))  # The last one ends every search.
        self._numbers = np.append(order, -1).astype(np.int32)
        self._firsts = np.zeros(1 << bits, np.int32)
        counts = np.bincount((self._sorted[:-1] >> self._shift).view(np.int64), minlength=1 << bits)
        np.cumsum(counts[:-1], out=self._firsts[1:])

    def find(self, hashes: np.ndarray) -> np.ndarray:
        """The place of each among those that were given, and -1 for one that was not."""
        places = self._firsts.take((hashes >> self._shift).view(np.int64)).astype(np.int64)
        going = np.flatnonzero(self._sorted.take(places) < hashes)
        while len(going):
            places[going] = further = places.take(going) + 1
            going = going.compress(self._sorted.take(further) < hashes.take(going))
        return np.where(self._sorted.take(places) == hashes, self._numbers.take(places), -1)


class HashTable:
    """A value for each of some hashes, and `missing` for any other."""

    def __init__(self, hashes: np.ndarray, values: np.ndarray, missing: int = 0) -> None:
        self._index, self._values = HashIndex(hashes), np.append(values, np.array(missing, values.dtype))

    @classmethod
    def of(cls, table: Mapping[str, float]) -> "HashTable":
        return cls(hashes_of(list(table)), np.fromiter(table.values(), np.float32))

    def __len__(self) -> int:
        return len(self._values) - 1

    def get(self, hashes: np.ndarray) -> np.ndarray:
        return self._values.take(self._index.find(hashes))
