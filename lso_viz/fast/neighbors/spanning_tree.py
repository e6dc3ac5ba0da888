"""The minimum spanning tree without a matrix, and single linkage and the barcode read off it.

Edges are ranked by length, then by their lower row, then by their higher one, so there is one minimum tree.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csgraph, csr_array
from scipy.spatial.distance import cdist

from lso_viz.core.distances import unit_exponent
from lso_viz.core.inputs import Floats, InputError, Ints, as_points
from lso_viz.core.runs import distinct_pairs
from lso_viz.data.distance_matrix import as_distance_matrix
from lso_viz.fast.neighbors.delaunay import TooCloseError, distinct_sites, triangulate

MOST_DIFFERENCES = 2e11  # of coordinates, with 10 more for each pair: about two minutes


class SpanningTree(NamedTuple):
    edges: Ints  # (n - 1, 2) rows i < j, shortest edge first
    lengths: Floats


def minimum_spanning_tree(points: ArrayLike | None = None, *, distances: ArrayLike | None = None) -> SpanningTree:
    """The shortest edges that connect `points`, or the rows of a square or condensed matrix of `distances`.

    Expected time O(n log n) on a line and in the plane, O(n²d) above; the memory is linear in the input.
    """
    if (points is None) == (distances is None):
        raise InputError("Give either points, one in each row, or a matrix as distances=, and not both.")
    if distances is not None:
        matrix = as_distance_matrix(distances)
        return _prim(np.arange(len(matrix)), lambda row, rows: matrix[row].take(rows))
    assert points is not None
    exponent = unit_exponent(points := as_points(points)) - 490  # Then squares neither overflow nor soon underflow.
    edges, lengths = _tree_of_points(np.ldexp(points, -exponent))
    return SpanningTree(edges, np.ldexp(lengths, exponent))


def single_linkage(points: ArrayLike | None = None, *, distances: ArrayLike | None = None) -> Floats:
    """SciPy's `(n - 1, 4)` linkage matrix: row `t` merges two clusters along the tree's edge `t`, into `n + t`.

    >>> single_linkage([[0], [5], [7]]).tolist()
    [[1.0, 2.0, 2.0, 2.0], [0.0, 3.0, 5.0, 3.0]]
    """
    edges, lengths = minimum_spanning_tree(points, distances=distances)
    count, merged = len(edges) + 1, []
    parent, sizes = list(range(2 * count - 1)), [1] * count + [0] * (count - 1)
    for end, node in enumerate(edges.ravel().tolist()):
        while parent[node] != node:
            parent[node] = node = parent[parent[node]]
        merged.append(node)
        parent[node] = count + end // 2
        sizes[parent[node]] += sizes[node]
    return np.column_stack([np.sort(np.reshape(merged, (-1, 2)), axis=1), lengths, sizes[count:]])


def barcode(points: ArrayLike | None = None, *, distances: ArrayLike | None = None) -> Floats:
    """The `(n, 2)` births and deaths of the clusters, ascending: the persistence of H₀ in the Rips filtration.

    >>> barcode([[0], [5], [7]]).tolist()
    [[0.0, 2.0], [0.0, 5.0], [0.0, inf]]
    """
    deaths = np.append(minimum_spanning_tree(points, distances=distances).lengths, np.inf)
    return np.column_stack([np.zeros(len(deaths)), deaths])


def _tree_of_points(points: Floats) -> SpanningTree:
    count, dimension = points.shape
    if dimension <= 2:
        with suppress(TooCloseError):
            return _planar(np.pad(points, ((0, 0), (0, 2 - dimension))))
    if count > (most := int((2 * MOST_DIFFERENCES / (dimension + 10)) ** 0.5)):
        reason = f"In {dimension:,} dimensions" if dimension > 2 else "At scales 1e100 apart"
        raise InputError(
            f"{reason} all pairs are measured. The limit is {most:,} points, not {count:,}: take a sample."
        )
    return _prim(points, lambda point, others: cdist(point[None], others)[0])


def _planar(points: Floats) -> SpanningTree:
    """An edge of the tree has no site in the disc that it spans, so it is an edge of the Delaunay triangulation."""
    (firsts, site_of_row), count, (x, y) = distinct_sites(points), len(points), points.T.copy()
    on_a_line = np.ptp(x) == 0 or np.ptp(y) == 0
    found = np.array([firsts[:-1], firsts[1:]]) if on_a_line else firsts[triangulate(points[firsts]).site_edges()[1]]
    a, b = np.hstack([found, [firsts[site_of_row], np.arange(count)]])  # A repeated point joins its first copy.
    i, j = distinct_pairs([(a[a != b], b[a != b])], count).T
    lengths = np.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2)
    order = np.argsort(lengths, kind="stable")
    ranks = csr_array((np.arange(1.0, len(order) + 1), (i[order], j[order])), shape=(count, count))
    taken = order[np.sort(csgraph.minimum_spanning_tree(ranks).data).astype(np.int64) - 1]
    return SpanningTree(np.column_stack([i[taken], j[taken]]), lengths[taken])


def _prim(things: np.ndarray, measure: Callable[[np.ndarray, np.ndarray], Floats]) -> SpanningTree:
    """Grows the tree from one thing. Those outside it stay at the front of each array; those inside, behind them."""
    count, things = len(things), things.copy()
    rows, partners, gaps = np.arange(count), np.zeros(count, dtype=np.int64), np.full(count, np.inf)
    for outside in range(count - 1, 0, -1):
        newest, measured = rows[outside], measure(things[outside], things[:outside])
        closer = np.flatnonzero(measured <= gaps[:outside])
        closer = closer[(measured[closer] < gaps[closer]) | (newest < partners[closer])]
        gaps[closer], partners[closer] = measured[closer], newest
        tied = np.flatnonzero(gaps[:outside] == gaps[:outside].min())
        ends = rows[tied], partners[tied]
        nearest = tied[(np.minimum(*ends) * count + np.maximum(*ends)).argmin()]
        for array in things, rows, partners, gaps:
            array[nearest], array[outside - 1] = array[outside - 1], array[nearest].copy()
    edges = np.sort(np.column_stack([rows, partners])[:-1])
    order = np.lexsort((*edges.T[::-1], gaps[:-1]))
    return SpanningTree(edges[order], gaps[order])
