"""The survey points of a rule set or a model."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dialect_norm.core.corpus import Corpus
from dialect_norm.core.folding import fold
from dialect_norm.core.geography import Place, coordinates, distances
from dialect_norm.maps.interpolation import USUAL_BANDWIDTH, kernel, spacing, usual_reach

UNKNOWN = "unknown"  # the survey point of the utterances that name no place
NAMESAKE_KM = 100  # speakers of one location who live further apart are of two places with one name
_ON_THE_SPOT, _SPOT = 4, 0.1  # the further weight of data from the very place, and its radius in bandwidths
_FAINT = 1e-3  # the weight of a point whose distance is not known

Location = str | tuple[float, float] | Place


@dataclass(eq=False)
class SurveyPoints:
    """Where the counts were made."""

    places: list[Place] = field(default_factory=list)
    speakers: dict[str, str] = field(default_factory=dict)  # each with the name of their place
    bandwidth: float | None = None  # kilometres; by default, from how densely the places lie
    reach: float | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> tuple["SurveyPoints", list[int]]:
        """A point for each location of the corpus, in the middle of its speakers, and each utterance's point."""
        keys = [(u.location, u.speaker, u.latitude, u.longitude) for u in corpus]
        groups: dict[str, list[Place]] = defaultdict(list)
        names, speakers = {}, {}
        for key in sorted(set(keys), key=lambda key: (key[2] is None, str(key))):
            location, speaker, latitude, longitude = key
            place = Place("", latitude, longitude)
            name = (
                _plain(location or speaker or (f"{latitude} {longitude}" if place.located else "")) or UNKNOWN
            )
            name = next((other for other in groups if fold(other) == fold(name)), name)
            while place.located and groups[name] and kilometres(place, groups[name])[0] > NAMESAKE_KM:
                name += "'"
            groups[name] += [place] * place.located
            names[key] = name
            if speaker and _plain(speaker) not in ("", name):
                speakers[_plain(speaker)] = name
        places = [
            Place(name, *(coordinates(homes).mean(axis=0).round(4).tolist() if homes else (None, None)))
            for name, homes in sorted(groups.items())
        ]
        numbers = {place.name: n for n, place in enumerate(places)}
        return cls(places, dict(sorted(speakers.items()))), [numbers[names[key]] for key in keys]

    @cached_property
    def located(self) -> list[Place]:
        return [place for place in self.places if place.located]

    @cached_property
    def reach_km(self) -> float:
        return self.reach or usual_reach(coordinates(self.located))

    @cached_property
    def bandwidth_km(self) -> float:
        return self.bandwidth or USUAL_BANDWIDTH * spacing(coordinates(self.located))

    def weights(self, place: Place | None) -> list[float]:
        """How much each point counts at the place. Without a place, all count alike."""
        if place is None:
            return [1.0] * len(self.places)
        weights = np.array([1.0 if other == place else _FAINT for other in self.places])
        if place.located and self.located:
            known = [other.located for other in self.places]
            away = kilometres(place, self.located)
            # The width that suits the gaps between the places would drown a place's own speech in its neighbours'.
            on_the_spot = _ON_THE_SPOT * np.exp(-((away / (_SPOT * self.bandwidth_km)) ** 2))
            weights[known] = kernel(away, self.bandwidth_km) + on_the_spot
        return list(weights.tolist())


def kilometres(place: Place, others: Iterable[Place]) -> np.ndarray:
    return np.asarray(distances(coordinates([place]), coordinates(others))[0])


def _plain(name: str) -> str:
    """Without the signs that a rule file gives a meaning."""
    return " ".join(re.sub(r"[,:=#>→⇒\[\]]", " ", unicodedata.normalize("NFC", name)).split())
