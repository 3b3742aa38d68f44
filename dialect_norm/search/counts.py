"""How often each variant stands for a standard form."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dialect_norm.core.corpus import Utterance
from dialect_norm.core.facts import fact_values
from dialect_norm.core.folding import fold
from dialect_norm.search.concordance import Hit
from dialect_norm.text.ordering import natural_key


class VariantCount(NamedTuple):
    group: str  # "" without groups, and where the fact is unknown
    standard: str
    variant: str
    hits: int
    share: float  # of the group's hits of this standard form


def count_variants(hits: Sequence[Hit], by: str | None = None) -> list[VariantCount]:
    """Commonest first. `by` is speaker, location, area, file, or another fact about the speakers."""
    groups = _groups([hit.utterance for hit in hits], by) if by and hits else [""] * len(hits)
    folded = {standard: fold(standard) for standard in {hit.standard for hit in hits}}
    counts = Counter(
        (group, folded[hit.standard], hit.variant) for group, hit in zip(groups, hits, strict=True)
    )
    totals: Counter[tuple[str, str]] = Counter()
    for (group, standard, _), count in counts.items():
        totals[group, standard] += count
    rows = [VariantCount(*key, count, count / totals[key[:2]]) for key, count in counts.items()]
    return sorted(rows, key=lambda r: (natural_key(r.group), -totals[r[:2]], r.standard, -r.hits, r.variant))


def _groups(utterances: Sequence[Utterance], by: str) -> list[str]:
    _, values = fact_values(utterances, by, f'no hit has a "{by}" to count by.')
    return ["" if value is None else str(value) for value in values]
