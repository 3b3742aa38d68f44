"""Finding the correspondences that pattern most strongly in space."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dialect_norm.alignment.characters.sounds import VOWEL, sound_class
from dialect_norm.core.arrays import code_points
from dialect_norm.core.errors import DialectNormError
from dialect_norm.dialectometry.counts.correspondences import EDGE, NOTHING, Aligned, variable_totals
from dialect_norm.dialectometry.counts.survey import Survey, count_matrix
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.variation.spatial import Neighbourhood
from dialect_norm.dialectometry.variation.variants import EXAMPLES, Variants, letter_variants, word_variants
from dialect_norm.maps import Map

LONGEST = 3  # letters
FEWEST_TOKENS = 10
FEWEST_WORDS = 3  # standard words; what happens in fewer is a fact about those words
COVERAGE = 0.5  # the share of places that must have had the chance to show a feature
HALF_TRUST = 50  # a variant that is said so often keeps half of its score
NEARLY_AS_GOOD = 0.5  # a wider context is preferred while it keeps this share of the best score
WHOLE_FIRST = 0.15  # the head start for each letter, so that ck → gg is not told as c → g and k → g
SEMIVOWELS = "jlrvwйлрв"  # the consonants that turn into vowels, or come from them
_BLOCK = 2000  # features at a time, which bounds the memory


class Feature(NamedTuple):
    standard: str
    context: str
    variant: str
    score: float  # `moran` times `between`, less for a rare variant
    moran: float
    between: float  # the share of the variance that lies between places, beyond chance
    count: int  # type: ignore[assignment]
    probability: float
    examples: str


@dataclass(frozen=True, eq=False)
class Discovery:
    """Features, strongest first."""

    survey: Survey
    features: list[Feature]
    whole_words: bool

    def table(self) -> Table:
        return Table.of(["rank", *Feature._fields], ([n, *row] for n, row in enumerate(self.features, 1)))

    def variants(self, feature: Feature) -> Variants:
        """The feature's variable at every site, to be mapped."""
        if self.whole_words:
            return word_variants(self.survey, feature.standard)
        return letter_variants(self.survey, feature.standard, feature.context)

    def maps(self, most: int | None = None) -> dict[int, Map]:
        """By rank. One map shows all the variants of some letters, so those come once, in their best context."""
        ranks: dict[str, int] = {}
        for rank, feature in enumerate(self.features, 1):
            ranks.setdefault(feature.standard, rank)
        return {rank: self.variants(self.features[rank - 1]).map() for rank in list(ranks.values())[:most]}


def discover(survey: Survey, top: int = 30, whole_words: bool = False) -> Discovery:
    """Rank the changes of letters, or the forms of whole words.

    Moran's I alone would put first a variant whose share drifts smoothly from 1% to 2%. It is therefore weighted
    by how much places differ at all, which makes the score the correlation between two single occurrences at
    neighbouring places.
    """
    survey.require_standard()
    around = Neighbourhood.of(survey.sites, "Discovery")
    candidates = _Words(survey) if whole_words else _Letters(survey)
    keys, frequencies = candidates.keys, survey.counts.sum(axis=0)
    counts = (around.members @ survey.counts @ candidates.of_pair).tocsc()
    variable, totals = variable_totals(keys, counts)
    totals, tokens = totals.tocsc(), counts.sum(axis=0)
    enough = (tokens >= FEWEST_TOKENS) & ((totals > 0).sum(axis=0)[variable] >= COVERAGE * counts.shape[0])
    columns = np.flatnonzero(enough & candidates.eligible)
    moran, between = np.zeros((2, len(keys)))
    for block in np.split(columns, range(_BLOCK, len(columns), _BLOCK)):
        moran[block], between[block] = around.rate_pattern(
            counts[:, block].toarray(), totals[:, variable[block]].toarray()
        )
    scores, chances = moran * between * tokens / (tokens + HALF_TRUST), totals.sum(axis=0)[variable]
    features: list[Feature] = []
    for n in _strongest(candidates, scores, tokens, top):
        pairs = candidates.of_pair[:, [n]].indices
        common = pairs[np.argsort(-frequencies[pairs], kind="stable")[:EXAMPLES]]
        examples = "; ".join(f"{survey.pairs[pair][1]} → {survey.pairs[pair][0]}" for pair in common)
        numbers = scores[n], moran[n], between[n], tokens[n], tokens[n] / chances[n]
        standard, context, variant = keys[n]
        figures = [number.item() for number in numbers]
        features.append(Feature._make([standard, context, variant or NOTHING, *figures, examples]))
    if not features:
        spread = "" if whole_words else f", in {FEWEST_WORDS} words or more,"
        raise DialectNormError(
            f"{survey.origin.name}: no {'form of a word' if whole_words else 'change of letters'} patterns in "
            f"space, among those that are said {FEWEST_TOKENS} times or more{spread} and could be at half the places. "
            "It takes more speech, or more places."
        )
    return Discovery(survey, features, whole_words)


def _strongest(
    candidates: "_Words | _Letters", scores: np.ndarray, tokens: np.ndarray, top: int
) -> list[int]:
    """The columns of the best correspondences, each in one context."""
    keys, contexts = candidates.keys, defaultdict(list)
    for n in np.flatnonzero(scores > 0).tolist():
        contexts[keys[n][::2]].append(n)
    chosen = []
    for columns in contexts.values():
        good = [n for n in columns if scores[n] >= NEARLY_AS_GOOD * scores[columns].max()]
        chosen.append(min(good, key=lambda n: (-tokens[n], keys[n])))
    head_start = 1 + candidates.head_start * np.array([len(key[0]) - 1 for key in keys])
    chosen.sort(key=lambda n: (-round(scores[n] * head_start[n], 9), keys[n]))
    best: list[int] = []
    for n in candidates.distinct(chosen):
        if len(best) == top and scores[n] * head_start[n] < scores[best[-1]]:
            break
        best = sorted([*best, n], key=lambda m: -round(scores[m], 9))[:top]
    return best


class _Words:
    """Every dialect form of every standard word. A key is (standard, context, variant)."""

    head_start = 0.0

    def __init__(self, survey: Survey) -> None:
        self.keys: list[tuple[str, ...]] = [(form, "", word) for word, form in survey.pairs]
        self.of_pair = sparse.eye_array(len(self.keys), dtype=np.int64, format="csc")
        self.eligible = np.array([bool(form) and form != word for word, form in survey.pairs])

    def distinct(self, ranked: list[int]) -> Iterator[int]:
        """Each word once, since one map shows all its forms."""
        best: dict[str, int] = {}
        return (n for n in ranked if best.setdefault(self.keys[n][0], n) == n)


class _Letters:
    """Up to three vowels or three consonants, in each of their contexts."""

    head_start = WHOLE_FIRST

    def __init__(self, survey: Survey) -> None:
        self._aligned = aligned = survey.aligned
        self._spans, codes = _windows(aligned), code_points(aligned.standard).astype(np.int64)
        self._weights = survey.counts.sum(axis=0)[aligned.pair]
        kinds, self._kind = aligned.tally(
            self._spans, codes[self._spans[:, 0] - 1] << 21 | codes[self._spans[:, 1]]
        )
        self.keys: list[tuple[str, ...]]
        self.keys, of_kind = count_matrix(
            [(letters, context, variant) for context in _contexts(before, letters, after, aligned.vowels)]
            for before, letters, after, variant in kinds
        )
        self._of_kind = of_kind.tocsc()
        self.of_pair = (aligned.by_pair(self._spans, self._kind, len(kinds)) @ of_kind).tocsc()
        of_form = count_matrix([form] for _, form in survey.pairs)[1]
        varied = (of_form.T @ self.of_pair > 0).sum(axis=0) >= FEWEST_WORDS
        self.eligible = varied & [_is_change(key[0], key[2], aligned.vowels) for key in self.keys]

    def distinct(self, ranked: list[int]) -> Iterator[int]:
        """Without the features that mostly retell better ones, as ö → ä does after yö → yä."""
        told = np.zeros(len(self._weights), bool)
        # For each letter, the length of the longest listed variable that it is part of.
        within = np.zeros(len(told), int)
        for n in ranked:
            standard, context, _ = self.keys[n]
            own = np.zeros(self._of_kind.shape[0], bool)
            own[self._of_kind[:, [n]].indices] = True
            letters = self._spans[own[self._kind], :1] + np.arange(len(standard))
            retold = (told[letters] | (within[letters] > len(standard))).any(axis=1)
            if np.average(retold, weights=self._weights[letters[:, 0]]) <= 0.5:
                told[letters] = True
                if len(standard) > 1:
                    letters = self._aligned.find(standard, context)[:, :1] + np.arange(len(standard))
                    within[letters] = np.maximum(within[letters], len(standard))
                yield n


def _windows(aligned: Aligned) -> np.ndarray:
    """The spans that `Aligned.find` would find."""
    codes, is_mark, spans = code_points(aligned.standard), aligned.matches(r"\p{M}"), []
    for kind in (f"[{aligned.vowels}]", rf"[\p{{L}}--[{aligned.vowels}]]"):
        is_kind = aligned.matches(kind)
        starts = np.flatnonzero(is_kind)
        is_doubled = np.ones(len(starts), bool)
        for length in range(1, LONGEST + 1):
            goes_on = codes[starts + length] == codes[starts]
            is_part = is_doubled & (goes_on | (codes[starts - 1] == codes[starts]))
            spans.append(starts[~is_part & ~is_mark[starts + length], None] + [0, length])
            starts, is_doubled = (a[is_kind[starts + length]] for a in (starts, is_doubled & goes_on))
    return np.concatenate(spans)


def _contexts(before: str, letters: str, after: str, vowels: str) -> Iterator[str]:
    yield ""
    if before.isspace():
        yield f"{EDGE}_"
    if after.isspace():
        yield f"_{EDGE}"
    if letters[0] in vowels:
        return
    if before in vowels and after in vowels:
        yield "V_V"
    if before.isalpha() and before not in vowels:
        yield f"{before}_"
    if after.isalpha() and after not in vowels:
        yield f"_{after}"


def _is_change(letters: str, variant: str, vowels: str) -> bool:
    """ld → ud is no change of its own, but l → u before d. And ö → h is a slip of the aligner."""
    spoken_vowel = any(sound_class(letter) == VOWEL for letter in variant)
    if variant and spoken_vowel != (letters[0] in vowels):
        consonants = letters if spoken_vowel else variant.lower()
        if not (set(consonants) & set(SEMIVOWELS) or set(letters) <= set(variant)):
            return False
    if letters[0] in vowels or len(set(letters)) == 1 or not variant:
        return variant != letters
    same_start, same_end = letters[0] == variant[0], letters[-1] == variant[-1]
    is_insertion = same_start and same_end and len(variant) > len(letters) == 2
    return is_insertion or not (same_start or same_end)
