"""Voronoi cells, read off the Delaunay triangulation: each triangle's circumcenter is a corner of three cells."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array, csgraph

from lso_viz.core.distances import unit_exponent
from lso_viz.core.inputs import LARGEST_COORDINATE, Flags, Floats, InputError, Ints, as_points, as_reals
from lso_viz.core.neighbors.clipping import NEGLIGIBLE
from lso_viz.core.runs import distinct_pairs
from lso_viz.fast.neighbors.delaunay import BITS, Mesh, distinct_sites, triangulate

ENDLESS_REACH = 1e39


def voronoi_cells(points: ArrayLike, bounds: ArrayLike | None = None) -> NDArray[np.object_]:
    """An array of Shapely polygons: cell `i` is the part of the box that is no nearer to another point than to `i`.

    `bounds` is `(xmin, ymin, xmax, ymax)`; by default the points' bounding box, with a margin of a tenth of its
    longer side. Identical points each get their shared cell. Expected time O(n log n).

    >>> [cell.bounds for cell in voronoi_cells([[1, 1], [3, 1]], (0, 0, 5, 2))]
    [(0.0, 0.0, 2.0, 2.0), (2.0, 0.0, 5.0, 2.0)]
    """
    points = _as_planar(points)
    box, (firsts, site_of_row) = _as_box(bounds, points), distinct_sites(points)
    away = np.hypot(*(points[firsts] - box[0]).T)
    matters = away <= away.min() + 2 * np.hypot(*(box[1] - box[0]))  # Farther sites would only cost precision.
    sites, cells = points[firsts[matters]], np.full(len(firsts), shapely.Polygon())
    cells[matters] = _polygons(triangulate(sites, around=np.vstack([sites, box])), box)
    return cells[site_of_row]


def delaunay_edges(points: ArrayLike) -> Ints:
    """`(m, 2)` rows `i < j`, ascending, whose Voronoi cells share a side, in the whole plane.

    Cells that meet only in a corner are not joined, and of identical points only the first is.

    >>> delaunay_edges([[0, 0], [1, 0], [0, 1], [1, 1]]).tolist()
    [[0, 1], [0, 2], [1, 3], [2, 3]]
    """
    points = _as_planar(points)
    firsts = np.sort(distinct_sites(points)[0])
    along = firsts[np.argsort(points[firsts, np.ptp(points[firsts], axis=0).argmax()], kind="stable")]
    if _is_a_line(points[along]):
        return distinct_pairs([(along[:-1], along[1:])], len(points))
    mesh = triangulate(points[firsts], ENDLESS_REACH)  # Nearer far points would hide edges along the hull.
    # Leave out the edges that only the rounding of the coordinates decides.
    (edges, (i, j)), corner_of = mesh.site_edges(), _corners(mesh)[1]
    is_clear = corner_of[edges // 3] != corner_of[mesh.twin[edges] // 3]
    xy, opposite = _scaled(mesh.points), mesh.start.reshape(-1, 3)[:, [2, 0, 1]].ravel()
    for side in edges, mesh.twin[edges]:
        is_clear &= ~_lies_between(*xy.take([i, j, opposite[side]], axis=1).swapaxes(0, 1))
    return distinct_pairs([(firsts[i[is_clear]], firsts[j[is_clear]])], len(points))


def _is_a_line(sites: Floats) -> bool:
    """Whether each site lies between the first and the last, and between the two beside it."""
    xy = _scaled(sites)
    inner = xy[:, 1:-1]
    return bool((_lies_between(xy[:, :1], xy[:, -1:], inner) & _lies_between(xy[:, :-2], xy[:, 2:], inner)).all())


def _lies_between(a: Floats, b: Floats, c: Floats) -> Flags:
    """For `(2, m)` points, whether c lies inside the segment ab, to within the rounding of their coordinates."""
    blur = 2e-15 * (np.abs(b - a)[::-1] * np.maximum(np.abs(a), np.abs(b))).sum(axis=0)
    return np.asarray((np.abs(_turn(a, b, c)) <= blur) & (((a - c) * (b - c)).sum(axis=0) < 0))


def _scaled(points: Floats) -> Floats:
    """`(2, n)` coordinates within ±1, so that their products do not overflow."""
    return np.ldexp(points.T, -unit_exponent(points), order="C")


def _turn(a: Any, b: Any, c: Any) -> Any:
    """Twice the area of each triangle abc: positive if it runs counterclockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _circumcenter(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """`v` and `w` such that the center of the circle through abc is `a + v / w`. On Python's integers it is exact."""
    (bx, by), (cx, cy) = b - a, c - a
    bb, cc = bx * bx + by * by, cx * cx + cy * cy
    return np.array([cy * bb - by * cc, bx * cc - cx * bb]), 2 * _turn(a, b, c)


def _corners(mesh: Mesh) -> tuple[Floats, Ints]:
    """Each triangle's circumcenter, and a triangle that stands for all its neighbors with the same one."""
    triangles, exponent, xy = mesh.start.reshape(-1, 3), unit_exponent(mesh.points), _scaled(mesh.points)
    a, b, c = (xy.take(rows, axis=1) for rows in triangles.T)
    (v, w), sides = _circumcenter(a, b, c), np.abs([b - a, c - b, a - c]).sum(axis=1)
    thin = w < 1e-3 * sides.max(axis=0) ** 2 + 1e-180
    centers = a + v / np.where(thin, 1, w)
    bits = min(53 - int(np.frexp(xy)[1].min()), BITS)  # enough to make every coordinate a whole number
    a, b, c = np.vectorize(int, otypes=[object])(np.ldexp([a[:, thin], b[:, thin], c[:, thin]], bits))
    v, w = _circumcenter(a, b, c)
    centers[:, thin] = (a * w + v) / (w << bits)
    centers = np.ldexp(centers.T, exponent, order="C")
    edges = np.flatnonzero(mesh.twin > np.arange(len(mesh.twin)))
    pairs, shortest = np.array([edges, mesh.twin[edges]]) // 3, np.ldexp(sides.min(axis=0), exponent)
    gaps = np.add(*np.abs(np.subtract(*centers.take(pairs, axis=0))).T)
    here, there = pairs[:, gaps <= NEGLIGIBLE * shortest[pairs].min(axis=0)]
    graph = coo_array((np.ones(len(here)), (here, there)), shape=(len(triangles),) * 2)
    groups = csgraph.connected_components(graph, directed=False)[1]
    return centers, np.unique(groups, return_index=True)[1][groups]


def _polygons(mesh: Mesh, box: Floats) -> NDArray[np.object_]:
    (centers, corner_of), count = _corners(mesh), len(mesh.points) - 4
    # Turn around all the sites at once, a triangle at a time, and back to the first.
    leaving, turned = np.empty(count + 4, dtype=np.int64), mesh.twin.reshape(-1, 3)[:, [2, 0, 1]].ravel()
    leaving[mesh.start] = np.arange(len(mesh.start))
    bounds = np.append(0, np.cumsum(np.bincount(mesh.start)[:count] + 1))
    edges, current, slots, stops = np.empty(bounds[-1], dtype=np.int64), leaving[:count], bounds[:-1], bounds[1:]
    while len(current):
        edges[slots], goes_on = current, slots + 1 < stops
        current, slots, stops = turned[current[goes_on]], slots[goes_on] + 1, stops[goes_on]
    corners = centers.take(corner_of[edges // 3], axis=0)
    cells = shapely.from_ragged_array(shapely.GeometryType.POLYGON, corners, (bounds, np.arange(count + 1)))
    # Rounding can dent a cell whose corners nearly coincide, or flatten a very thin one.
    scale = 2.0 ** unit_exponent(mesh.points)
    at = [centers.T.take(corner_of[each // 3], axis=1) / scale for each in (turned[edges], mesh.twin[edges])]
    dented = np.logical_or.reduceat(_turn(at[1], corners.T / scale, at[0]) <= 0, bounds[:-1])
    cells[dented] = shapely.convex_hull(cells[dented])
    juts = np.logical_or.reduceat(((corners < box[0]) | (corners > box[1])).ravel(), 2 * bounds[:-1])
    inside = shapely.intersection(
        shapely.transform(cells[juts], lambda xy: xy / scale), shapely.box(*box.ravel() / scale)
    )
    cells[juts] = shapely.transform(shapely.convex_hull(inside), lambda xy: xy * scale)
    cells[dented | juts] = shapely.orient_polygons(cells[dented | juts])
    return np.where(shapely.get_dimensions(cells) == 2, cells, np.array(shapely.Polygon()))


def _as_planar(points: ArrayLike) -> Floats:
    if (points := as_points(points)).shape[1] != 2:
        raise InputError(f"Voronoi cells need points with 2 coordinates, but these have {points.shape[1]}.")
    return points


def _as_box(bounds: ArrayLike | None, points: Floats) -> Floats:
    if bounds is None:
        low, high = points.min(axis=0), points.max(axis=0)
        margin = max(0.1 * (high - low).max() or 1.0, 4 * np.spacing(np.abs([low, high]).max()))
        return np.array([low - margin, high + margin])
    if (box := as_reals(bounds, "bounds").ravel()).size != 4:
        raise InputError("bounds must be four numbers: (xmin, ymin, xmax, ymax).")
    if not ((box[:2] < box[2:]).all() and np.abs(box).max() <= 4 * LARGEST_COORDINATE):
        raise InputError(f"bounds must be finite, with xmin < xmax and ymin < ymax, not {tuple(box.tolist())}.")
    return box.reshape(2, 2)
