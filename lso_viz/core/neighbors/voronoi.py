"""Voronoi cells, read off the Delaunay triangulation: each triangle's circumcenter is a corner of three cells."""

from typing import NamedTuple, TypeAlias

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lso_viz.core.inputs import LARGEST_COORDINATE, Floats, InputError, Ints, as_points
from lso_viz.core.neighbors.delaunay import distinct_sites, triangulate
from lso_viz.core.neighbors.mesh import Mesh, following
from lso_viz.core.neighbors.predicates import circumcenter, turn, unit_exponent, whole_numbers

Polygons: TypeAlias = NDArray[np.object_]

DEFAULT_MARGIN = 0.1
# The circumcenter of a triangle with less area than this, for its sides, is computed exactly.
THIN = 1e-3
# Corners closer than this, for the distances between their sites, are one corner: those sites are cocircular.
SAME_CORNER = 1e-10
# The far points hide the edges on the hull whose every empty circle is some hundred times wider than the data.
DUAL_REACH = 200


class _Rings(NamedTuple):
    """The corners of all cells, cell by cell and counterclockwise."""

    site: Ints
    corner: Floats
    neighbor: Ints  # the site across the side that ends at this corner

    def previous(self) -> Ints:
        firsts = np.flatnonzero(np.diff(self.site, prepend=-1))
        previous = np.arange(len(self.site)) - 1
        previous[firsts] += np.diff(firsts, append=len(self.site))
        return previous

    def take(self, rows: Ints) -> "_Rings":
        return _Rings(self.site[rows], self.corner.take(rows, axis=0), self.neighbor[rows])


def voronoi_cells(points: ArrayLike, bounds: ArrayLike | None = None) -> Polygons:
    """An array of Shapely polygons: cell `i` is the part of the box that is no nearer to another point than to `i`.

    `bounds` is `(xmin, ymin, xmax, ymax)`; by default the points' bounding box, with a margin of a tenth of its
    longer side. The cells tile the box. Identical points each get their shared cell, and a cell with no area inside
    the box is an empty polygon. Expected time O(n log n).

    >>> [cell.bounds for cell in voronoi_cells([[1, 1], [3, 1]], (0, 0, 5, 2))]
    [(0.0, 0.0, 2.0, 2.0), (2.0, 0.0, 5.0, 2.0)]
    """
    points = as_planar(points)
    box = as_box(bounds, points)
    firsts, site_of_row = distinct_sites(points)
    triangulation = triangulate(points[firsts], np.vstack([points, box]))
    rings = _rings(triangulation, *_corners(triangulation))
    for axis in 0, 1:
        for limit, outward in zip(box[:, axis], (-1, 1), strict=True):
            rings = _clipped(rings, triangulation.points, axis, limit, outward)
    return _polygons(rings, len(firsts))[site_of_row]


def delaunay_edges(points: ArrayLike) -> Ints:
    """`(m, 2)` rows `i < j`, ascending, whose Voronoi cells share a side, in the whole plane.

    Cells that meet only in a corner are not joined, and of identical points only the first is. An edge along the
    hull is left out if it has a point beside it, within about a thousandth of the data's width.

    >>> delaunay_edges([[0, 0], [1, 0], [0, 1], [1, 1]]).tolist()
    [[0, 1], [0, 2], [1, 3], [2, 3]]
    """
    points = as_planar(points)
    firsts, _ = distinct_sites(points)
    triangulation = triangulate(points[firsts], reach=DUAL_REACH)
    _, corner_of = _corners(triangulation)
    edges, twin = triangulation.site_edges(), triangulation.twin
    edges = edges[corner_of[edges // 3] != corner_of[twin[edges] // 3]]
    i, j = firsts[triangulation.ends(edges)]
    return np.column_stack([i, j])[np.argsort(i * len(points) + j)]


def as_planar(points: ArrayLike) -> Floats:
    points = as_points(points)
    if points.shape[1] != 2:
        raise InputError(f"Voronoi cells need points with 2 coordinates, but these have {points.shape[1]}.")
    return points


def as_box(bounds: ArrayLike | None, points: Floats) -> Floats:
    """`bounds` as a lowest and a highest corner."""
    if bounds is None:
        low, high = points.min(axis=0), points.max(axis=0)
        margin = max(DEFAULT_MARGIN * (high - low).max() or 1.0, 4 * np.spacing(np.abs([low, high]).max()))
        return np.array([low - margin, high + margin])
    try:
        box = np.asarray(bounds, dtype=np.float64).reshape(2, 2)
    except (TypeError, ValueError, OverflowError):
        raise InputError("bounds must be four numbers: (xmin, ymin, xmax, ymax).") from None
    if not ((box[0] < box[1]) & (np.abs(box) <= 4 * LARGEST_COORDINATE)).all():
        raise InputError(f"bounds must be finite, with xmin < xmax and ymin < ymax, not {tuple(box.ravel().tolist())}.")
    return box


def _corners(triangulation: Mesh) -> tuple[Floats, Ints]:
    """Each triangle's circumcenter, and a triangle that stands for all its neighbors with the same one."""
    points, triangles, twin = triangulation.points, triangulation.start.reshape(-1, 3), triangulation.twin
    exponent = unit_exponent(points)
    a, b, c = (np.ldexp(points.T, -exponent).take(rows, axis=1) for rows in triangles.T)
    x, y, w = circumcenter(a, b, c)
    sides = np.abs([b - a, c - b, a - c]).sum(axis=1)
    thin = w < THIN * sides.max(axis=0) ** 2 + 1e-180
    centers = np.ldexp(a + np.array([x, y]) / np.where(thin, 1, w), exponent).T.copy()
    exact, units = whole_numbers(points)
    for triangle in np.flatnonzero(thin).tolist():
        first, *others = map(exact, triangles[triangle].tolist())
        x, y, w = circumcenter(first, *others)
        centers[triangle] = (first[0] * w + x) / (w * units), (first[1] * w + y) / (w * units)

    edges = np.flatnonzero(twin > np.arange(len(twin)))
    here, there = edges // 3, twin[edges] // 3
    gaps = np.abs(centers.take(here, axis=0) - centers.take(there, axis=0)) @ np.ones(2)
    shortest = np.ldexp(sides.min(axis=0), exponent)
    same = gaps <= SAME_CORNER * np.minimum(shortest[here], shortest[there])
    graph = coo_array((np.ones(same.sum()), (here[same], there[same])), shape=(len(triangles),) * 2)
    groups = connected_components(graph, directed=False)[1]
    return centers, np.unique(groups, return_index=True)[1][groups]


def _rings(triangulation: Mesh, centers: Floats, corner_of: Ints) -> _Rings:
    """Turns around all the sites at once, a triangle at a time."""
    start, twin, count = triangulation.start, triangulation.twin, len(triangulation.points) - 4
    turned = twin.reshape(-1, 3)[:, [2, 0, 1]].ravel()
    leaving = np.empty(count + 4, dtype=np.int64)
    leaving[start] = np.arange(len(start))
    degrees = np.bincount(start)[:count]
    stops = np.cumsum(degrees)
    edges = np.empty(stops[-1], dtype=np.int64)
    current, slots = leaving[:count], stops - degrees
    while len(current):
        edges[slots] = current
        unfinished = slots + 1 < stops
        current, slots, stops = turned[current[unfinished]], slots[unfinished] + 1, stops[unfinished]
    return _Rings(start[edges], centers.take(corner_of[edges // 3], axis=0), start[following(edges)])


def _clipped(rings: _Rings, points: Floats, axis: int, limit: float, outward: int) -> _Rings:
    """Sutherland and Hodgman's clipping by one side of the box. Both cells along a side get the very same point."""
    previous, inside = rings.previous(), (rings.corner[:, axis] - limit) * outward <= 0
    crosses = inside != inside[previous]
    counts = crosses.astype(np.int64) + inside
    clipped, crossing = rings.take(np.repeat(np.arange(len(counts)), counts)), np.flatnonzero(crosses)
    # The bisector's equation stays accurate however far away the side's ends are. Holding the result between
    # those ends also serves the sides that an earlier clipping laid along the box.
    p, q, other = points[rings.site[crossing]], points[rings.neighbor[crossing]], 1 - axis
    with np.errstate(all="ignore"):
        middle, slope = (p + q) / 2, (p - q)[:, axis] / (p - q)[:, other]
        along = middle[:, other] + ((p[:, axis] - limit) + (q[:, axis] - limit)) / 2 * slope
    low, high = np.sort(rings.corner[[crossing, previous[crossing]], other], axis=0)
    slots = (np.cumsum(counts) - counts)[crossing]
    clipped.corner[slots, axis], clipped.corner[slots, other] = limit, np.fmin(np.fmax(along, low), high)
    return clipped


def _polygons(rings: _Rings, count: int) -> Polygons:
    x, y = rings.corner.T
    previous = rings.previous()
    rings = rings.take(np.flatnonzero((x != x[previous]) | (y != y[previous])))
    rings = rings.take(np.flatnonzero(np.bincount(rings.site)[rings.site] >= 3))
    cells = np.full(count, shapely.Polygon())
    if not len(rings.site):
        return cells
    previous = rings.previous()
    firsts = np.flatnonzero(np.diff(rings.site, prepend=-1))
    outlines = shapely.linearrings(rings.corner, indices=np.cumsum(np.diff(rings.site, prepend=rings.site[0]) > 0))
    cells[rings.site[firsts]] = shapely.polygons(outlines)
    # Rounding can dent a cell whose corners nearly coincide, or flatten a very thin one.
    at = np.ldexp(rings.corner.T, -unit_exponent(rings.corner))
    before = at.take(previous, axis=1)
    dented = np.unique(rings.site[turn(before, at, before.take(previous, axis=1)) <= 0])
    hulls = shapely.convex_hull(cells[dented])
    cells[dented] = np.where(shapely.get_dimensions(hulls) == 2, hulls, np.array(shapely.Polygon()))
    return cells
