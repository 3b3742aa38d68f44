"""What a map says about each place. NaN or None means no data, which is never drawn as zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dialect_norm.core.geography import Place

Numbers = Any  # a list or an array, which the layer turns into an array of floats


@dataclass(frozen=True, eq=False)
class Shares:
    """Each variant's share at each place, drawn as pies. Rows are scaled to sum to one."""

    places: Sequence[Place]
    variants: Sequence[str]
    shares: Numbers  # places × variants
    counts: Numbers = None  # the observations at each place
    label: str = ""
    unit: str = "observations"  # what `counts` count

    def __post_init__(self) -> None:
        shares = np.nan_to_num(_store(self, "shares", len(self.places), len(self.variants)))
        if (shares < 0).any():
            raise ValueError("shares cannot be negative")
        totals = shares.sum(axis=1, keepdims=True)
        object.__setattr__(self, "shares", shares / np.where(totals > 0, totals, np.nan))
        _store(self, "counts", len(self.places))

    @property
    def known(self) -> np.ndarray:
        return np.nansum(self.shares, axis=1) > 0


@dataclass(frozen=True, eq=False)
class Values:
    """One number for each place. The scale spans `limits`, and diverges from `centre` if there is one."""

    places: Sequence[Place]
    values: Numbers
    label: str = ""
    limits: tuple[float, float] | None = None
    centre: float | None = None
    counts: Numbers = None
    unit: str = "observations"

    def __post_init__(self) -> None:
        _store(self, "values", len(self.places))
        _store(self, "counts", len(self.places))

    @property
    def known(self) -> np.ndarray:
        return np.isfinite(self.values)

    @property
    def span(self) -> tuple[float, float]:
        values = self.values[self.known]
        low, high = self.limits or ((values.min(), values.max()) if len(values) else (0, 1))
        if self.centre is not None:
            half = max(high - self.centre, self.centre - low)
            low, high = self.centre - half, self.centre + half
        return (float(low), float(high)) if high > low else (float(low) - 0.5, float(low) + 0.5)


@dataclass(frozen=True, eq=False)
class Categories:
    """One name for each place, such as its cluster, drawn as a colour and a shape."""

    places: Sequence[Place]
    categories: Sequence[Any]
    label: str = ""

    def __post_init__(self) -> None:
        if len(self.categories) != len(self.places):
            raise ValueError(f"{len(self.categories)} categories for {len(self.places)} places")
        names = [None if name is None or name != name else str(name) for name in self.categories]
        object.__setattr__(self, "categories", names)

    @property
    def known(self) -> np.ndarray:
        return np.array([name is not None for name in self.categories], dtype=bool)


@dataclass(frozen=True, eq=False)
class Colours:
    """Red, green and blue from 0 to 1 for each place. `channels` name the three `values` that they stand for."""

    places: Sequence[Place]
    rgb: Numbers
    label: str = ""
    channels: Sequence[str] = ("red", "green", "blue")
    values: Numbers = None  # places × 3, before they were stretched into colours

    def __post_init__(self) -> None:
        _store(self, "values", len(self.places), 3)
        _store(self, "rgb", len(self.places), 3)

    @property
    def known(self) -> np.ndarray:
        return np.asarray(np.isfinite(self.rgb).all(axis=1))


Layer = Shares | Values | Categories | Colours


def _store(layer: object, name: str, *shape: int) -> Numbers:
    """Replace a field by an array of floats, unless it is None."""
    given = getattr(layer, name)
    if given is None:
        return None
    array = np.array(given, dtype=float)
    if array.shape != shape and (array.size or np.prod(shape)):
        raise ValueError(f"{name} has the shape {array.shape}, and {shape} is needed")
    object.__setattr__(layer, name, array.reshape(shape))
    return getattr(layer, name)
