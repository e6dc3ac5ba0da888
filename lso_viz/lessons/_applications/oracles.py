"""The true answers that the lessons are checked against. None of them uses an ordering."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra, minimum_spanning_tree
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from lso_viz.core.inputs import Flags, Floats, Ints, lengths

MOST_SOURCES = 100


def nearest_others(points: Floats) -> tuple[Floats, Ints]:
    """Each point's distance to its nearest other point, and that point's row."""
    found, rows = map(np.asarray, KDTree(points).query(points, 2))
    return found[:, 1], np.where(rows[:, 1] == np.arange(len(points)), rows[:, 0], rows[:, 1])


def exact_pair(points: Floats, red: Flags | None = None) -> tuple[int, int, float]:
    """The closest pair; with colors, the closest blue and red point, in that order."""
    if red is None:
        blues = np.arange(len(points))
        found, partners = nearest_others(points)
    else:
        blues, reds = np.flatnonzero(~red), np.flatnonzero(red)
        found, nearest = map(np.asarray, KDTree(points[reds]).query(points[blues]))
        partners = reds[nearest]
    best = found.argmin()
    return int(blues[best]), int(partners[best]), float(found[best])


def exact_tree(points: Floats) -> Ints:
    """The minimum spanning tree by Prim's algorithm on all pairs."""
    outside, spots = np.arange(1, len(points)), points[1:, 0] + 1j * points[1:, 1]
    reach, source, edges = np.abs(spots - complex(*points[0])), np.zeros(len(outside), dtype=np.int64), []
    for last in range(len(outside) - 1, -1, -1):
        at = reach[: last + 1].argmin()
        row, spot = outside[at], spots[at]
        edges.append(sorted((source[at], row)))
        outside[at], spots[at], reach[at], source[at] = outside[last], spots[last], reach[last], source[last]
        fresh = np.abs(spots[:last] - spot)
        closer = np.flatnonzero(fresh < reach[:last])
        reach[closer], source[closer] = fresh[closer], row
    return np.array(edges, dtype=np.int64).reshape(-1, 2)


def road_map(points: Floats, edges: Ints) -> "csr_array[np.float64]":
    weights = lengths(points[edges[:, 0]] - points[edges[:, 1]])
    return csr_array((weights, tuple(edges.T.astype(np.int32))), shape=(len(points), len(points)))


def least_tree_length(points: Floats, edges: Ints) -> float:
    """The length of a graph's minimum spanning tree. Ranks stand in for lengths, since SciPy reads 0 as no edge."""
    weights, ranks = np.unique(lengths(points[edges[:, 0]] - points[edges[:, 1]]), return_inverse=True)
    graph = csr_array((ranks + 1.0, tuple(edges.T.astype(np.int32))), shape=(len(points), len(points)))
    return float(weights[minimum_spanning_tree(graph).data.astype(np.int64) - 1].sum())


def shortest_route(points: Floats, edges: Ints, p: int, q: int) -> list[int]:
    """The rows along a shortest path from `p` to `q`, or none if there is no path."""
    previous = dijkstra(road_map(points, edges), directed=False, indices=[q], return_predecessors=True)[1][0]
    route = [p]
    while previous[route[-1]] >= 0:
        route.append(int(previous[route[-1]]))
    return route if route[-1] == q else []


def worst_stretch(points: Floats, edges: Ints, most_sources: int = MOST_SOURCES) -> tuple[int, int, float]:
    """The two rows whose shortest path is the most times their distance, and that stretch.

    In a large set, paths start from `most_sources` evenly spaced rows only.
    """
    sources = np.unique(np.linspace(0, len(points) - 1, most_sources).round().astype(np.int64))
    paths, straight = dijkstra(road_map(points, edges), directed=False, indices=sources), cdist(points[sources], points)
    stretch = np.divide(paths, straight, out=np.zeros_like(paths), where=straight > 0)
    source, target = np.unravel_index(stretch.argmax(), stretch.shape)
    return int(sources[source]), int(target), float(stretch[source, target])


def worst_first_hop(points: Floats, edges: Ints, alive: Flags) -> tuple[float, list[int]]:
    """Among survivors, the worst ratio of a point's shortest edge to its nearest neighbor's distance, and
    those two points. Infinite, with two points that are cut apart, if the graph is in pieces."""
    rows, edges = np.flatnonzero(alive), edges[alive[edges].all(axis=1)]
    if len(rows) < 2:
        return 1.0, []
    pieces = connected_components(road_map(points, edges), directed=False)[1][rows]
    if (pieces != pieces[0]).any():
        return np.inf, rows[[0, (pieces != pieces[0]).argmax()]].tolist()
    shortest = np.full(len(points), np.inf)
    np.minimum.at(shortest, edges.ravel(), np.repeat(lengths(points[edges[:, 0]] - points[edges[:, 1]]), 2))
    nearest, others = nearest_others(points[rows])
    ratios = np.divide(shortest[rows], nearest, out=np.where(shortest[rows] > 0, np.inf, 1), where=nearest > 0)
    return float(ratios.max()), rows[[ratios.argmax(), others[ratios.argmax()]]].tolist()
