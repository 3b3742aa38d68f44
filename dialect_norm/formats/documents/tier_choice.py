"""Which tiers hold speech, and which hold its standard layer."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import combinations
from pathlib import Path

from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.formats.document import SAMPLE, Layer, has_letters
from dialect_norm.formats.documents.tier import Tier
from dialect_norm.formats.names import SPEECH, Role
from dialect_norm.formats.options import ReadOptions

_IDENTIFIER = re.compile(r"\S*\d\S*")


def choose_tiers(
    path: Path, tiers: list[Tier], options: ReadOptions, layer: Layer
) -> dict[Tier, Tier | None]:
    """Each speech tier with its standard tier. If any have one, the others are left out."""
    # A speaker who says one word at a time still has a tier of utterances, if another tier has the words.
    segmented = {tier.speaker for tier in tiers if tier.role is Role.WORD and tier.filled and not tier.model}
    for tier in tiers:
        if tier.role is not Role.WORD and tier.speaker in segmented:
            tier.by_word = False
    named = _named(path, tiers, [options.standard], "`standard=`") if options.standard else []
    wanted = _named(path, tiers, options.tiers, "`tiers=`") if options.tiers else []

    def speech() -> list[Tier]:
        return wanted or _speech(
            path, tiers, [tier for tier in speech_candidates(tiers) if tier not in named]
        )

    people = [t for t in tiers if t.role is Role.STANDARD and t.filled and not t.model and t not in wanted]
    stages = {"none": [], "model": [], "any": [people]}[layer]
    if layer != "none":
        stages = [named] if named else [*stages, [tier for tier in tiers if tier.model]]
    for layers in stages:
        sources = speech() if any(not tier.model for tier in layers) else []
        chosen: dict[Tier, Tier | None] = {}
        for standard in layers:
            source = standard.parent if standard.model else _source(standard, sources)
            if source is None or (wanted and source not in wanted):
                continue
            if source in chosen and not standard.model:
                raise DialectNormError(
                    f'{path}: several tiers may be the standard layer of "{source.name}": '
                    f"{listing(tier.name for tier in layers)}. Pick one with `standard=`."
                )
            chosen.setdefault(source, standard)
        if chosen:
            return chosen
    return dict.fromkeys(speech())


def speech_candidates(tiers: list[Tier]) -> list[Tier]:
    """The tiers that neither their name nor their content rules out."""
    return [t for t in tiers if not t.model and t.role in (*SPEECH, None) and _looks_like_speech(t)]


def _named(path: Path, tiers: list[Tier], patterns: Sequence[str], option: str) -> list[Tier]:
    """Names match exactly if they can, or else in any case, as patterns, or as the `orth` of `orth@A`."""
    found: set[Tier] = set()
    for pattern in patterns:
        folded = pattern.strip().casefold()
        matches = [tier for tier in tiers if pattern in (tier.name, *tier.aliases)] or [
            tier
            for tier in tiers
            if option == "`standard=`" or not tier.model
            for name in map(str.casefold, (tier.name, *tier.aliases))
            if folded in (name.strip(), name.partition("@")[0]) or fnmatchcase(name, folded)
        ]
        if not matches:
            names = listing(tier.name for tier in tiers)
            raise DialectNormError(
                f'{path}: no tier "{pattern}". Its tiers are: {names}. Pick one with {option}.'
            )
        found.update(matches)
    return [tier for tier in tiers if tier in found]


def _looks_like_speech(tier: Tier) -> bool:
    texts = [annotation.text.strip() for annotation in tier.filled[:SAMPLE]]
    texts = [text for text in texts if has_letters(text)]
    if sum(bool(_IDENTIFIER.fullmatch(text)) for text in texts) >= 0.9 * len(texts):
        return False
    are_phones = len(texts) >= 8 and all(len(text) <= 2 and text < "\u0e00" for text in texts)
    return tier.role is not None or not are_phones or sum(map(len, texts)) > 1.5 * len(texts)


def _speech(path: Path, tiers: list[Tier], candidates: list[Tier]) -> list[Tier]:
    def unclear(choices: list[Tier]) -> DialectNormError:
        names = listing(tier.name for tier in choices) or "none"
        return DialectNormError(f"{path}: it is unclear which tiers hold speech. The choices are: {names}. "
                                "Pick them with `tiers=`.")  # fmt: skip

    chosen = [tier for tier in candidates if not _annotates_speech(tier, candidates)]
    # Of two versions of the same speech, the one whose name says so is the speech.
    for pair in list(combinations(chosen, 2)):
        if all(tier in chosen for tier in pair) and _are_versions(*pair):
            unnamed = [tier for tier in pair if tier.role is None]
            if len(unnamed) != 1:
                raise unclear(chosen)
            chosen.remove(unnamed[0])
    named = [tier for tier in chosen if tier.role]
    for tier in [tier for tier in chosen if named and not tier.role and not tier.participant]:
        if tier.speaker in {other.speaker for other in named} or all(other.by_word for other in named):
            continue
        if not all(other.participant for other in named):
            raise unclear(chosen)
        chosen.remove(tier)
    if not chosen and not any(tier.filled for tier in tiers):
        raise DialectNormError(f"{path}: none of its tiers holds any text.")
    if not chosen:
        raise unclear([tier for tier in tiers if tier.filled])
    return chosen


def _annotates_speech(tier: Tier, candidates: list[Tier]) -> bool:
    """A tier that depends on speech comments on it, unless it cuts that speech into words."""
    above = next((other for other in tier.ancestors() if other in candidates), None)
    if above is None or tier.role is not None:
        return False
    return above.by_word or not tier.by_word or len(tier.filled) <= len(above.filled)


def _are_versions(first: Tier, second: Tier) -> bool:
    if first.aliases and first.aliases[:1] == second.aliases[:1] and not first.participant:
        return False  # Praat lets the tiers of several speakers share a name.
    if first.speaker == second.speaker:
        return first.by_word == second.by_word and any(map(first.under, second.filled[:SAMPLE]))
    if first.participant and second.participant:
        return False
    shared = len(first.spans & second.spans)
    return shared > 1 and shared >= 0.8 * max(len(first.spans), len(second.spans))


def _source(standard: Tier, sources: list[Tier]) -> Tier | None:
    """The speech tier that a person's standard tier belongs to."""
    if standard.parent in sources:
        return standard.parent

    def fit(source: Tier) -> tuple[bool, int, int]:
        overlaps = sum(bool(source.under(annotation)) for annotation in standard.filled[:SAMPLE])
        return (
            bool(overlaps) and source.speaker == standard.speaker,
            len(source.spans & standard.spans),
            overlaps,
        )

    # The standard tier of a speaker who was left out belongs to nobody else.
    best = max((source for source in sources if source is not standard), key=fit, default=None)
    if best is None or not (fit(best)[0] or 2 * fit(best)[1] >= len(standard.spans) > 0):
        return None
    return best
