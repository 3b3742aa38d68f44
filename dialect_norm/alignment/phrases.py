"""Phrase tables: the character n-gram pairs that agree with the links, as Moses extracts and scores them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numba
import numpy as np

from dialect_norm.alignment.characters.links import GAP, Encoded, Links, Pairs, encode

START, END = "\x02", "\x03"  # the edges of a word; a space inside a form stays a space


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """Parallel columns with a row for each phrase pair. The rows of one dialect phrase stand together."""

    dialect: list[str]
    standard: list[str]
    counts: np.ndarray
    forward: np.ndarray  # p(standard | dialect)
    backward: np.ndarray  # p(dialect | standard)
    lexical_forward: np.ndarray  # the same two, from the single characters' links
    lexical_backward: np.ndarray

    def __len__(self) -> int:
        return len(self.dialect)

    def rows(self) -> Iterator[tuple[str, str, float, float, float, float, float]]:
        numbers = (self.counts, self.forward, self.backward, self.lexical_forward, self.lexical_backward)
        return zip(self.dialect, self.standard, *(column.tolist() for column in numbers), strict=True)


def extract_phrases(
    pairs: Pairs,
    counts: Sequence[float] | np.ndarray,
    links: Links,
    longest: int = 5,
    *,
    longest_standard: int | None = None,
    deletions: bool = False,
    min_count: float = 0,
) -> PhraseTable:
    """The phrases of distinct word pairs, each of which occurs `counts[k]` times and has the links `links[k]`.

    Every word gets START and END, which count towards `longest`. No link leaves a phrase pair, and unlinked
    characters at its edges are both taken and left. With `deletions`, unlinked dialect characters also pair
    with "". Rows under `min_count` are dropped after the probabilities are computed.
    """
    marked = [(START + dialect + END, START + standard + END) for dialect, standard in pairs]
    alphabet, encoded = encode(marked)
    weights = np.asarray(counts, np.float64)
    source, target = links.places(encoded)
    source = np.concatenate([source + 1, encoded.source_ends[:-1], encoded.source_ends[1:] - 1])
    target = np.concatenate([target + 1, encoded.target_ends[:-1], encoded.target_ends[1:] - 1])
    limits = (longest, longest_standard or longest)
    pair, start, size, first, length = _spans(
        encoded.source_ends,
        encoded.target_ends,
        *_reach(source, target, len(encoded.sources)),
        *_reach(target, source, len(encoded.targets)),
        *limits,
        deletions,
    ).T
    dialect = _ngram_ids(encoded.sources, limits[0])[size, start]
    standard = _ngram_ids(encoded.targets, limits[1])[length, first]
    _, examples, rows = np.unique(
        dialect.astype(np.int64) << 32 | standard, return_index=True, return_inverse=True
    )
    totals = np.bincount(rows, weights[pair])
    forward, backward = (
        totals / np.bincount(side[examples], totals)[side[examples]] for side in (dialect, standard)
    )
    kept = totals >= min_count
    # A phrase pair that is linked in several ways has the best of their lexical weights.
    lexical = np.full((2, len(totals)), -np.inf)
    for best, sums, begin, width in (
        (lexical[0], _lexical_sums(encoded, source, target, weights, len(alphabet)), first, length),
        (lexical[1], _lexical_sums(encoded.flipped(), target, source, weights, len(alphabet)), start, size),
    ):
        np.maximum.at(best, rows, sums[begin + width] - sums[begin])
    examples = examples[kept]
    return PhraseTable(
        _cut("".join(pair[0] for pair in marked), start[examples], size[examples]),
        _cut("".join(pair[1] for pair in marked), first[examples], length[examples]),
        totals[kept],
        forward[kept],
        backward[kept],
        *np.exp(lexical[:, kept]),
    )


def _cut(text: str, starts: np.ndarray, lengths: np.ndarray) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), (starts + lengths).tolist(), strict=True)]


def _reach(here: np.ndarray, there: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last place that each character is linked to. The last is -1 if there is none."""
    low, high = np.full(size, np.iinfo(np.int64).max), np.full(size, -1)
    np.minimum.at(low, here, there)
    np.maximum.at(high, here, there)
    return low, high


def _ngram_ids(characters: np.ndarray, longest: int) -> np.ndarray:
    """`ids[n, place]` numbers the n characters from that place on. The empty string is 0."""
    ids = np.zeros((longest + 1, len(characters)), np.int32)
    padded = np.append(characters, np.zeros(longest, np.int64))
    for n in range(1, longest + 1):
        codes = ids[n - 1].astype(np.int64) << 21 | padded[n - 1 : n - 1 + len(characters)]
        ids[n] = np.unique(codes, return_inverse=True)[1] + ids[n - 1].max(initial=0) + 1
    return ids


def _lexical_sums(
    encoded: Encoded, source: np.ndarray, target: np.ndarray, weights: np.ndarray, letters: int
) -> np.ndarray:
    """Running sums of each target character's log probability, given those linked to it or else GAP."""
    degree = np.bincount(target, minlength=len(encoded.targets))
    unlinked = np.flatnonzero(degree == 0)
    given = np.append(encoded.sources[source], np.full(len(unlinked), GAP))
    target = np.append(target, unlinked)
    weight = np.repeat(weights, np.diff(encoded.target_ends))[target]
    kinds = np.unique(given * (letters + 1) + encoded.targets[target], return_inverse=True)[1]
    shares = np.bincount(kinds, weight)[kinds] / np.bincount(given, weight)[given]
    return np.append(0, np.cumsum(np.log(np.bincount(target, shares) / np.maximum(degree, 1))))


@numba.njit(cache=True)
def _spans(
    source_ends: np.ndarray,
    target_ends: np.ndarray,
    source_low: np.ndarray,
    source_high: np.ndarray,
    target_low: np.ndarray,
    target_high: np.ndarray,
    longest: int,
    longest_standard: int,
    deletions: bool,
) -> np.ndarray:
    """A row for every occurrence of a phrase pair: word pair, dialect start and length, standard likewise."""
    spans = np.empty((0, 5), np.int32)
    for writing in (False, True):  # the first pass only counts
        found = 0
        for pair in range(len(source_ends) - 1):
            for start in range(source_ends[pair], source_ends[pair + 1]):
                low, high = target_ends[pair + 1], -1
                for last in range(start, min(start + longest, source_ends[pair + 1])):
                    low, high = min(low, source_low[last]), max(high, source_high[last])
                    if high < 0:
                        if deletions and writing:
                            spans[found] = (pair, start, last + 1 - start, 0, 0)
                        found += deletions
                        continue
                    if high - low >= longest_standard:
                        break
                    closed = True
                    for place in range(low, high + 1):
                        closed &= target_low[place] >= start and target_high[place] <= last
                    first = low
                    while closed and high - first < longest_standard:
                        for end in range(high + 1, first + longest_standard + 1):
                            if writing:
                                spans[found] = (pair, start, last + 1 - start, first, end - first)
                            found += 1
                            if end == target_ends[pair + 1] or target_high[end] >= 0:
                                break
                        first -= 1
                        closed = first >= target_ends[pair] and target_high[first] < 0
        if not writing:
            spans = np.empty((found, 5), np.int32)
    return spans
