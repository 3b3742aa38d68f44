"""p(variant | standard) at each site, for letters in a context or for whole words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import sparse

from dialect_norm.core.corpus import Utterance
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.dialectometry.counts.correspondences import NOTHING
from dialect_norm.dialectometry.counts.sites import Site, places_of
from dialect_norm.dialectometry.counts.survey import Survey, count_matrix, spelled_pair, word_pairs
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.maps import Map, Shares, Values
from dialect_norm.maps.notation import explain_signs

EXAMPLES = 3
MAJOR = 0.05  # a variant with this share of the whole corpus gets a row wherever it could have been said
_UNIT = "occurrences"
_Z = 1.959964


@dataclass(frozen=True, eq=False)
class Variants:
    """The variants of one variable, commonest first. Where the letters are lost, the variant is `∅`."""

    standard: str
    context: str
    by: str
    sites: list[Site]
    variants: list[str]
    counts: np.ndarray  # [sites, variants]
    examples: dict[tuple[int, int], list[str]]  # by site and variant, commonest first
    is_word: bool = False

    @property
    def name(self) -> str:
        return f"{self.standard} in {self.context}" if self.context else self.standard

    @property
    def title(self) -> str:
        """It says whether letters or a word were counted."""
        is_several = " " in self.standard if self.is_word else len(self.standard) > 1
        kind = ("word" if self.is_word else "letter") + "s" * is_several
        return f"the {kind} “{self.standard}”" + f" in {self.context}" * bool(self.context)

    @property
    def totals(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @property
    def probabilities(self) -> np.ndarray:
        """[sites, variants], and NaN for a site that never had the chance."""
        return self.counts / np.where(self.totals > 0, self.totals, np.nan)[:, None]

    def probability(self, site: str, variant: str) -> float:
        return float(self.probabilities[[s.name for s in self.sites].index(site), self.column(variant)])

    def column(self, variant: str) -> int:
        for spelling in (variant or NOTHING, fold(variant), NOTHING if variant in ("0", "-") else None):
            if spelling in self.variants:
                return self.variants.index(spelling)
        raise DialectNormError(f'{self.name} has no variant "{variant}". It has: {listing(self.variants)}.')

    def intervals(self) -> tuple[np.ndarray, np.ndarray]:
        """Wilson's 95% bounds, which hold for small counts and for shares of 0 and 1."""
        share, total = self.probabilities, np.maximum(self.totals, 1)[:, None]
        middle = share + _Z**2 / (2 * total)
        half = _Z * np.sqrt(share * (1 - share) / total + _Z**2 / (4 * total**2))
        low, high = (np.clip(bound / (1 + _Z**2 / total), 0, 1) for bound in (middle - half, middle + half))
        return low, high

    def table(self, variant: str | None = None) -> Table:
        """A site that never had the chance has no row. A count of 0 is thus a real zero."""
        listed = (self.counts > 0) | (self.counts.sum(axis=0) >= MAJOR * self.counts.sum())
        if variant is not None:
            listed = np.broadcast_to(np.arange(len(self.variants)) == self.column(variant), listed.shape)
        totals, numbers = self.totals, (self.counts, self.probabilities, *self.intervals())
        cells = np.argwhere(listed & (totals > 0)[:, None]).tolist()
        rows = (
            (self.sites[s], [self.variants[v], *(n[s, v] for n in numbers), totals[s], self._examples(s, v)])
            for s, v in sorted(cells, key=lambda cell: (cell[0], -self.counts[*cell]))
        )
        names = ["variant", "count", "probability", "low", "high", "total", "examples"]
        return Table.of_sites(self.by, names, rows)

    def overall(self) -> Table:
        """Each variant in the whole corpus."""
        counts, sites = self.counts.sum(axis=0), (self.counts > 0).sum(axis=0)
        examples = [self._examples(s, v) for v, s in enumerate(self.counts.argmax(axis=0).tolist())]
        rows = zip(self.variants, counts, counts / counts.sum(), sites, examples, strict=True)
        return Table.of(["variant", "count", "probability", "sites", "examples"], rows)

    def shares(self) -> Shares:
        notes = [self._examples(s, v) for s, v in enumerate(self.counts.argmax(axis=1).tolist())]
        return Shares(places_of(self.sites, notes), self.variants, self.counts, self.totals, "Variant", _UNIT)

    def map(self, variant: str | None = None) -> Map:
        """Pies of all the variants, or the probability of one."""
        shown = self.variants if variant is None else [self.variants[self.column(variant)]]
        signs = explain_signs(shown, [self.context])
        caption = f"{self.counts.sum():,} occurrences, by {self.by}. {signs}".strip()
        if variant is None:
            return Map(self.shares(), f"Variants of {self.title}", caption)
        v = self.column(variant)
        low, high = (bound[:, v] for bound in self.intervals())
        notes = [
            f"95% interval {low[s]:.2f} to {high[s]:.2f}\n{self._examples(s, v)}".strip() if total else ""
            for s, total in enumerate(self.totals)
        ]
        limits = 0, np.ceil(10 * np.nanmax(self.probabilities[:, v])) / 10  # so that a rare variant shows too
        label = f"Share of {self.variants[v]}"
        values = Values(
            places_of(self.sites, notes),
            self.probabilities[:, v],
            label,
            limits,
            counts=self.totals,
            unit=_UNIT,
        )
        return Map(values, f"“{self.variants[v]}” for {self.title}", caption)

    def _examples(self, site: int, variant: int) -> str:
        return "; ".join(self.examples.get((site, variant), ()))


def letter_variants(survey: Survey, standard: str, context: str = "") -> Variants:
    """What the standard letters turn into. `context` is as in `V_V`: `#` is a word edge, `C` a consonant."""
    letters = fold(standard).strip()
    spans = survey.aligned.find(letters, context) if letters else np.zeros((0, 2))
    if not len(spans):
        raise DialectNormError(
            f'{survey.origin.name}: no standard word has "{standard}"{f" in {context}" * bool(context)}. '
            "Give letters, with their neighbours as `context=` (V_V, #_, _#), or whole words as `word=`."
        )
    keys, columns = survey.aligned.tally(spans)
    of_pair = survey.aligned.by_pair(spans, columns, len(keys))
    return _counted(
        survey, letters, context, [key.variant for key in keys], survey.pairs, survey.counts, of_pair
    )


def word_variants(survey: Survey, word: str | Sequence[str]) -> Variants:
    """The dialect forms of a whole standard word, of a phrase such as `nicht mehr`, or of several as one."""
    survey.require_standard()
    wanted = dict.fromkeys(" ".join(fold(one).split()) for one in ([word] if isinstance(word, str) else word))
    name = " / ".join(wanted)
    pairs, counts = survey.pairs, survey.counts
    if any(" " in phrase for phrase in wanted):
        if survey.utterances is None:
            raise DialectNormError(f'{survey.origin.name}: a summary has no phrases such as "{name}".')
        pairs, counts = count_matrix(
            (pair for phrase in wanted for pair in _phrases(group, phrase)) for group in survey.utterances
        )
    own = [n for n, (spoken, form) in enumerate(pairs) if form in wanted and form and spoken]
    pairs, counts = [pairs[n] for n in own], counts[:, own]
    variants, of_pair = count_matrix([spoken] for spoken, _ in pairs)
    if not variants:
        raise DialectNormError(f'{survey.origin.name}: nobody says the standard word "{name}".')
    return replace(_counted(survey, name, "", variants, pairs, counts, of_pair), is_word=True)


def _phrases(utterances: Sequence[Utterance], phrase: str) -> Iterator[tuple[str, str]]:
    """The runs of whole tokens whose forms make up the phrase."""
    opens = cache(lambda form: fold(form).split()[:1] == phrase.split()[:1])
    for utterance in utterances:
        if not any(map(opens, utterance.standard or ())):
            continue
        pairs = [spelled_pair(*pair) for pair in word_pairs(utterance)]
        for start in range(len(pairs)):
            for end in range(start + 1, min(start + phrase.count(" ") + 1, len(pairs)) + 1):
                spoken, standard = map(" ".join, zip(*pairs[start:end], strict=True))
                if standard == phrase:
                    yield spoken, phrase


def _counted(
    survey: Survey,
    standard: str,
    context: str,
    variants: Sequence[str],
    pairs: Sequence[tuple[str, str]],
    said: sparse.csr_array,
    of_pair: sparse.csr_array,
) -> Variants:
    """`said` is [sites, pairs], and `of_pair` is [pairs, variants]."""
    counts = (said @ of_pair).toarray()
    order = sorted(range(len(variants)), key=lambda v: (-counts[:, v].sum(), variants[v]))
    pair, variant = of_pair.nonzero()
    cells = said[:, pair].tocoo()
    groups = cells.row.astype(np.int64) * len(variants) + np.argsort(order)[variant[cells.col]]
    ranked = np.lexsort((cells.col, -cells.data, groups))
    shown = ranked[np.arange(len(ranked)) - np.searchsorted(groups[ranked], groups[ranked]) < EXAMPLES]
    examples: dict[tuple[int, int], list[str]] = {}
    for group, n in zip(groups[shown].tolist(), pair[cells.col[shown]].tolist(), strict=True):
        examples.setdefault(divmod(group, len(variants)), []).append(f"{pairs[n][1]} → {pairs[n][0]}")
    names = [variants[v] or NOTHING for v in order]
    return Variants(standard, context, survey.by, survey.sites, names, counts[:, order], examples)
