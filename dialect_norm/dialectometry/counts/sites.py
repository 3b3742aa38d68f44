"""The rows of every analysis: speakers, or the groups that share a fact."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from dialect_norm.core.corpus import Utterance
from dialect_norm.core.errors import DialectNormError, listing
from dialect_norm.core.facts import FIELDS, fact_values, locations
from dialect_norm.core.folding import fold
from dialect_norm.core.progress import notice
from dialect_norm.maps import Place
from dialect_norm.text.ordering import natural_key

MOST_SITES = 10_000  # the analyses hold a table of every two


@dataclass(frozen=True)
class Site:
    """A speaker, a place, or any other group. `facts` are those that all its members share."""

    name: str
    latitude: float | None = None  # a group lies at the mean of its speakers
    longitude: float | None = None
    words: int = 0
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def location(self) -> str | None:
        return self.facts.get("location")

    @property
    def area(self) -> str | None:
        return self.facts.get("area")

    @property
    def located(self) -> bool:
        return self.latitude is not None and self.longitude is not None


def places_of(sites: Sequence[Site], notes: Sequence[str] | None = None) -> list[Place]:
    """The sites as a map takes them."""
    located_rows(sites, "A map")
    return [place_of(site, note) for site, note in zip(sites, notes or [""] * len(sites), strict=True)]


def place_of(site: Site, note: str = "", area: bool = True) -> Place:
    """Its tooltip says where it is, and on a map a speaker is labelled with their location."""
    where = [site.location, site.area if area else ""]
    lines = [" · ".join(dict.fromkeys(part for part in where if part and part != site.name)), note]
    label = site.location if site.location and site.location not in site.name else ""
    return Place(site.name, site.latitude, site.longitude, "\n".join(filter(None, lines)), label)


def group_sites(utterances: Sequence[Utterance], by: str) -> tuple[str, list[Site], list[list[Utterance]]]:
    """The name of the grouping, its sites in the order of their names, and the utterances of each.

    `by` is a fact, or several with commas between them, such as `location,age_group`.
    """
    names, columns = zip(*(_column(utterances, typed.strip()) for typed in by.split(",")), strict=True)
    groups: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for number, values in enumerate(zip(*columns, strict=True)):
        groups[values].append(number)
    named: dict[str, list[int]] = defaultdict(list)
    lacking = 0
    for values, members in groups.items():
        if None in values:
            lacking += len(members)
        else:
            named[", ".join(map(str, values))] += members
    if not named:
        raise DialectNormError(f"no speaker has all of: {', '.join(names)}. Group by fewer facts.")
    if len(named) > MOST_SITES:
        raise DialectNormError(
            f"grouping by {by} gives {len(named):,} rows, and the limit is {MOST_SITES:,}. "
            "Pass `by=location`, or pick speakers with `where=`."
        )
    if lacking:
        notice(f"Utterances with no {' or '.join(names)} were left out: {lacking:,}.")
    order, places = sorted(named, key=natural_key), locations(utterances)
    spoken = {name: [utterances[n] for n in named[name]] for name in order}
    sites = [_site(name, spoken[name], {places[n] for n in named[name]}) for name in order]
    return ", ".join(names), sites, list(spoken.values())


def site_values(sites: Sequence[Site], typed: str) -> list[Any]:
    """Each site's value of a fact, or None where its members differ or lack it."""
    stand_ins = [Utterance([], facts=site.facts) for site in sites]
    return fact_values(stand_ins, typed, f'no row has one value of "{typed}".')[1]


def has_points(sites: Sequence[Site], least: int = 1) -> bool:
    """Whether the sites lie at so many different points."""
    return _point_count(sites) >= least


def located_rows(sites: Sequence[Site], purpose: str, least: int = 1) -> np.ndarray:
    """The numbers of the sites that have coordinates, which must lie at `least` different points."""
    if not has_points(sites, least):
        needs = f"{purpose} needs coordinates{f' of {least} places or more' * (least > 1)}"
        if found := _point_count(sites):
            raise DialectNormError(f"{needs}, and the corpus has those of {found}.")
        raise DialectNormError(
            f"{needs}. Pass `speakers=`, with the columns speaker, latitude and longitude."
        )
    return np.flatnonzero([site.located for site in sites])


def _point_count(sites: Sequence[Site]) -> int:
    return len({(site.latitude, site.longitude) for site in sites if site.located})


def _column(utterances: Sequence[Utterance], typed: str) -> tuple[str, list[Any]]:
    if fold(typed) == "speaker":
        return "speaker", _speakers(utterances)
    return fact_values(utterances, typed, f'no speaker has a "{typed}" to group by.')


def _speakers(utterances: Sequence[Utterance]) -> list[str | None]:
    """A file that names no speaker stands for one. One code at two places, such as A, is two speakers."""
    placed = zip(utterances, locations(utterances), strict=True)
    voices = [(u.speaker, u.file, location or u.latitude) for u, location in placed]
    distinct = dict.fromkeys(voices)
    naming = {file for speaker, file, _ in distinct if speaker}
    places, files = defaultdict(set), defaultdict(set)
    for speaker, file, place in distinct:
        places[speaker].add(place)
        files[speaker].add(file)
    stems = Counter(Path(file).stem for file in {file for _, file, _ in distinct} if file)
    names: dict[tuple[Any, ...], str | None] = {}
    for speaker, file, place in distinct:
        stem = file and (Path(file).stem if stems[Path(file).stem] == 1 else file)
        if not speaker:
            names[speaker, file, place] = None if file in naming else stem
        elif len(places[speaker] - {None}) > 1:
            names[speaker, file, place] = f"{speaker} ({place if isinstance(place, str) else stem or place})"
        else:
            names[speaker, file, place] = speaker
    if recurring := [who for who in files if who and len(files[who]) > 1 and places[who] == {None}]:
        notice(
            f"These codes recur in several files, and count as one speaker each: {listing(recurring)}. "
            'If they are different people, pass `by=file,speaker`, or `speakers=` with a "file" column.'
        )
    return [names[voice] for voice in voices]


def _site(name: str, members: list[Utterance], places: set[str | None]) -> Site:
    # Readers give a speaker's utterances equal facts, so one of each kind is enough.
    kinds = {
        (u.speaker, u.location, u.dialect_area, u.file, u.latitude, u.longitude, id(u.facts)): u
        for u in members
    }.values()
    told = [(u.facts or {}) | {fact: getattr(u, field) for fact, field in FIELDS.items()} for u in kinds]
    first = {fact: value for fact, value in told[0].items() if value is not None}
    facts = {fact: value for fact, value in first.items() if all(other.get(fact) == value for other in told)}
    if "location" in facts and len(places) > 1:
        del facts["location"]
    elif "location" in facts:
        (facts["location"],) = places
    points = {(u.speaker, u.latitude, u.longitude) for u in kinds if None not in (u.latitude, u.longitude)}
    middle = (
        np.mean(sorted(point[1:] for point in points), axis=0).round(6).tolist() if points else (None, None)
    )
    return Site(name, middle[0], middle[1], sum(len(u.dialect) for u in members), facts)
