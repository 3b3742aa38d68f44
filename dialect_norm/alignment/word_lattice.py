"""The cheapest way to link dialect tokens to standard words, in a search band around a rough alignment."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

import numba
import numpy as np

from dialect_norm.alignment.characters.edit_distance import CharacterAligner, edit_distances
from dialect_norm.alignment.characters.links import encode_sides
from dialect_norm.core.progress import progress

# How many tokens and how many standard words a link takes, and what it costs beyond its edits.
LINKS = {(1, 1): 0.0, (1, 2): 0.5, (1, 3): 1.0, (1, 0): 2.0, (2, 1): 1.5, (3, 1): 3.0, (0, 1): 3.0}
SLACK = 2  # the standard words by which the search may leave the rough alignment
BATCH = 20_000  # tokens
LONGEST_TAUGHT = 60  # characters; a longer form is text without a counterpart, and teaches nothing
NATS_PER_EDIT = 2.0


class Stretch(NamedTuple):
    """Tokens, their standard words, and the rough cuts: token i starts at word `cuts[i]`."""

    dialect: list[str]
    standard: list[str]
    cuts: list[int]

    @classmethod
    def of(cls, dialect: list[str], standard: list[str], cuts: list[int], start: int, end: int) -> "Stretch":
        """The part of a sentence pair from token `start` up to `end`."""
        first, last = cuts[start], cuts[end]
        return cls(dialect[start:end], standard[first:last], [cut - first for cut in cuts[start : end + 1]])


@dataclass
class LinkCosts:
    """What a link costs: its character edits, or less if the corpus often has it."""

    aligner: CharacterAligner = field(default_factory=CharacterAligner)
    known: dict[str, dict[str, float]] = field(default_factory=dict)  # by token, then by form

    @classmethod
    def fit(cls, links: Iterable[tuple[str, str]]) -> "LinkCosts":
        counts = Counter(links)
        tokens: Counter[str] = Counter()
        for (token, _), count in counts.items():
            tokens[token] += count
        # One occurrence is taken off, so that a link is never its own evidence.
        known: dict[str, dict[str, float]] = {}
        for (token, form), count in counts.items():
            if count > 1:
                known.setdefault(token, {})[form] = -math.log((count - 1) / tokens[token]) / NATS_PER_EDIT
        taught = [link for link in counts if 0 < len(link[1]) <= LONGEST_TAUGHT]
        return cls(CharacterAligner.fit(taught), known)

    def __call__(
        self, dialect: list[str], standard: list[str], links: np.ndarray, penalty: float
    ) -> np.ndarray:
        """`links` are sorted and distinct, each a dialect number times `len(standard)` plus a standard one."""
        alphabet, encoded = encode_sides(dialect, standard)
        sources, targets = np.divmod(links, len(standard))
        costs = edit_distances(encoded, sources, targets, self.aligner.costs_for(alphabet)) + penalty
        numbers = {form: n for n, form in enumerate(standard)} if self.known else {}
        known = {
            n * len(standard) + numbers[form]: cost + penalty / 2
            for n, token in enumerate(dialect)
            if token in self.known
            for form, cost in self.known[token].items()
            if form in numbers
        }
        _, ours, theirs = np.intersect1d(links, list(known), assume_unique=True, return_indices=True)
        costs[ours] = np.minimum(costs[ours], np.array(list(known.values()))[theirs])
        return costs


def best_cuts(stretches: Sequence[Stretch], costs: LinkCosts) -> Iterator[list[int]]:
    """The best cuts of each stretch."""
    batch: list[Stretch] = []
    size = 0
    for count, stretch in enumerate(progress(stretches, "Aligning words", "stretches"), 1):
        batch.append(stretch)
        size += len(stretch.cuts)
        if size >= BATCH or count == len(stretches):
            yield from _search(batch, costs)
            batch, size = [], 0


def _search(stretches: list[Stretch], costs: LinkCosts) -> Iterator[list[int]]:
    """Search all stretches as one lattice.

    A row is a place between tokens, a column a place between standard words, and a node a row with a column
    that is near its rough cut. A link leads from node to node, never from one stretch to the next.
    """
    heights, widths = np.array([(len(s.dialect) + 1, len(s.standard) + 1) for s in stretches]).T
    first_rows, first_columns = np.cumsum(heights) - heights, np.cumsum(widths) - widths
    stretch_of = np.repeat(np.arange(len(stretches)), heights)  # (rows,)
    cuts = np.concatenate([stretch.cuts for stretch in stretches])
    low = np.maximum(0, np.minimum(cuts - SLACK, np.roll(cuts, 1))) + first_columns[stretch_of]
    high = np.minimum(widths[stretch_of], cuts + SLACK + 1) + first_columns[stretch_of]
    row_ends = np.cumsum(high - low)
    node_at = row_ends - high  # a node's number is node_at[row] + column
    rows = np.repeat(np.arange(len(cuts)), high - low)  # (nodes,)
    columns = np.arange(len(rows)) - node_at[rows]

    origins = np.full((len(rows), len(LINKS)), -1)  # (nodes, links)
    prices = np.zeros(origins.shape, np.float32)
    # With a word between two stretches, each place is a row or a column. No link takes a run that crosses it.
    all_tokens = [token for stretch in stretches for token in ("", *stretch.dialect)][1:]
    all_words = [word for stretch in stretches for word in ("", *stretch.standard)][1:]
    dialect_runs, standard_runs = cache(partial(word_runs, all_tokens)), cache(partial(word_runs, all_words))
    for kind, ((tokens, words), penalty) in enumerate(LINKS.items()):
        row, column = np.maximum(0, rows - tokens), columns - words
        inside = rows - tokens >= first_rows[stretch_of[rows]]
        nodes = np.flatnonzero(inside & (low[row] <= column) & (column < high[row]))
        if not len(nodes):
            continue
        (dialect, dialect_ids), (standard, standard_ids) = dialect_runs(tokens), standard_runs(words)
        codes = dialect_ids[rows[nodes]] * len(standard) + standard_ids[columns[nodes]]
        distinct, which = np.unique(codes, return_inverse=True)
        origins[nodes, kind] = node_at[row[nodes]] + column[nodes]
        prices[nodes, kind] = costs(dialect.tolist(), standard.tolist(), distinct, penalty)[which]

    back = cheapest_origins(origins, prices).tolist()
    row_of, column_of = rows.tolist(), columns.tolist()
    for stretch, top, left in zip(stretches, first_rows.tolist(), first_columns.tolist(), strict=True):
        found = [0] * len(stretch.cuts)
        node = int(row_ends[top + len(stretch.dialect)]) - 1
        # A row keeps its last column, so spare words go to the token before and a merge's to its first.
        row_done = len(found)
        while node >= 0:
            here = row_of[node] - top
            if here < row_done:
                found[here] = column_of[node] - left
                if row_done < len(found):
                    found[here + 1 : row_done] = [found[row_done]] * (row_done - here - 1)
                row_done = here
            node = back[node]
        yield [0, *found[1:]]


def word_runs(words: list[str], length: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct runs of `length` words, and which of them ends at each place between words."""
    if not length:
        return np.array([""], object), np.zeros(len(words) + 1, int)
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    shorter = (words[:end] for end in range(min(length, len(words) + 1)))
    runs = map(
        " ".join, itertools.chain(shorter, zip(*(words[start:] for start in range(length)), strict=False))
    )
    ids = np.fromiter(map(numbers.__getitem__, runs), int)
    return np.array(list(numbers), object), ids


@numba.njit(cache=True)
def cheapest_origins(origins: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """For each node, the node before it on its cheapest path; -1 where a stretch starts."""
    best = np.zeros(len(origins))
    back = np.full(len(origins), -1)
    for node in range(len(origins)):
        for kind in range(origins.shape[1]):
            origin = origins[node, kind]
            if origin >= 0 and (back[node] < 0 or best[origin] + prices[node, kind] < best[node] - 1e-4):
                best[node], back[node] = best[origin] + prices[node, kind], origin
    return back
