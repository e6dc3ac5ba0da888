"""A collection of shapes to search by Earth Mover's Distance."""

from functools import cache

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.data.shipped import digits

INK_POINTS = 32


@cache
def digit_sets() -> Floats:
    """Each handwritten digit as 32 points in an 8 x 8 square, at even intervals of its ink."""
    # Squaring the ink keeps the points on the stroke, off its faint edges.
    ink = np.cumsum(digits().coords ** 2, axis=1)
    shares = (np.arange(INK_POINTS) + 0.5) / INK_POINTS
    pixels = (ink[:, None] < shares[:, None] * ink[:, -1, None, None]).sum(axis=2)
    # Multiples of two irrational numbers spread the points of one pixel apart.
    inside = np.arange(pixels.size).reshape(*pixels.shape, 1) * (0.7548776662, 0.5698402910) % 1
    sets: Floats = np.round(np.stack([pixels % 8, 7 - pixels // 8], axis=2) + 0.1 + 0.8 * inside, 2)
    sets.flags.writeable = False
    return sets
