"""A map, apart from any file format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dialect_norm.core.geography import Place, coordinates
from dialect_norm.maps.interpolation import Interpolator
from dialect_norm.maps.layers import Categories, Layer, Shares
from dialect_norm.maps.outlines import Outlines

MOST_LISTED = 12


@dataclass(frozen=True, eq=False)
class Surface:
    """Shares everywhere, drawn as the area of each likeliest variant, paler where it is less sure."""

    places: Sequence[Place]  # the survey points, which the frame takes in
    variants: Sequence[str]
    at: Callable[[np.ndarray], np.ndarray]  # points to shares, with NaN where nothing is known
    label: str = ""

    @classmethod
    def of(cls, layer: Shares, bandwidth: float | None = None) -> "Surface":
        return cls(layer.places, layer.variants, Interpolator.fit(layer, bandwidth).at, layer.label)

    def sampled(self) -> Shares:
        """The surface at its survey points."""
        return Shares(self.places, self.variants, self.at(coordinates(self.places)), label=self.label)


@dataclass(frozen=True, eq=False)
class Map:
    """Markers, and optionally an atlas or a surface under them. A name has one colour in both layers."""

    markers: Layer | Surface
    title: str = ""
    caption: str = ""
    under: Shares | Categories | Surface | None = None
    outlines: Outlines | None = None  # Natural Earth's countries, unless given
    names: bool | None = None  # whether to write the places' names; by default, where there are few
    listed: Sequence[str] = ()  # places that a list beside the map names; these are always labelled

    def naming(self, places: Sequence[str]) -> "Map":
        """For beside a list of these places. Of a long list, those are labelled that have room."""
        return replace(self, listed=places) if len(places) <= MOST_LISTED else replace(self, names=True)

    @property
    def layers(self) -> list[Layer | Surface]:
        return [self.markers] if self.under is None else [self.markers, self.under]
