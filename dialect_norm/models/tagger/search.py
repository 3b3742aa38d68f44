"""The search for a word's best label sequences. Most of its beam goes to forms that begin like a real word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from dialect_norm.core.arrays import code_points
from dialect_norm.models.ranking.spans import Spans

FREE = 6  # so many of the best forms stay in the beam, real or not
DEPTH = 14.0  # forms this far below the best log probability are not spelled out
MOST_BITS = 22  # of a place in the table, which then takes 512 kB

# A word's hash grows letter by letter, so a piece of a form changes it by a factor and a term.
BASE, START, END, MIX = 1_000_003, 1, 0x10FFFF, np.uint32(2_654_435_761)


@dataclass(frozen=True, eq=False)
class Prefixes:
    """A bit for each beginning of a word. A false hit only wastes a place in the beam, and seldom recurs."""

    bits: np.ndarray

    def __post_init__(self) -> None:
        if self.bits.dtype != np.uint8 or self.bits.ndim != 1 or len(self.bits).bit_count() != 1:
            raise ValueError("the table of prefixes has a wrong shape")

    @classmethod
    def of(cls, forms: Iterable[str]) -> "Prefixes":
        words = list(chain.from_iterable(form.split(" ") for form in forms))
        text = "".join(word + chr(END) for word in words)
        letters = code_points(text)
        places = np.flatnonzero(np.roll(letters, 1) == END)
        hashes = [np.full(1, START, np.uint32)]
        going = hashes[0]
        while len(places):
            going = going * np.uint32(BASE) + letters[places]
            hashes.append(going)
            more = letters[places] != END
            going, places = going[more], places[more] + 1
        size = min(MOST_BITS, max(10, (8 * len(letters)).bit_length()))
        table = np.zeros(1 << size, bool)
        table[(np.concatenate(hashes) * MIX) >> (32 - size)] = True
        return cls(np.packbits(table, bitorder="little"))

    def holds(self, hashes: np.ndarray) -> np.ndarray:
        places = (hashes * MIX) >> (30 - len(self.bits).bit_length())
        return (self.bits.take(places >> 3) >> (places & 7).astype(np.uint8) & 1).view(bool)


ANYTHING = Prefixes(np.full(1, 255, np.uint8))


class Pieces(NamedTuple):
    """Strings, each with what it does to the hash of the word that it is added to."""

    texts: Spans
    factors: np.ndarray
    terms: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Pieces":
        steps = []
        for text in texts:
            factor, term = 1, 0
            for letter in text:
                factor, term = (0, START) if letter == " " else (factor * BASE, term * BASE + ord(letter))
            steps.append((factor % 2**32, term % 2**32))
        return cls(Spans.of(texts), *np.array(steps, np.uint32).T)


def best_forms(
    pieces: Pieces, choices: np.ndarray, scores: np.ndarray, sizes: np.ndarray, prefixes: Prefixes, beam: int
) -> Iterable[tuple[int, str, float]]:
    """(Word's row, form, probability), each word's best first. The words are laid end to end.

    `choices` is [positions, tried] rows of `pieces`, and `scores` their log probabilities after each of the choices
    before them: [positions, tried, tried]. A word has `sizes` positions.
    """
    tried, order = (
        choices.shape[1],
        np.argsort(-sizes, kind="stable"),
    )  # so the words that go on are the first
    starts, sizes = (np.cumsum(sizes) - sizes)[order], sizes[order]
    factors, terms = pieces.factors[choices], pieces.terms[choices]
    totals, last = np.zeros((len(sizes), 1), np.float32), np.zeros((len(sizes), 1), np.int64)
    hashes, real = np.full(totals.shape, START, np.uint32), np.ones(totals.shape, bool)
    steps, finals = [], np.full((len(sizes), beam), -np.inf, np.float32)
    for position in range(sizes[0]):
        count, going = (sizes > position).sum(), (sizes > position + 1).sum()
        at = starts[:count] + position
        after = scores.reshape(-1, tried).take(at[:, None] * tried + last[:count], 0).reshape(count, -1)
        totals = totals[:count].repeat(tried, 1) + after
        hashes = (hashes[:count, :, None] * factors[at, None] + terms[at, None]).reshape(count, -1)
        real = real[:count].repeat(tried, 1) & prefixes.holds(hashes)
        real[going:] &= prefixes.holds(hashes[going:] * np.uint32(BASE) + np.uint32(END))
        totals = np.where(real | (totals >= np.sort(totals)[:, -FREE:][:, :1]), totals, totals - 1e3)
        step = np.argsort(-totals)[:, :beam]
        cells = step + np.arange(count)[:, None] * totals.shape[1]
        totals, hashes, real, last = totals.take(cells), hashes.take(cells), real.take(cells), step % tried
        steps.append(step)
        finals[going:count, : totals.shape[1]] = totals[going:]
    rows, ranks = np.nonzero(finals > finals[:, :1] - DEPTH)
    probabilities = np.exp(finals[rows, ranks], dtype=float).tolist()
    ends = np.cumsum(sizes[rows])
    spelled = np.empty(ends[-1], np.int64)
    for position, step in reversed(list(enumerate(steps))):
        its = rows[: np.searchsorted(rows, len(step))]
        ranks[: len(its)], chosen = np.divmod(step[its, ranks[: len(its)]], tried)
        spelled[ends[: len(its)] - sizes[its] + position] = choices[starts[its] + position, chosen]
    forms = pieces.texts[spelled].joined(sizes[rows])
    return zip(order[rows].tolist(), forms, probabilities, strict=True)
