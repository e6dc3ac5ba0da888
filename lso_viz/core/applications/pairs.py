"""Pairs of points and their distances."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats, InputError, Ints, as_points, lengths

# Below this, the squares inside a length lose digits.
SHORT = 1e-140


class Pair(NamedTuple):
    """Two rows or ids, and the distance between their points."""

    i: int
    j: int
    distance: float


NO_PAIR = Pair(-1, -1, math.inf)


def distances(points: Floats, i: Ints, j: Ints) -> Floats:
    """The distances between rows `i` and rows `j`."""
    return gaps(points.take(i, axis=0), points.take(j, axis=0))


def gaps(here: Floats, there: Floats) -> Floats:
    """The distances between matching points, right at any scale."""
    steps = here - there
    found = lengths(steps)
    if (short := found < SHORT).any():
        found[short] = lengths(steps[short] * 2.0**600) / 2.0**600
    return found


def distances_one_by_one(points: Floats, i: Ints, j: Ints) -> Floats:
    """`distances`, with the last digit rounded as `math.dist` does in an update."""
    here, there = (zip(*points[rows].T.tolist(), strict=True) for rows in (i, j))
    return np.fromiter(map(math.dist, here, there), float, len(i))


def shortest(points: Floats, batches: Iterable[tuple[Ints, Ints]], best: Pair = NO_PAIR) -> Pair:
    """The closest of `best` and some batches of pairs of rows, with `i < j`."""
    for i, j in batches:
        if len(i):
            found = distances(points, i, j)
            if found[at := found.argmin()] < best.distance:
                best = Pair(int(min(i[at], j[at])), int(max(i[at], j[at])), float(found[at]))
        if best.distance == 0:
            break
    return best


def as_rows(points: ArrayLike, name: str) -> Floats:
    """As `as_points`, but there may be none. A bare `[]` has shape `(0, 0)`: its dimension is still open."""
    is_bare = (isinstance(points, list | tuple) and not points) or getattr(points, "shape", None) in [(0,), (0, 0)]
    return np.empty((0, 0)) if is_bare else as_points(points, name, least=0)


def stacked(red: Floats, blue: Floats) -> Floats:
    """The red rows, then the blue."""
    widths = {part.shape[1] for part in (red, blue)} - {0}
    if len(widths) > 1:
        raise InputError(f"red has {red.shape[1]} coordinates per point, but blue has {blue.shape[1]}.")
    return np.vstack([part.reshape(len(part), max(widths, default=0)) for part in (red, blue)])
