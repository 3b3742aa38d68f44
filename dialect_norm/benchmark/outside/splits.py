"""What the track's readers share: their signature, and dealing groups of utterances into splits."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from dialect_norm.benchmark.sources.base import TABLES, Files, read_rows
from dialect_norm.core.corpus import Utterance

Splits = dict[str, list[Utterance]]


@dataclass(frozen=True)
class Builder:
    """How one config is made."""

    patterns: tuple[str, ...]  # of the names of its pinned files, as for fnmatch
    read: Callable[[Files], Splits]
    fact_types: dict[str, type] = field(default_factory=dict)


def deal(keyed: Iterable[tuple[str, Utterance]], **shares: float) -> Splits:
    """Whole groups go to each named split until it has its share of the words, and the rest to train.

    Groups come in the order of their keys' hashes. One that would overfill a split by a fifth is passed over.
    """
    pairs = list(keyed)
    sizes: dict[str, int] = defaultdict(int)
    for key, utterance in pairs:
        sizes[key] += len(utterance.dialect)
    order, total = sorted(sizes, key=lambda key: hashlib.sha256(key.encode()).digest()), sum(sizes.values())
    chosen: dict[str, str] = {}
    for split, share in shares.items():
        wanted, size = share * total, 0
        for key in order:
            if key not in chosen and size < wanted and size + sizes[key] <= 1.2 * wanted:
                chosen[key], size = split, size + sizes[key]
    splits: Splits = {"train": [], "validation": [], "test": []}
    for key, utterance in pairs:
        splits[chosen.get(key, "train")].append(utterance)
    return splits


def changed_share(utterances: Iterable[Utterance]) -> float:
    """The share of words whose standard form differs in more than letter case."""
    changed = [word.lower() != form.lower() for utterance in utterances for word, form in utterance.pairs()]
    return sum(changed) / max(len(changed), 1)


def speakers_who_change(utterances: Iterable[Utterance], least: float) -> list[Utterance]:
    """The utterances of the speakers with at least that share of changed words."""
    by_speaker = defaultdict(list)
    for utterance in utterances:
        by_speaker[utterance.speaker].append(utterance)
    return [utterance for own in by_speaker.values() if changed_share(own) >= least for utterance in own]


def locate(utterances: Iterable[Utterance], corpus: str) -> None:
    """Give utterances the name and coordinates of their location's code, where the table of places has it."""
    places = {row["code"]: row for row in read_rows(TABLES / "outside_places.tsv") if row["corpus"] == corpus}
    for utterance in utterances:
        if place := places.get(utterance.location or ""):
            utterance.location = place["name"]
            if place["latitude"]:
                utterance.latitude, utterance.longitude = float(place["latitude"]), float(place["longitude"])
