"""A surface as areas with isoglosses between them."""

from typing import Any

import numpy as np

from dialect_norm.maps.colours import tint
from dialect_norm.maps.description import Surface
from dialect_norm.maps.frame import Frame
from dialect_norm.maps.shapes import Group, Path
from dialect_norm.maps.symbols import Keys, shown

# From which share on the likeliest variant has which strength of its colour.
BANDS = ((0.0, 0.25, "under 50%"), (0.5, 0.48, "50 to 75%"), (0.75, 0.72, "over 75%"))
_STEP = 6  # pixels between the points at which the surface is computed


def areas(surface: Surface, frame: Frame, keys: Keys) -> list[Group]:
    from contourpy import contour_generator
    from scipy.ndimage import distance_transform_edt, gaussian_filter

    x, y = (np.arange(-_STEP, side + 2 * _STEP, _STEP) for side in (frame.width, frame.height))
    points = frame.points(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2))
    shares = surface.at(points).reshape(len(y), len(x), -1)
    known = np.nansum(shares, axis=2) > 0
    if not known.any():
        return []
    # Carried on past the edge of what is known, the shares let that edge be cut as a smooth line.
    shares = shares[tuple(distance_transform_edt(~known, return_distances=False, return_indices=True))]
    inside = gaussian_filter(known.astype(float), 1) - 0.5
    groups: dict[float, list[Group]] = {least: [] for least, _, _ in BANDS}
    for column in np.unique(shares.argmax(axis=2)):
        name, share = surface.variants[column], shares[..., column]
        # The first of two equal variants wins, as it does in `argmax`.
        lead = share - np.delete(shares, column, axis=2).max(axis=2, initial=0) + 1e-9
        key = keys.key(name)
        for least, strength, words in BANDS:
            height = np.minimum(np.minimum(lead, inside), share - least)
            contours: Any = contour_generator(x, y, height, fill_type="OuterOffset")
            outlines, offsets = contours.filled(0, np.inf)
            rings = [
                ring
                for line, cuts in zip(outlines, offsets, strict=True)
                for ring in np.split(line, cuts[1:-1])
            ]
            if rings:
                colour = tint(keys.colour(key), strength)
                # Where three variants meet, their contours leave slivers, which a broad stroke covers.
                path = Path(rings, colour, colour, 0.3 if least else _STEP / 2, key=key)
                groups[least].append(Group([path], tooltip=f"{shown(name)}\n{words}"))
    return [group for band in groups.values() for group in band]
