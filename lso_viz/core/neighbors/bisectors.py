"""One Voronoi cell by its definition: the box, less whatever is nearer to another site."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats, as_integer, lengths
from lso_viz.core.neighbors.predicates import whole_numbers
from lso_viz.core.neighbors.voronoi import as_box, as_planar

# (a, b, c) stands for the half-plane ax + by + c <= 0, and (x, y, w) for the point (x, y) / w, with w > 0.
Triple: TypeAlias = tuple[int, int, int]


class Cut(NamedTuple):
    """What the bisector between the cell's site and `other` did."""

    other: int
    cell: Floats  # the corners that are left, counterclockwise
    removed: Floats  # the corners of the piece that it cut off; none if it missed
    reach: float  # from the site to the farthest corner that is left


class _Corner(NamedTuple):
    exact: Triple
    rounded: tuple[float, float]
    side: Triple  # the one that starts here


def cut_cell(points: ArrayLike, site: int, bounds: ArrayLike | None = None) -> Iterator[Cut]:
    """Tries the other points' bisectors, nearest point first, until the rest are too far away to cut.

    A bisector lies halfway to its point, so no point beyond twice the cell's reach matters. Arithmetic is exact.

    >>> [cut.other for cut in cut_cell([[1, 1], [9, 1], [2, 1]], 0, (0, 0, 10, 2))]
    [2]
    """
    points = as_planar(points)
    site = as_integer(site, "site", 0, len(points) - 1)
    exact, units = whole_numbers(np.vstack([points, as_box(bounds, points)]))
    (left, bottom), (right, top), (px, py) = exact(-2), exact(-1), exact(site)

    def corner(first: Triple, second: Triple) -> _Corner:
        (a, b, c), (d, e, f) = first, second
        x, y, w = b * f - c * e, c * d - a * f, a * e - b * d
        return _Corner((x, y, w), (x / (w * units), y / (w * units)), second)

    box = [(-1, 0, left), (0, -1, bottom), (1, 0, -right), (0, 1, -top)]
    corners = [corner(box[k - 1], box[k]) for k in range(4)]
    cell = _rounded(corners)
    reach = float(lengths(cell - points[site]).max())
    distances = lengths(points - points[site])
    for other in np.argsort(distances, kind="stable").tolist():
        if distances[other] > 2 * reach:
            return
        qx, qy = exact(other)
        if (qx, qy) == (px, py):
            continue
        a, b, c = bisector = 2 * (qx - px), 2 * (qy - py), px * px + py * py - qx * qx - qy * qy
        beyond = [a * x + b * y + c * w for (x, y, w), _, _ in corners]
        removed = cell[:0]
        if min(beyond) >= 0:
            yield Cut(other, cell[:0], cell, 0.0)
            return
        if max(beyond) > 0:
            # The corners beyond the bisector are consecutive: turn the ring until they come first.
            first = next(k for k in range(len(beyond)) if beyond[k] >= 0 > beyond[k - 1])
            ring, lost = corners[first:] + corners[:first], sum(excess >= 0 for excess in beyond)
            leaving, returning = corner(ring[-1].side, bisector), corner(bisector, ring[lost - 1].side)
            corners, removed = [leaving, returning, *ring[lost:]], _rounded([leaving, *ring[:lost], returning])
            cell = _rounded(corners)
            reach = float(lengths(cell - points[site]).max())
        yield Cut(other, cell, removed, reach)


def _rounded(corners: list[_Corner]) -> Floats:
    return np.array([corner.rounded for corner in corners])
