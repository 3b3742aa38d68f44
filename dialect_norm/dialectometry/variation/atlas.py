"""A corpus's variants beside those of a dialect atlas."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Indel

from dialect_norm.alignment.characters.sounds import VOWEL, sound_class
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import counted
from dialect_norm.dialectometry.counts.correspondences import NOTHING
from dialect_norm.dialectometry.counts.sites import places_of
from dialect_norm.dialectometry.counts.tables import Table
from dialect_norm.dialectometry.variation.spatial import permutation_p
from dialect_norm.dialectometry.variation.variants import Variants
from dialect_norm.maps import Interpolator, Map, Shares, coordinates

UNMATCHED = "not in the atlas"
LEAST_SIMILARITY = 0.75
PERMUTATIONS = 999
_ACCENTS = re.compile("[\u0300-\u0307\u0309-\u036f]")  # all but the umlaut
_DOUBLED = re.compile(r"(.)\1+")
_VOICELESS = str.maketrans("bdgz", "ptks")


@dataclass(frozen=True, eq=False)
class AtlasAgreement:
    """The figures cover the sites that have both a matched variant and an atlas site within reach."""

    variants: Variants
    atlas: Shares
    matches: dict[str, str | None]  # the atlas's variant for each of the corpus's
    counts: np.ndarray  # [sites, atlas variants + 1]; the last column holds what matches none
    expected: np.ndarray  # [sites, atlas variants]: the atlas's shares at each site
    compared: np.ndarray  # the numbers of the sites
    agreement: float  # the share of them whose commonest variant is the atlas's commonest there
    chance: float  # the same with the sites shuffled
    p_value: float

    @property
    def kappa(self) -> float:
        return (self.agreement - self.chance) / (1 - self.chance) if self.chance < 1 else float("nan")

    @property
    def occurrence_agreement(self) -> float:
        """The share of the matched occurrences that are the atlas's commonest variant where they were said."""
        said = self.counts[self.compared, :-1]
        return float(
            said[np.arange(len(said)), self.expected[self.compared].argmax(axis=1)].sum() / said.sum()
        )

    def match_table(self) -> Table:
        rows = zip(self.matches, self.matches.values(), self.variants.counts.sum(axis=0), strict=True)
        return Table.of(["variant", "atlas_variant", "count"], rows)

    def table(self) -> Table:
        names, rows = self.atlas.variants, []
        for site in self.compared:
            own, theirs = self.counts[site, :-1], int(self.expected[site].argmax())
            cells = [names[int(own.argmax())], names[theirs], own.sum(), own[theirs] / own.sum()]
            rows.append((self.variants.sites[site], cells))
        return Table.of_sites(
            self.variants.by, ["variant", "atlas_variant", "total", "atlas_variant_share"], rows
        )

    def map(self) -> Map:
        """Pies for the corpus over small symbols for the atlas."""
        names = [*self.atlas.variants, UNMATCHED]
        used = np.flatnonzero(self.counts.sum(axis=0))
        places, totals = places_of(self.variants.sites), self.variants.totals
        ours = Shares(
            places, [names[n] for n in used], self.counts[:, used], totals, "Variant", "occurrences"
        )
        return Map(ours, f"Corpus and atlas on {self.variants.title}", str(self), under=self.atlas)

    def __str__(self) -> str:
        kappa = "" if np.isnan(self.kappa) else f"kappa {self.kappa:.2f}, "
        return (
            f"The commonest variant is the atlas's at {self.agreement:.0%} of {counted(len(self.compared), 'site')}, "
            f"against {self.chance:.0%} by chance ({kappa}p = {self.p_value:.3f}). "
            f"Of their matched occurrences, {self.occurrence_agreement:.0%} agree; {self.counts[:, -1].sum():,} of "
            f"{self.counts.sum():,} match no variant of the atlas."
        )


def compare_with_atlas(
    variants: Variants, atlas: Shares, matches: Mapping[str, str] | None = None
) -> AtlasAgreement:
    """Each variant of the corpus counts as the atlas's most similar one, unless `matches` names another."""
    names = [name or NOTHING for name in atlas.variants]
    given = {fold(ours): theirs for ours, theirs in (matches or {}).items()}
    if unknown := [name for name in given.values() if name not in names]:
        raise DialectNormError(f'the atlas has no variant "{unknown[0]}". It has: {listing(names)}.')
    matched = {ours: given.get(fold(ours)) or _most_similar(ours, names) for ours in variants.variants}
    columns = [names.index(theirs) if theirs else len(names) for theirs in matched.values()]
    counts = variants.counts @ np.eye(len(names) + 1, dtype=np.int64)[columns]
    points = coordinates(places_of(variants.sites))
    expected = np.full((len(points), len(names)), np.nan)
    located = np.isfinite(points).all(axis=1)
    expected[located] = Interpolator.fit(atlas).at(points[located])
    if not counts[:, :-1].any():
        raise DialectNormError(
            f"no variant of {variants.name} is like the atlas's: {listing(names)}. Pair them with `matches=`."
        )
    compared = np.flatnonzero(counts[:, :-1].any(axis=1) & np.isfinite(expected).all(axis=1))
    if not len(compared):
        raise DialectNormError(f"no speaker who says {variants.name} lives near a site of the atlas.")
    said = counts[compared, :-1]
    leading = said == said.max(axis=1, keepdims=True)
    # Where several variants tie for the lead, each gets its part of the site.
    ours, theirs = leading / leading.sum(axis=1, keepdims=True), expected[compared].argmax(axis=1)
    shuffle, rows = np.random.default_rng(0).permutation, np.arange(len(compared))
    agreement = ours[rows, theirs].mean()
    p_value = permutation_p([agreement, *(ours[rows, shuffle(theirs)].mean() for _ in range(PERMUTATIONS))])
    figures = map(float, (agreement, ours.mean(axis=0)[theirs].mean(), p_value))
    return AtlasAgreement(variants, atlas, matched, counts, expected, compared, *figures)


def _most_similar(variant: str, names: Sequence[str]) -> str | None:
    def similarity(name: str) -> float:
        levels = list(map(Indel.normalized_similarity, _spellings(variant), _spellings(name)))
        return float(np.average(levels, weights=(1, 1, 4)))

    best = max(names, key=similarity)
    return best if similarity(best) >= LEAST_SIMILARITY else None


def _spellings(variant: str) -> tuple[str, str, str]:
    """Ever coarser, since transcribers and atlases differ most in accents, length and voicing."""
    exact = "".join(fold(variant).split())
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", exact)))
    outline = "".join(
        "a" if sound_class(letter) == VOWEL else letter for letter in plain.translate(_VOICELESS)
    )
    return exact, _DOUBLED.sub(r"\1", plain), _DOUBLED.sub(r"\1", outline)
