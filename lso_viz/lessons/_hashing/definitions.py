"""Collision chances, worked out from what the hash functions do.

Trials only reveal a formula that is off by several percent. This reveals one that is off in the fourth digit.
"""

from collections.abc import Callable

import numpy as np

from lso_viz.core.hashing import Euclidean, Jaccard
from lso_viz.core.hashing.spaces import Space
from lso_viz.core.inputs import Floats

TOLERANCE = 1e-4
# The size of a standard Gaussian, in 1,024 steps, and the chance of each.
_SIZES = (np.arange(1024) + 0.5) * 6 / 1024
_CHANCES = np.exp(-(_SIZES**2) / 2) / np.exp(-(_SIZES**2) / 2).sum()


def is_the_collision_chance(formula: Callable[[float], object], space: Space, of_bits: bool) -> bool:
    """Whether a formula gives the chance that two symbols agree, or two bits, for pairs from near to far."""
    distances, chances = _by_definition(space, of_bits)
    return np.allclose(np.array([formula(distance) for distance in distances]), chances, 0, TOLERANCE)


def _by_definition(space: Space, of_bits: bool) -> tuple[Floats, Floats]:
    shares = np.geomspace(0.01, 0.95, 12)
    if isinstance(space, Jaccard):
        # A word that only one set has comes first in this share of the orders. Different symbols have independent bits.
        return shares, 1 - (shares / 2 if of_bits else shares)
    if isinstance(space, Euclidean):
        distances = 3 * shares * space.width
        # Projected, a pair's gap is its distance times a Gaussian. A gap of 0.3 slabs holds an edge 30% of the time.
        gaps = np.outer(distances / space.width, _SIZES)
        return distances, (np.abs(gaps % 2 - 1) if of_bits else np.maximum(1 - gaps, 0)) @ _CHANCES
    # An angle that is a share of a half turn holds that share of the hyperplanes.
    return 1 - np.cos(np.pi * shares), 1 - shares
