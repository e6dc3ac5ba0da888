"""The exact minimum spanning tree, of points or of a distance matrix.

Edges are ranked by length, then by their lower row, then by their higher one. Under that ranking there is one
minimum tree, and every method here finds it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from lso_viz.core.inputs import Floats, InputError, Ints, as_points
from lso_viz.core.neighbors.delaunay import distinct_sites
from lso_viz.core.neighbors.matrices import as_distance_matrix
from lso_viz.core.neighbors.predicates import unit_exponent
from lso_viz.core.neighbors.tiles import tree_candidates

# Above the plane all pairs are measured. This many coordinate differences take about two minutes.
MOST_DIFFERENCES = 2e11
# What handling one pair costs, counted in coordinates.
PAIR_OVERHEAD = 10


class SpanningTree(NamedTuple):
    edges: Ints  # (n - 1, 2) rows i < j, shortest edge first
    lengths: Floats


def minimum_spanning_tree(points: ArrayLike | None = None, *, distances: ArrayLike | None = None) -> SpanningTree:
    """The shortest edges that connect `points`, or the rows of a square or condensed matrix of `distances`.

    Expected time O(n log n) on a line and in the plane, O(n²d) above; the memory is linear in the input.

    >>> minimum_spanning_tree([[0, 0], [3, 4], [3, 5]])
    SpanningTree(edges=array([[1, 2],
           [0, 1]]), lengths=array([1., 5.]))
    """
    if (points is None) == (distances is None):
        raise InputError("Give either points, one in each row, or a matrix as distances=, and not both.")
    if distances is not None:
        matrix = as_distance_matrix(distances)
        return _ranked(*_prim(np.arange(len(matrix)), lambda row, rows: matrix[row].take(rows)))
    assert points is not None
    points = as_points(points)
    # At this scale a squared distance does not overflow, and underflows as late as it can.
    exponent = unit_exponent(points) - 490
    points = np.ldexp(points, -exponent)
    edges, lengths = _low_dimensional(points) if points.shape[1] <= 2 else _high_dimensional(points)
    return SpanningTree(edges, np.ldexp(lengths, exponent))


def _low_dimensional(points: Floats) -> SpanningTree:
    points = np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
    firsts, site_of_row = distinct_sites(points)
    x, y = points.T.copy()
    if x.min() == x.max() or y.min() == y.max():
        order = firsts[np.lexsort((x[firsts], y[firsts]))]
        i, j = np.sort([order[:-1], order[1:]], axis=0)
    else:
        i, j = firsts[tree_candidates(points[firsts])]
    repeats = np.flatnonzero(firsts[site_of_row] != np.arange(len(points)))
    i, j = np.append(i, firsts[site_of_row[repeats]]), np.append(j, repeats)
    candidates = _ranked(i, j, np.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2))
    chosen = _boruvka(candidates.edges, len(points))
    return SpanningTree(candidates.edges[chosen], candidates.lengths[chosen])


def _high_dimensional(points: Floats) -> SpanningTree:
    count, dimension = points.shape
    if count**2 / 2 * (dimension + PAIR_OVERHEAD) > MOST_DIFFERENCES:
        most = int((2 * MOST_DIFFERENCES / (dimension + PAIR_OVERHEAD)) ** 0.5)
        raise InputError(
            f"In {dimension:,} dimensions all pairs are measured, and {count:,} points have "
            f"{count * (count - 1) // 2:,}. The limit is {most:,} points: take a sample, or project to the plane."
        )
    return _ranked(*_prim(points, lambda point, others: cdist(point[None], others)[0]))


def _ranked(i: Ints, j: Ints, lengths: Floats) -> SpanningTree:
    order = np.argsort(lengths)
    ascending = lengths[order]
    # Only the tied edges pay for a sort on three keys.
    equal = np.diff(ascending) == 0
    tied = np.flatnonzero(np.append(equal, False) | np.append(False, equal))
    edges = order[tied]
    order[tied] = edges[np.lexsort((j[edges], i[edges], lengths[edges]))]
    return SpanningTree(np.column_stack([i[order], j[order]]), ascending)


def _boruvka(edges: Ints, count: int) -> Ints:
    """The positions of the tree's edges among ranked, connected `edges`. Each round, every part takes its best."""
    (i, j), ranks = edges.T.copy(), np.arange(len(edges))
    chosen = np.zeros(len(edges), dtype=bool)
    while len(ranks):
        parts, positions, best = np.arange(count), np.arange(len(ranks)), np.full(count, len(ranks))
        np.minimum.at(best, i, positions)
        np.minimum.at(best, j, positions)
        chosen[ranks[best]] = True
        leader = i[best] + j[best] - parts
        is_root = (leader[leader] == parts) & (parts < leader)
        leader[is_root] = parts[is_root]
        while not is_root[leader].all():
            leader = leader[leader]
        merged, count = (np.cumsum(is_root) - 1)[leader], int(is_root.sum())
        i, j = merged[i], merged[j]
        between = np.flatnonzero(i != j)
        i, j, ranks = i[between], j[between], ranks[between]
    return np.flatnonzero(chosen)


def _prim(things: np.ndarray, measure: Callable[[np.ndarray, np.ndarray], Floats]) -> tuple[Ints, Ints, Floats]:
    """Grows the tree from one thing. Those outside it stay at the front of each array; those inside, behind them."""
    count, things = len(things), things.copy()
    rows, partners, gaps = np.arange(count), np.zeros(count, dtype=np.int64), np.full(count, np.inf)
    for outside in range(count - 1, 0, -1):
        newest, measured = rows[outside], measure(things[outside], things[:outside])
        closer = np.flatnonzero(measured <= gaps[:outside])
        closer = closer[(measured[closer] < gaps[closer]) | (newest < partners[closer])]
        gaps[closer], partners[closer] = measured[closer], newest
        nearest = np.flatnonzero(gaps[:outside] == gaps[:outside].min())
        if len(nearest) > 1:
            ends = rows[nearest], partners[nearest]
            nearest = nearest[[(np.minimum(*ends) * count + np.maximum(*ends)).argmin()]]
        for array in things, rows, partners, gaps:
            array[nearest[0]], array[outside - 1] = array[outside - 1], array[nearest[0]].copy()
    return np.minimum(rows, partners)[:-1], np.maximum(rows, partners)[:-1], gaps[:-1]
