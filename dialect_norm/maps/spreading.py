"""Room for every marker: their size, and their offsets where they would overlap."""

from collections import Counter

import numpy as np

RADII = (12, 10, 8.5, 7, 6, 5, 4, 3, 2)
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
_CROWD = 6  # markers within four radii of one; about fourteen would fill that circle
_ROUNDS = 300


def marker_radius(pixels: np.ndarray, largest: float = RADII[0]) -> float:
    """The largest radius at which most markers can stay near their places."""
    from scipy.spatial import KDTree

    tree = KDTree(pixels)
    for radius in RADII:
        crowds = tree.query_ball_point(pixels, 4 * radius, return_length=True)
        # Markers of one place crowd at every size, so they shrink only until their rosette is small.
        rosettes = tree.query_ball_point(pixels, 0.5, return_length=True)
        roomy = np.quantile(crowds - rosettes, 0.75) < _CROWD and rosettes.max() * radius**2 < 4000
        if radius <= largest and roomy:
            return radius
    return RADII[-1]


def spread(pixels: np.ndarray, radius: float, size: tuple[float, float]) -> np.ndarray:
    """Positions inside the frame, near the given ones, at which markers do not overlap."""
    from scipy.spatial import KDTree

    positions, gap = pixels.copy(), 2 * radius + 0.8
    cells = [tuple(cell) for cell in np.round(pixels).tolist()]
    sharing, placed = Counter(cells), Counter[tuple[float, ...]]()
    for n, cell in enumerate(cells):
        if sharing[cell] > 1:  # A sunflower's spiral parts those that start at one point.
            angle, away = placed[cell] * _GOLDEN_ANGLE, radius * (placed[cell] + 0.5) ** 0.5
            positions[n] += away * np.cos(angle), away * np.sin(angle)
            placed[cell] += 1
    for _ in range(min(_ROUNDS, 10 + 500_000 // len(pixels))):
        first, second = KDTree(positions).query_pairs(gap - 0.4, output_type="ndarray").T
        if not len(first):
            break
        apart = positions[first] - positions[second] + (1e-6, 0)
        lengths = np.hypot(*apart.T)[:, None]
        push = apart / lengths * (gap - lengths) / 2
        np.add.at(positions, first, push)
        np.subtract.at(positions, second, push)
        positions = positions.clip(radius + 1, np.array(size) - radius - 1)
    return positions
