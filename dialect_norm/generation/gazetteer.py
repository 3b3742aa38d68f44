"""Finding the place that a user names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from dialect_norm.core.errors import DialectNormError
from dialect_norm.core.folding import fold
from dialect_norm.core.geography import Place, coordinates
from dialect_norm.core.progress import notice
from dialect_norm.formats.parsing.coordinates import to_point
from dialect_norm.generation.places import Location, SurveyPoints, kilometres
from dialect_norm.generation.towns import LARGE, Town, bare, towns_around

SAME_PLACE_KM = 10
DWARFED = 10  # a town with so many times the people of its namesake is the one that is meant
LEAST_ALIKE = 0.65  # of a name that is suggested
_QUALIFIER = re.compile(r"\s*\([^()]*\)$|'+$")  # Buchs (AG), and Vik' for a corpus's second Vik


@dataclass(eq=False)
class Gazetteer:
    """Finds a place among the surveys' own names first, and then in GeoNames. `owner` is for messages."""

    surveys: Sequence[SurveyPoints]
    owner: str

    def find(self, location: Location) -> Place:
        """The place for a name, a speaker or coordinates. One that is far from all data is refused."""
        if isinstance(location, str):
            place = self._named(location.strip())
        else:
            place = location if isinstance(location, Place) else _point(*location)
        if any(place in survey.places for survey in self.surveys):
            return place
        if not self._within_reach(place):
            if not self._located or not place.located:
                raise DialectNormError(
                    f"{place.name}: the places of {self.owner} have no coordinates. Name one of them."
                )
            nearest, away = self.nearest(place)
            north, east = coordinates([place])[0].tolist()
            is_swapped = abs(east) <= 90 and self._within_reach(_point(east, north))
            own = [site.name for site in self._located]
            alike = self._suggestions(location, own, with_towns=False) if isinstance(location, str) else []
            raise DialectNormError(
                f"{place.name}: is {away:,.0f} km from {nearest.name}, the nearest place with data in "
                f"{self.owner}, and nothing is known beyond {max(s.reach_km for s in self.surveys):,.0f} km. "
                + ("Give the latitude first." if is_swapped else "Pick a place nearer to the data.")
                + f" Places with data and a similar name are: {', '.join(alike)}." * bool(alike)
            )
        nearest, away = self.nearest(place)
        if away > SAME_PLACE_KM and not isinstance(location, Place):
            notice(
                f"{place.name}: {self.owner} has no data from there. "
                f"The nearest is from {nearest.name}, {away:,.0f} km away."
            )
        return place

    def nearest(self, place: Place) -> tuple[Place, float]:
        away = kilometres(place, self._located)
        return self._located[int(away.argmin())], float(away.min())

    @cached_property
    def _located(self) -> list[Place]:
        return [place for survey in self.surveys for place in survey.located]

    @cached_property
    def _towns(self) -> Mapping[str, list[Town]]:
        return towns_around(self._located, max(survey.reach_km for survey in self.surveys if survey.located))

    def _within_reach(self, place: Place) -> bool:
        return place.located and any(
            survey.located and kilometres(place, survey.located).min() <= survey.reach_km
            for survey in self.surveys
        )

    def _named(self, text: str) -> Place:
        kind, _, name = text.partition(":") if text.startswith(("speaker:", "location:")) else ("", "", text)
        own: list[tuple[str, Place]] = []
        for survey in self.surveys:
            by_name = {place.name: place for place in survey.places}
            own += [(place.name, place) for place in survey.places]
            own += [
                (speaker, by_name[home]) for speaker, home in survey.speakers.items() if kind != "location"
            ]
        if kind == "speaker":
            own.reverse()
        if site := _site(name, own):
            return site
        if point := to_point(name):
            return _point(*point)
        if re.fullmatch(r"[-+\d.,;\s]*\d[,;\s][-+\d.,;\s]+", name[:80]):
            raise DialectNormError(f'"{name}" is not a latitude and a longitude, such as 46.95,7.45.')
        with_towns = kind != "speaker" and bool(self._located)
        if with_towns and (town := self._town(name)):
            return town
        hints = self._suggestions(name, [known for known, _ in own], with_towns)
        examples = [known for known, _ in own[:3]]
        raise DialectNormError(
            f'unknown {kind or "location"} "{name}".'
            + f" The nearest names for {self.owner} are: {', '.join(hints)}." * bool(hints)
            + f" {self.owner} has names such as {', '.join(examples)}." * bool(examples and not hints)
            + " Coordinates, such as 46.95,7.45, work too." * bool(self._located)
        )

    def _town(self, typed: str) -> Place | None:
        """The town of that name near the data. If there is none, the largest elsewhere, to be refused."""
        name = _QUALIFIER.sub("", typed)
        sites = [site for site in self._located if bare(_QUALIFIER.sub("", site.name)) == bare(name)]
        towns = self._namesakes(name)
        near = [town for town in towns if self._within_reach(town.place)]
        if not near and not sites:
            return towns[0].place if towns else None
        choices = self._choices(name, sites, near)
        if chosen := [
            place for label, place in choices.items() if name != typed and bare(label) == bare(typed)
        ]:
            return chosen[0]
        first, *others = choices
        if name == typed and not others:
            return sites[0] if sites else _renamed(typed, near[0].place)
        if name == typed and not sites and near[0].population >= DWARFED * near[1].population:
            notice(
                f"{typed}: this is {first}, by far the largest of that name. "
                f"For another, give {' or '.join(others)}."
            )
            return near[0].place
        raise DialectNormError(f'"{typed}" does not name one place. Pick one of: {", ".join(choices)}.')

    def _namesakes(self, name: str) -> list[Town]:
        """The largest first. GeoNames has Lund among Lundamo's other names, but that is not what Lund means."""
        towns = self._towns.get(bare(name), [])
        largest = max((town.population for town in towns if bare(town.place.name) == bare(name)), default=0)
        kept: list[Town] = []
        for town in sorted(towns, key=lambda town: -town.population):
            is_meant = bare(town.place.name) == bare(name) or DWARFED * town.population > largest
            if is_meant and not _is_among(town.place, [other.place for other in kept]):
                kept.append(town)
        return kept

    def _choices(self, name: str, sites: Sequence[Place], towns: Sequence[Town]) -> dict[str, Place]:
        """Places of one name, each under a name that tells it from the others and can be typed."""
        choices = {site.name: site for site in sites}
        for town in towns:
            if not _is_among(town.place, sites):
                place = town.place
                neighbour = _QUALIFIER.sub("", self.nearest(place)[0].name)
                labels = [town.region] * town.region.isalpha()
                labels += [f"near {neighbour}", f"{place.latitude:.2f} {place.longitude:.2f}"]
                label = next(full for part in labels if (full := f"{name} ({part})") not in choices)
                choices[label] = Place(label, place.latitude, place.longitude)
        return choices

    def _suggestions(self, typed: str, own: Sequence[str], with_towns: bool) -> list[str]:
        """The names that are spelled most like it: the surveys' own first, and then towns by their size."""
        towns = self._towns if with_towns else {}
        sites = {bare(name): name for name in own}
        alike = extract(
            bare(typed),
            [*sites, *towns],
            scorer=OSA.normalized_similarity,
            score_cutoff=LEAST_ALIKE,
            limit=200,
        )
        ranked = []
        for key, likeness, _ in alike:
            ranked += [(-likeness, -float("inf"), sites[key])] if key in sites else []
            ranked += [
                (-likeness, -town.population, town.place.name)
                for town in towns.get(key, ())
                if (town.population >= LARGE or key == bare(town.place.name))
                and self._within_reach(town.place)
            ]
        ranked.sort()
        return list(dict.fromkeys(name for rank, _, name in ranked if rank <= ranked[0][0] + 0.15))[:5]


def _site(name: str, own: Sequence[tuple[str, Place]]) -> Place | None:
    # An atlas tells its sites of one name apart by their codes.
    for spelled in (fold, bare):
        found = [p for known, p in own if spelled(name) in (spelled(known), spelled(p.note) or None)]
        namesakes = list(dict.fromkeys(p for p in found if p.name == found[0].name and p.note))
        if len({place.note for place in namesakes}) > 1:
            codes = ", ".join(place.note for place in namesakes)
            raise DialectNormError(f'"{name}" is the name of several sites. Pick one of: {codes}.')
        if found:
            if others := [known for known, _ in own if known.rstrip("'") == found[0].name != known]:
                notice(
                    f"{name}: this is the site at {found[0].latitude}, {found[0].longitude}. "
                    f"For another of that name, give {' or '.join(others)}."
                )
            return found[0]
    return None


def _renamed(typed: str, town: Place) -> Place:
    if bare(typed) != bare(town.name):
        notice(f"{typed}: this is taken for {town.name}, at {town.latitude:.2f}, {town.longitude:.2f}.")
    return town


def _is_among(place: Place, others: Sequence[Place]) -> bool:
    return bool(others) and kilometres(place, others).min() <= SAME_PLACE_KM


def _point(latitude: float, longitude: float) -> Place:
    return Place(f"{latitude:g}, {longitude:g}", latitude, longitude)
