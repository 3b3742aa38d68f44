"""How far each site leans towards each common variant."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.progress import notice
from dialect_norm.dialectometry.counts.correspondences import EDGE, NOTHING, variable_totals
from dialect_norm.dialectometry.counts.items import count_items
from dialect_norm.dialectometry.counts.survey import Survey, commonest
from dialect_norm.dialectometry.similarity.vectors import ROUNDING, Vectors, unit_rows

MOST_FEATURES = 3000  # of each of the two kinds
PRIOR = 2  # occurrences at the corpus's rate that every site is lent, so that silence counts as ordinary
NEARLY_ALWAYS = 0.98
WEIGHTS = 1 / 3, 2 / 3  # of the parts of words, and of whole words
# A site is thin below this part of the median and this number of words. It then leans on a few of the full ones.
THIN_PART, THIN_WORDS, LENDERS, FEWEST_FULL = 0.2, 600, 3, 10

Kind = tuple[list[tuple[str, ...]], sparse.csr_array, Callable[..., str]]  # keys, counts, and a key's name


@dataclass(frozen=True, eq=False)
class Profiles(Vectors):
    """Each dimension is a feature: a variant, with how often it was said and how often it could have been."""

    features: list[str]
    counts: np.ndarray  # [sites, features]
    totals: np.ndarray


def profiles(survey: Survey, on: str | None = None) -> Profiles:
    """`correspondences` are the variants of sounds and of whole words, and the latter weigh double.

    `words` are the frequencies of dialect words and of their trigrams, for speech with no standard layer. Neither
    knows anything of coordinates or areas.
    """
    on = on or ("correspondences" if survey.has_standard else "words")
    if on not in ("correspondences", "words"):
        raise DialectNormError(f'no profiles "{on}". The choices are: correspondences, words.')
    kinds = _correspondences(survey) if on == "correspondences" else _frequencies(survey)
    heard = np.flatnonzero(kinds[-1][1].sum(axis=1))
    if silent := np.delete(survey.names, heard).tolist():
        notice(
            f"Left out for having no standard layer: {listing(silent)}. Pass `normalizer=` to take them in."
        )
    features, parts = [], []
    for (keys, counts, name), weight in zip(kinds, WEIGHTS, strict=True):
        counts = counts[heard].tocsc()
        variable, totals = variable_totals(keys, counts)
        usual = counts.sum(axis=0) / np.maximum(totals.sum(axis=0)[variable], 1)
        kept = commonest(counts, MOST_FEATURES, usual < NEARLY_ALWAYS)
        said, chances = (
            m.toarray().astype(np.float32) for m in (counts[:, kept], totals.tocsc()[:, variable[kept]])
        )
        # The square root evens out the noise of common and rare variants.
        shares = np.sqrt((said + PRIOR * usual[kept].astype(np.float32)) / (chances + PRIOR))
        leanings = shares - shares.mean(axis=0, dtype=float).astype(np.float32)
        leanings[np.abs(leanings) < ROUNDING] = 0  # or a site that is just average would get a direction
        parts.append((unit_rows(leanings) * np.float32(weight**0.5), said, chances))
        features += [name(*keys[n]) for n in kept]
    if not features:
        fault = (
            "every standard word has one form" if on == "correspondences" else "has too few different words"
        )
        raise DialectNormError(f"{survey.origin.name}: {fault}, so there are no variants to compare.")
    values, said, chances = map(np.hstack, zip(*parts, strict=True))
    _fill_thin(values, survey.counts[heard].sum(axis=1), [survey.sites[n].name for n in heard])
    return Profiles(on, survey.by, [survey.sites[n] for n in heard], values, features, said, chances)


def _fill_thin(values: np.ndarray, words: np.ndarray, names: list[str]) -> None:
    """A thin site's profile is mostly noise, far from every dialect, and Ward's method would pool all such sites."""
    least = min(THIN_PART * np.median(words), THIN_WORDS)
    is_thin = words < least
    if not is_thin.any() or (~is_thin).sum() < FEWEST_FULL:
        return
    full, own = values[~is_thin], np.sqrt(words[is_thin] / least)[:, None]
    alike = np.argsort(-values[is_thin] @ full.T, axis=1, kind="stable")[:, :LENDERS]
    values[is_thin] = own * values[is_thin] + (1 - own) * full[alike].mean(axis=1)
    notice(
        f"With under {least:,.0f} words, these are drawn towards the {LENDERS} fuller sites that speak most like "
        f"them: {listing(compress(names, is_thin), 10)}."
    )


def _correspondences(survey: Survey) -> list[Kind]:
    """A sound is a whole run of vowels or of consonants, told apart by the word edges that it touches."""
    aligned = survey.aligned
    is_vowel, is_mark, is_space = map(aligned.matches, (f"[{aligned.vowels}]", r"\p{M}", r"\s"))
    is_vowel = is_vowel[np.maximum.accumulate(np.where(is_mark, 0, np.arange(len(is_mark))))]  # as its letter
    classes = np.where(is_space, 0, 1 + is_vowel)
    cuts = np.flatnonzero(np.diff(classes, prepend=-1))
    spans = np.column_stack([cuts[:-1], cuts[1:]])[~is_space[cuts[:-1]]]
    found, columns = aligned.tally(spans, 2 * is_space[spans[:, 0] - 1] + is_space[spans[:, 1]])
    keys: list[tuple[str, ...]] = [
        (EDGE * before.isspace() + letters + EDGE * after.isspace(), variant)
        for before, letters, after, variant in found
    ]
    sounds = survey.counts @ aligned.by_pair(spans, columns, len(keys))
    paired = np.flatnonzero([all(pair) for pair in survey.pairs])
    words: list[tuple[str, ...]] = [survey.pairs[n][::-1] for n in paired]
    return [(keys, sounds, _sound_name), (words, survey.counts[:, paired], "{} → {}".format)]


def _sound_name(letters: str, variant: str) -> str:
    """A hyphen shows where the word goes on."""
    before, after = "-" * (not letters.startswith(EDGE)), "-" * (not letters.endswith(EDGE))
    return f"{before}{letters.strip(EDGE)}{after} → {variant or NOTHING}"


def _frequencies(survey: Survey) -> list[Kind]:
    counted = (count_items(survey, kind) for kind in ("3-grams", "words"))
    return [([(item,) for item in items], counts, str) for items, counts in counted]
