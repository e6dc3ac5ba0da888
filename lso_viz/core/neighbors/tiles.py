"""A few edges per site that include the spanning tree's, found tile by tile.

A tree edge has no site in the disc that it spans, so it is a Delaunay edge of any subset that holds its ends.
Qhull takes less time per site on small sets, and lets several run at once. An edge between two tiles joins sites
on their rims, so one more triangulation, of all the rims, finds the rest.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from typing import NamedTuple

import numpy as np

from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.neighbors.delaunay import triangulate
from lso_viz.core.neighbors.mesh import Mesh
from lso_viz.core.neighbors.predicates import circumcenter, unit_exponent

MOST_IN_A_TILE, MOST_IN_A_SAMPLE = 6000, 300
# Far points at this reach are outside all those discs, and any farther would cost Qhull precision.
REACH = 1.25


class Tile(NamedTuple):
    rows: Ints  # ascending
    box: Floats  # the lowest and highest corner. No other tile has a site strictly inside


def tree_candidates(sites: Floats) -> Ints:
    """`(2, m)` rows `i < j` of distinct sites in the plane. Some edges come twice."""
    everything = Tile(np.arange(len(sites)), np.array([[-np.inf] * 2, [np.inf] * 2]))
    inside: list[Ints] = []
    rims = everything.rows
    if len(sites) > MOST_IN_A_TILE and not _is_all_rim(sites, next(_tiles(sites, everything, MOST_IN_A_SAMPLE))):
        with ThreadPoolExecutor(cpu_count()) as pool:
            found = list(pool.map(partial(_edges_and_rim, sites), _tiles(sites, everything, MOST_IN_A_TILE)))
        inside, rims = [edges for edges, _ in found], np.sort(np.concatenate([rim for _, rim in found]))
    mesh = triangulate(sites[rims], reach=REACH)
    return np.hstack([*inside, rims[mesh.ends(mesh.site_edges())]])


def _edges_and_rim(sites: Floats, tile: Tile) -> tuple[Ints, Ints]:
    mesh = triangulate(sites[tile.rows], reach=REACH)
    return tile.rows[mesh.ends(mesh.site_edges())], tile.rows[_rim(mesh, tile.box)]


def _is_all_rim(sites: Floats, tile: Tile) -> bool:
    """True of sites on a line or a circle, where tiles would only double the work."""
    return len(_edges_and_rim(sites, tile)[1]) == len(tile.rows)


def _tiles(sites: Floats, tile: Tile, most: int) -> Iterator[Tile]:
    """Halves a tile across its longer side, until no part has more than `most` sites."""
    if len(tile.rows) <= most:
        yield tile
        return
    axis = int(np.argmax([np.ptp(sites[tile.rows, each]) for each in (0, 1)]))
    values, half = sites[tile.rows, axis], len(tile.rows) // 2
    order = np.argpartition(values, half)
    for part, closed_side in (order[:half], 1), (order[half:], 0):
        box = tile.box.copy()
        box[closed_side, axis] = values[order[half]]
        yield from _tiles(sites, Tile(tile.rows[np.sort(part)], box), most)


def _rim(mesh: Mesh, box: Floats) -> Ints:
    """The sites that may have a Delaunay neighbor beyond the box: not all their triangles' circles stay inside."""
    count, triangles = len(mesh.points) - 4, mesh.start.reshape(-1, 3).T
    a, b, c = (mesh.signs.scaled.take(rows, axis=1) for rows in triangles)
    x, y, w = circumcenter(a, b, c)
    # Where a triangle is neither flat nor tiny, rounding moves its circle by far less than the 1% allowed below.
    is_measurable = (w > 1e-6 * ((b - a) ** 2 + (c - a) ** 2).sum(axis=0) + 1e-150) & (triangles < count).all(axis=0)
    center = np.array([x, y]) / np.where(is_measurable, w, 1)
    with np.errstate(over="ignore"):
        low, high = np.ldexp(box, -unit_exponent(mesh.points))[:, :, None]
    room = np.minimum(center - (low - a), (high - a) - center).min(axis=0)
    stays = is_measurable & (room > 1.01 * np.sqrt(center[0] ** 2 + center[1] ** 2))
    return np.flatnonzero(np.bincount(triangles[:, ~stays].ravel())[:count])
