"""Sound rules from aligned words: for each standard sound, a tree of the contexts that change its variants."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from dialect_norm.alignment.characters.sounds import VOWEL, sound_class
from dialect_norm.core.arrays import spread
from dialect_norm.core.progress import progress
from dialect_norm.generation.matching import SoundPass
from dialect_norm.generation.rules import EDGE, Context, Rule, SoundClass

REACH = 5  # letters of context on each side
LONGEST_CLUSTER = 3
CLUSTER_WORDS = 20  # a run of vowels or of consonants is one sound if so many words have it
MAX_DISTANCE = 0.6  # of the longer form's length; forms further apart are different words
MIN_WORDS = 3  # that a context must stand in
MIN_GAIN = 3.0  # in log-likelihood, that a context must bring
MIN_SHARE = 0.01  # of a rule's counts; rarer variants are mostly slips of the alignment
_PRIOR = 3.0  # the weight of a context's parent when the context is judged

Forms = Mapping[str, Mapping[int, float]]  # the counts of each variant at each survey point


def ranked(forms: Forms, min_share: float = 0) -> dict[str, dict[int, float]]:
    """The commonest variant first."""
    totals = {variant: sum(counts.values()) for variant, counts in forms.items()}
    least = min(min_share * sum(totals.values()), max(totals.values()))
    order = sorted(totals, key=lambda variant: (-totals[variant], variant))
    return {variant: dict(sorted(forms[variant].items())) for variant in order if totals[variant] >= least}


def learn_sounds(counts: Mapping[str, Forms]) -> tuple[list[SoundClass], list[Rule]]:
    """A word counts once at each place, because sound rules serve the rare words, which frequent ones are unlike."""
    from dialect_norm.alignment.characters.edit_distance import CharacterAligner

    pairs = [
        (standard, dialect)
        for standard, forms in sorted(counts.items())
        for dialect in sorted(forms)
        if standard.isalpha() and " " not in dialect
        if Levenshtein.normalized_distance(standard, dialect) <= MAX_DISTANCE
    ]
    if not pairs:
        return [], []
    words = dict.fromkeys(standard for standard, _ in pairs)
    letters = sorted(set("".join(words)))
    vowels = {letter for letter in letters if sound_class(letter) == VOWEL}
    classes = [SoundClass(name, tuple(c for c in letters if (c in vowels) == (name == "V"))) for name in "VC"]
    runs = Counter(
        run for word in words for run in {"".join(run) for _, run in groupby(word, vowels.__contains__)}
    )
    clusters = [run for run, count in runs.items() if count >= CLUSTER_WORDS and len(run) <= LONGEST_CLUSTER]
    # The words are cut here exactly as the finished rules will cut them.
    cutter = SoundPass([Rule(sound) for sound in {*letters, *clusters}])

    heard: dict[str, list[tuple[str, int, str, Mapping[int, float]]]] = defaultdict(list)
    for (standard, dialect), pieces in zip(pairs, CharacterAligner.fit(pairs).pieces(pairs), strict=True):
        start, outcomes = 0, _outcomes(standard, pieces)
        for sound, _ in cutter.segments(standard, frozenset()):
            heard[sound].append(
                (standard, start, "".join(outcomes[start : start + len(sound)]), counts[standard][dialect])
            )
            start += len(sound)
    symbols: list[str | SoundClass] = [EDGE, *letters, *classes]
    class_of = np.array([0, *(len(symbols) - 1 - (letter in vowels) for letter in letters)])
    rules: list[Rule] = []
    for sound in progress(sorted(heard), "Learning sound rules", "sounds"):
        rules += _Tree(sound, heard[sound], symbols, class_of).rules()
    return [group for group in classes if group.members], rules


def _outcomes(standard: str, pieces: list[str]) -> list[str]:
    """What each letter turns into. A vowel inserted between a consonant and a vowel goes with the vowel."""
    outcomes = [pieces[0] + pieces[1], *pieces[2:]]
    for n, outcome in enumerate(outcomes[:-1]):
        if len(outcome) > 1:
            own, last, following = (
                sound_class(c) == VOWEL for c in (standard[n], outcome[-1], standard[n + 1])
            )
            if last == following != own:
                outcomes[n], outcomes[n + 1] = outcomes[n][:-1], outcome[-1] + outcomes[n + 1]
    return outcomes


@dataclass(frozen=True)
class _Branch:
    rows: np.ndarray
    sides: tuple[tuple[int, ...], tuple[int, ...]]  # the symbols of the left and right context, read outwards
    fit: np.ndarray  # how likely the nearest rule above finds each row's variant, without the row's own word


class _Tree:
    """A row is one variant of the sound at one position of one word."""

    def __init__(
        self,
        sound: str,
        heard: list[tuple[str, int, str, Mapping[int, float]]],
        symbols: list[str | SoundClass],
        class_of: np.ndarray,
    ) -> None:
        self._sound, self._symbols, self._class_of = sound, symbols, class_of
        merged: dict[tuple[str, int, str], set[int]] = defaultdict(set)
        for word, start, variant, points in heard:
            merged[word, start, variant].update(points)
        self._names, self._variants = np.unique([variant for _, _, variant in merged], return_inverse=True)
        self._sites = np.unique([f"{word} {start}" for word, start, _ in merged], return_inverse=True)[1]
        sizes = np.array(list(map(len, merged.values())))
        self._point_ends = np.r_[0, sizes.cumsum()]
        self._points = np.array([point for points in merged.values() for point in points])
        # A word that was heard everywhere says more than a rare one, but it is still only one word.
        totals = np.bincount(self._sites, sizes)[self._sites]
        self._weights, self._site_weights = sizes / np.sqrt(totals), np.sqrt(totals)
        self._site_shares = sizes / totals
        number = {symbol: n for n, symbol in enumerate(symbols)}
        around = [
            [
                number[c]
                for side in (word[:start][::-1], word[start + len(sound) :])
                for c in side[:REACH].ljust(REACH, EDGE)
            ]
            for word, start, _ in merged
        ]
        self._around = np.array(around).reshape(-1, 2, REACH)

    def rules(self) -> Iterator[Rule]:
        rows = np.arange(len(self._variants))
        fit = self._fit(rows, np.zeros_like(rows), np.full(len(rows), 1 / (len(self._names) + 1)))
        root = _Branch(rows, ((), ()), fit)
        yield self._rule(root)
        yield from self._below(root)

    def _below(self, branch: _Branch) -> Iterator[Rule]:
        rows, best = branch.rows, None
        for side, position, values in self._questions(branch):
            fit = self._fit(rows, values, branch.fit)
            gains = np.bincount(values, self._weights[rows] * np.log(fit / branch.fit))
            words = np.bincount(values, self._site_shares[rows])
            gains[words < MIN_WORDS - 1e-6] = 0
            total = np.maximum(gains - MIN_GAIN, 0).sum()
            if total > (best[0] if best else 0):
                best = total, side, position, values, fit, gains, words
        if best is None:
            return
        _, side, position, values, fit, gains, words = best
        for value in np.flatnonzero(words >= MIN_WORDS - 1e-6).tolist():
            context, chosen = branch.sides[side], values == value
            context = (*context[:position], value, *context[position + 1 :])
            sides = (branch.sides[0], context) if side else (context, branch.sides[1])
            pays = gains[value] > MIN_GAIN
            child = _Branch(rows[chosen], sides, (fit if pays else branch.fit)[chosen])
            if pays:
                yield self._rule(child)
            yield from self._below(child)

    def _questions(self, branch: _Branch) -> Iterator[tuple[int, int, np.ndarray]]:
        """The ways to narrow a context: one more class or letter on a side, or a letter for one of its classes."""
        for side, context in enumerate(branch.sides):
            for position, symbol in enumerate(context):
                if isinstance(self._symbols[symbol], SoundClass):
                    yield side, position, self._around[branch.rows, side, position]
            if len(context) < REACH and 0 not in context:
                letters = self._around[branch.rows, side, len(context)]
                yield side, len(context), self._class_of[letters]
                yield side, len(context), letters

    def _fit(self, rows: np.ndarray, values: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """The probability of each row's variant among the other words that have the same value."""
        weights, cells = self._weights[rows], values * len(self._names) + self._variants[rows]
        same = np.maximum(np.bincount(cells, weights)[cells] - weights, 0)
        others = np.maximum(np.bincount(values, weights)[values] - self._site_weights[rows], 0)
        return np.asarray((same + _PRIOR * prior) / (others + _PRIOR))

    def _rule(self, branch: _Branch) -> Rule:
        sizes = np.diff(self._point_ends)[branch.rows]
        positions = spread(self._point_ends[branch.rows], sizes)
        cells = np.repeat(self._variants[branch.rows], sizes) << 32 | self._points[positions]
        forms: dict[str, dict[int, float]] = defaultdict(dict)
        for cell, count in zip(
            *(part.tolist() for part in np.unique(cells, return_counts=True)), strict=True
        ):
            forms[str(self._names[cell >> 32])][cell & 0xFFFFFFFF] = count
        left: Context = tuple(self._symbols[n] for n in branch.sides[0][::-1])
        right: Context = tuple(self._symbols[n] for n in branch.sides[1])
        return Rule(self._sound, counts=ranked(forms, MIN_SHARE), left=left, right=right)
