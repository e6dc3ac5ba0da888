"""Exact nearest neighbors: a quick, rounded search proposes candidates, and their own distances rank them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from lso_viz.core.inputs import Floats, InputError, Ints, as_integer, as_points, lengths
from lso_viz.core.neighbors.predicates import unit_exponent

# The most numbers in a temporary array.
BLOCK = 1 << 21
MOST_TREE_DIMENSIONS, FEWEST_FOR_A_TREE = 8, 100
MOST_RESULTS = 200_000_000


def nearest_neighbors(points: ArrayLike, queries: ArrayLike, k: int = 1) -> tuple[Floats, Ints]:
    """The distances and rows of the `k` points nearest to each query, both `(len(queries), k)`.

    Nearest first, and of equally near points the lowest row. A scan takes O(nd) a query; many queries in few
    dimensions go through a KD-tree instead.

    >>> nearest_neighbors([[0, 0], [3, 4], [1, 0]], [[0, 0]], k=2)
    (array([[0., 1.]]), array([[0, 2]]))
    """
    points, queries = as_points(points), as_points(queries, "queries", least=0)
    count, dimension = points.shape
    if queries.shape[1] != dimension:
        raise InputError(f"queries have {queries.shape[1]} coordinates, but points have {dimension}.")
    k = as_integer(k, "k", 1, count)
    if len(queries) * k > MOST_RESULTS:
        raise InputError(f"That is {len(queries) * k:,} neighbors; one call gives at most {MOST_RESULTS:,}.")
    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.int64)
    pending = np.arange(len(queries))
    if dimension <= MOST_TREE_DIMENSIONS and min(len(queries), count - k) >= FEWEST_FOR_A_TREE:
        pending = _fill_from_tree(points, queries, distances, rows)
        # Long ties mostly come from repeated points, of which no answer needs more than k copies.
        if len(pending) and len(kept := _first_copies(points, k)) < count:
            distances[pending], found = nearest_neighbors(points[kept], queries[pending], k)
            rows[pending] = kept[found]
            return distances, rows
    center = points.mean(axis=0)
    centered = points - center
    squares = np.einsum("ij,ij->i", centered, centered)
    at_once = max(BLOCK // count, 1)
    for first in range(0, len(pending), at_once):
        block = pending[first : first + at_once]
        query, row = _candidates(centered, squares, queries[block] - center, k)
        exact = _distances(queries[block], query, points, row)
        order = np.lexsort((exact, query))
        best = order[np.flatnonzero(np.diff(query, prepend=-1))[:, None] + np.arange(k)]
        distances[block], rows[block] = exact[best], row[best]
    return distances, rows


def _first_copies(points: Floats, most: int) -> Ints:
    """The rows, ascending, without those that repeat a point already there `most` times."""
    order = np.lexsort(points.T)
    surplus = (points[order[most:]] == points[order[:-most]]).all(axis=1)
    return np.delete(np.arange(len(points)), order[most:][surplus])


def _fill_from_tree(points: Floats, queries: Floats, distances: Floats, rows: Ints) -> Ints:
    """Answers the queries whose ties end within a longer list of neighbors, and returns the others."""
    tree, k, pending = KDTree(points), rows.shape[1], np.arange(len(queries))
    for spare in 1, FEWEST_FOR_A_TREE // 2:
        tied = []
        for block in np.array_split(pending, len(pending) * (k + spare) // BLOCK + 1):
            near, row = (np.asarray(found) for found in tree.query(queries[block], k + spare))
            exact = _distances(queries, block.repeat(k + spare), points, row.ravel()).reshape(row.shape)
            best = np.lexsort((row, exact))[:, :k]
            distances[block], rows[block] = (np.take_along_axis(each, best, axis=1) for each in (exact, row))
            tied.append(block[near[:, -1] <= near[:, k - 1] * (1 + 1e-12) + 1e-150])
        pending = np.concatenate(tied)
    return pending


def _candidates(points: Floats, squares: Floats, queries: Floats, k: int) -> tuple[Ints, Ints]:
    """The pairs of a query and a point that a matrix product, allowing for its rounding, cannot rule out."""
    scores = (-2 * queries) @ points.T
    scores += squares  # the squared distance, less the query's own square
    error = 2e-15 * (points.shape[1] + 4) * (squares.max() + lengths(queries) ** 2) + 1e-300
    # The k-th best of a sample is no better than the k-th best of all, and is quicker to find.
    stride = max(int((len(points) / k / (points.shape[1] + 50)) ** 0.5), 1)
    limits = np.partition(scores[:, ::stride], k - 1, axis=1)[:, k - 1] + error
    return np.divmod(np.flatnonzero(scores <= limits[:, None]), len(points))


def _distances(queries: Floats, query: Ints, points: Floats, row: Ints) -> Floats:
    at_once, parts = max(BLOCK // points.shape[1], 1), []
    for first in range(0, len(row), at_once):
        offsets = queries[query[first : first + at_once]] - points[row[first : first + at_once]]
        exponent = min(unit_exponent(offsets), 0)
        parts.append(np.ldexp(lengths(np.ldexp(offsets, -exponent)), exponent))
    return np.concatenate([np.empty(0), *parts])
