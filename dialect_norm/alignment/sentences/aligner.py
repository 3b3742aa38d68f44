"""Sentence alignment by length and by shared words.

A dialect shares few whole words with its standard, so sentences are compared by their characters. A first
search teaches which dialect word is which standard word, and the next compares sentences in those words.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from dialect_norm.alignment.sentences.search_band import find_anchors, search_band
from dialect_norm.alignment.sentences.shared_words import translate
from dialect_norm.alignment.word_lattice import cheapest_origins, word_runs
from dialect_norm.alignment.words import split_pieces
from dialect_norm.core.progress import progress

# How many dialect and standard sentences a bead takes, and what it costs in nats beyond its differences.
BEADS = {(1, 1): 0.0, (1, 2): 2.5, (2, 1): 2.5, (1, 3): 5.0, (3, 1): 5.0, (2, 2): 6.0}
GAP_OPENING, GAP_SENTENCE = 2.0, 1.0  # what it costs to leave sentences out
NATS_PER_EDIT = 0.7
MOST_FOR_LENGTH = 14.0  # nats; sentences whose lengths cost more are not compared
LEAST_MARGIN = 0.08  # of edits per character: by so much a pair must beat chance
LEAST_EVIDENCE = 0.12  # per character of the shorter text
SAME_LINE = 5.0  # nats
SEARCHES = 2

_NO_LETTER = regex.compile(r"[^\p{L}\p{N}\p{Mc}]+")
_DOUBLED = regex.compile(r"(\p{L})\1+")


class Bead(NamedTuple):
    """Sentences that answer to each other. One of the ranges is empty for a sentence that is left out."""

    dialect: range
    standard: range
    similarity: float = 0.0  # from 0 to 1

    @property
    def is_pair(self) -> bool:
        return bool(self.dialect and self.standard)


class SentenceAlignment(NamedTuple):
    beads: list[Bead]
    evidence: float  # the characters by which the pairs are more alike than chance
    related: bool  # False if two unrelated texts would have as much


def align_sentences(
    dialect: Sequence[str], standard: Sequence[str], lines: tuple[list[int], list[int]] | None = None
) -> SentenceAlignment:
    """Beads in the order of the texts, which hold every sentence once.

    `lines` has each sentence's line number. These count as evidence if most pairs turn out to share theirs.
    """
    source, target = list(map(_key, dialect)), list(map(_key, standard))
    one_script = _share_letters(source, target)
    compared, beads = source, list[Bead]()
    # Texts in different scripts start from lengths alone, and need more rounds to learn their words.
    for _ in progress(range(SEARCHES if one_script else SEARCHES + 2), "Pairing", "rounds"):
        pairs = _pairs(source, target, beads)
        compared = translate(source, pairs, respell=not one_script) if pairs else source
        anchors = find_anchors(compared, target)
        scale = _Scale.fit(compared, target, anchors, beads)
        if lines and _share_lines(beads, lines):
            scale.lines = np.array(lines[0]), np.array(lines[1])
        beads = _search(compared, target, search_band(anchors, len(source), len(target)), scale)
    pairs = _pairs(compared, target, beads)
    evidence = sum(scale.chance * (len(a) + len(b)) - Indel.distance(a, b) for a, b in pairs)
    shorter = min(sum(map(len, side)) for side in (compared, target))
    return SentenceAlignment(beads, evidence, evidence >= LEAST_EVIDENCE * shorter or not one_script)


@dataclass
class _Scale:
    """What these two texts make of a length and of a difference."""

    ratio: float  # of standard to dialect characters
    chance: float  # the edits per character between unrelated sentences
    limit: float  # the edits per character up to which two sentences are better paired than left out
    gap_sentence: float
    lines: tuple[np.ndarray, np.ndarray] | None = None  # where the texts are aligned line by line

    @classmethod
    def fit(
        cls, dialect: list[str], standard: list[str], anchors: list[tuple[int, int]], beads: list[Bead]
    ) -> "_Scale":
        pairs = _pairs(dialect, standard, beads)
        sample = pairs or [(dialect[i], standard[j]) for i, j in anchors]
        texts = " ".join(dialect), " ".join(standard)
        shares_letters = _share_letters(dialect, standard)
        if len(sample) >= 10:
            ratio = float(np.median([(len(b) + 1) / (len(a) + 1) for a, b in sample]))
        else:
            ratio = 1.0 if shares_letters else (len(texts[1]) + 1) / (len(texts[0]) + 1)
        # Read backwards, a text keeps its letters and loses its words.
        places = range(0, min(20_000, *map(len, texts)), 50)
        unrelated = [(texts[0][n : n + 50], texts[1][n : n + 50][::-1]) for n in places]
        chance = max(0.55, _edit_rate(unrelated))
        if not shares_letters:
            return cls(ratio, chance, chance, 3 * GAP_SENTENCE)
        margin = (chance - _edit_rate(pairs)) / 3 if pairs else 0
        return cls(ratio, chance, chance - max(LEAST_MARGIN, margin), GAP_SENTENCE)

    def length_cost(self, dialect: np.ndarray, standard: np.ndarray) -> np.ndarray:
        """As Gale and Church (1993) have it, but with heavy tails, for answers that are loose."""
        expected = dialect * self.ratio
        return 2.5 * np.log1p((expected - standard) ** 2 / (expected + standard + 8))


def _search(
    dialect: list[str], standard: list[str], bounds: tuple[np.ndarray, np.ndarray], scale: _Scale
) -> list[Bead]:
    """The cheapest path through the search band. Each cell has two nodes: inside a gap, then outside it."""
    low, high = bounds
    cell_at = np.cumsum(high - low) - high  # a cell's number is cell_at[row] + column
    rows = np.repeat(np.arange(len(low)), high - low)
    columns = np.arange(len(rows)) - cell_at[rows]

    def steps(down: int, across: int) -> tuple[np.ndarray, np.ndarray]:
        """The cells that such a step can end in, and those that it starts from."""
        row, column = np.maximum(0, rows - down), columns - across
        cells = np.flatnonzero((rows >= down) & (low[row] <= column) & (column < high[row]))
        return cells, cell_at[row[cells]] + column[cells]

    origins = np.full((len(rows), 2, len(BEADS) + 1), -1, np.int32)
    prices = np.zeros(origins.shape, np.float32)
    for kind, step in enumerate(((0, 1), (1, 0))):
        cells, before = steps(*step)
        origins[cells, 0, kind], prices[cells, 0, kind] = 2 * before, scale.gap_sentence
        origins[cells, 0, kind + 2] = 2 * before + 1
        prices[cells, 0, kind + 2] = scale.gap_sentence + GAP_OPENING
    origins[:, 1, -1] = 2 * np.arange(len(rows))
    sides = [{size: _runs(sentences, size) for size in (1, 2, 3)} for sentences in (dialect, standard)]
    for kind, ((down, across), penalty) in enumerate(BEADS.items()):
        cells, before = steps(down, across)
        (sources, source_lengths), (targets, target_lengths) = sides[0][down], sides[1][across]
        lengths = source_lengths[rows[cells]], target_lengths[columns[cells]]
        costs = scale.length_cost(*lengths) + penalty
        if scale.lines:
            costs -= SAME_LINE * (scale.lines[0][rows[before]] == scale.lines[1][columns[before]])
        likely = costs < MOST_FOR_LENGTH
        cells, before = cells[likely], before[likely]
        edits = cpdist(sources[rows[cells]], targets[columns[cells]], scorer=Indel.distance)
        excess = edits - scale.limit * (lengths[0] + lengths[1])[likely]
        origins[cells, 1, kind] = 2 * before + 1
        prices[cells, 1, kind] = costs[likely] + NATS_PER_EDIT * excess

    back = cheapest_origins(origins.reshape(2 * len(rows), -1), prices.reshape(2 * len(rows), -1))
    beads, node = [], len(back) - 1
    while (origin := int(back[node])) >= 0:
        source, target = (range(side[origin // 2], side[node // 2]) for side in (rows, columns))
        if source or target:
            similarity = Indel.normalized_similarity(_text(dialect, source), _text(standard, target))
            beads.append(Bead(source, target, similarity if source and target else 0.0))
        node = origin
    return beads[::-1]


def _runs(sentences: list[str], size: int) -> tuple[np.ndarray, np.ndarray]:
    """The text of the `size` sentences that end at each place, and its length."""
    texts, ids = word_runs(sentences, size)
    return texts[ids], np.array(list(map(len, texts)))[ids]


def _pairs(dialect: list[str], standard: list[str], beads: list[Bead]) -> list[tuple[str, str]]:
    return [(_text(dialect, bead.dialect), _text(standard, bead.standard)) for bead in beads if bead.is_pair]


def _share_lines(beads: list[Bead], lines: tuple[list[int], list[int]]) -> bool:
    same = [lines[0][b.dialect.start] == lines[1][b.standard.start] for b in beads if b.is_pair]
    return len(set(lines[0])) >= max(5, len(lines[0]) / 3) and sum(same) > 0.7 * len(same)


def _key(sentence: str) -> str:
    """What is compared of a sentence: its words without capitals, accents, doubled letters and punctuation."""
    return " ".join(filter(None, map(_word_key, sentence.split())))


@lru_cache(maxsize=1 << 17)
def _word_key(word: str) -> str:
    letters = _NO_LETTER.sub("", unicodedata.normalize("NFKD", word).casefold())
    return " ".join(split_pieces(_DOUBLED.sub(r"\1", letters)))


def _text(sentences: list[str], span: range) -> str:
    return " ".join(sentences[span.start : span.stop])


def _edit_rate(pairs: list[tuple[str, str]]) -> float:
    return sum(Indel.distance(*pair) for pair in pairs) / max(1, sum(len(a) + len(b) for a, b in pairs))


def _share_letters(dialect: list[str], standard: list[str]) -> bool:
    """Whether the texts are in one script: most letters of the first occur in the second."""
    letters = Counter("".join(dialect[:: len(dialect) // 500 + 1]).replace(" ", ""))
    other = set("".join(standard[:: len(standard) // 500 + 1]))
    return sum(count for letter, count in letters.items() if letter in other) >= 0.6 * letters.total()
