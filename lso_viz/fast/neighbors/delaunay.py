"""The exact Delaunay triangulation of points in the plane, by the CDT library.

Four far points enclose the sites, so no input is degenerate, and every site has triangles all around it.
"""

from typing import Any, NamedTuple

import numpy as np
import pythoncdt as cdt

from lso_viz.core.distances import unit_exponent
from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.fast.applications.closest import closest_of

NEAR_REACH = 2.5
# CDT's test of a circle multiplies four coordinates. It is exact if those neither overflow nor underflow, which holds
# for whole numbers of `BITS` bits, scaled by 2^LOWEST_BIT.
BITS, LOWEST_BIT = 516, -268


class TooCloseError(InputError):
    """Rounding to whole numbers would change which sites are neighbors."""


class Mesh(NamedTuple):
    """Triangle `t` has the directed edges `3t`, `3t + 1` and `3t + 2`, counterclockwise."""

    points: Floats  # the sites, and then the far points
    start: Ints  # per edge, the row of the point that it leaves
    twin: Ints  # per edge, the same edge in the other direction; -1 between far points

    def site_edges(self) -> tuple[Ints, Ints]:
        """The edges between two sites, in the direction that leaves the lower row, and their ends as `(2, m)` rows."""
        end = self.start[self.twin]
        edges = np.flatnonzero((self.start < end) & (end < len(self.points) - 4) & (self.twin >= 0))
        return edges, np.array([self.start[edges], end[edges]])


def distinct_sites(points: Floats) -> tuple[Ints, Ints]:
    """The first row of each distinct point in the plane, and each row's position in that list."""
    return np.unique(points[:, 0] + 1j * points[:, 1], return_index=True, return_inverse=True)[1:]


def triangulate(sites: Floats, reach: float = NEAR_REACH, around: Floats | None = None) -> Mesh:
    """The triangulation of distinct sites, and four points `reach` times the size of `around` from its center.

    That is by default the sites. All its places are nearer to each site than to a far point.
    """
    low, high = np.array([(axis.min(), axis.max()) for axis in (sites if around is None else around).T]).T
    size = max((high - low).max(), 8 * np.spacing(np.abs([low, high]).max()))
    points = np.vstack([sites, (low + high) / 2 + reach * size * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])])
    scaled = np.ldexp(points, BITS - unit_exponent(points))
    whole: Any = np.trunc(scaled)
    if (whole != scaled).any() and closest_of(whole / 2**52).distance < 1:
        raise TooCloseError("Two points are less than 1e-100 of the largest coordinate apart. Leave one of them out.")
    found = cdt.Triangulation(cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0)
    found.insert_vertices(np.ascontiguousarray(whole) * 2.0**LOWEST_BIT)
    found.erase_super_triangle()
    triangles = found.triangles_array()
    corners, neighbors = triangles["vertices"].astype(np.int64), triangles["neighbors"].astype(np.int64)
    start, end, is_outer = corners.ravel(), corners[:, [1, 2, 0]].ravel(), neighbors.ravel() == cdt.NO_NEIGHBOR
    across = np.where(is_outer, 0, 3 * neighbors.ravel())  # the first edge of the triangle across each edge
    twin = across + (start[across + 1] == end) + 2 * (start[across + 2] == end)
    return Mesh(points, start, np.where(is_outer, -1, twin))
