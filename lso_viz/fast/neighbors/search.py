"""Exact nearest neighbors: a quick, rounded search proposes candidates, and their own distances rank them."""

from collections.abc import Iterator
from math import isqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from lso_viz.core.distances import careful_lengths
from lso_viz.core.inputs import Floats, InputError, Ints, as_integer, as_points, lengths

BLOCK = 1 << 21  # the most numbers in a temporary array
MOST_RESULTS = 200_000_000
MANY_QUERIES = 100  # From here on, it pays to prepare the points.
# Some of the queries, and their neighbors' distances and rows. A later answer to a query replaces an earlier one.
Batches: TypeAlias = Iterator[tuple[Ints, Floats, Ints]]


def nearest_neighbors(points: ArrayLike, queries: ArrayLike, k: int = 1) -> tuple[Floats, Ints]:
    """The distances and rows of the `k` points nearest to each query, both `(len(queries), k)`.

    Nearest first, and of equally near points the lowest row. Many queries in few dimensions go through a KD-tree.

    >>> nearest_neighbors([[0, 0], [3, 4], [1, 0]], [[0, 0]], k=2)
    (array([[0., 1.]]), array([[0, 2]]))
    """
    points, queries = as_points(points), as_points(queries, "queries", least=0)
    if queries.shape[1] != (dimension := points.shape[1]):
        raise InputError(f"queries have {queries.shape[1]} coordinates, but points have {dimension}.")
    if len(queries) * (k := as_integer(k, "k", 1, len(points))) > MOST_RESULTS:
        raise InputError(f"That is {len(queries) * k:,} neighbors; one call gives at most {MOST_RESULTS:,}.")
    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.int64)
    are_many = len(queries) >= MANY_QUERIES
    kept = _first_copies(points, k) if are_many else np.arange(len(points))
    search = _through_a_tree if are_many and dimension <= 8 else _by_scanning
    for block, near, found in search(points[kept] if len(kept) < len(points) else points, queries, k):
        distances[block], rows[block] = near, kept[found]
    return distances, rows


def _first_copies(points: Floats, k: int) -> Ints:
    """The rows without a point's copies past the k-th. No answer needs those, and each would be measured."""
    # Copies have the same weighted sum, so only the rows whose sum recurs have to be sorted.
    ascending = np.sort(sums := np.einsum("ij,j->i", points, np.cos(np.arange(points.shape[1]))))
    rows = np.flatnonzero(np.isin(sums, ascending[k:][ascending[k:] == ascending[:-k]]))
    rows = rows[np.lexsort(points[rows].T)]
    return np.delete(np.arange(len(points)), rows[k:][(points[rows[k:]] == points[rows[:-k]]).all(axis=1)])


def _through_a_tree(points: Floats, queries: Floats, k: int) -> Batches:
    """Lists ever more neighbors of a query, until the last one is clearly beyond the k-th."""
    tree, pending, listed = KDTree(points), np.arange(len(queries)), k + 1
    while len(pending):
        listed, unsure = min(listed, len(points)), []
        for block in _blocks(pending, listed * points.shape[1]):
            rough, found = map(np.asarray, tree.query(queries[block], list(range(1, listed + 1))))
            exact = careful_lengths(queries[block, None] - points[found])
            best = np.lexsort((found, exact))[:, :k]
            yield block, np.take_along_axis(exact, best, axis=1), np.take_along_axis(found, best, axis=1)
            unsure.append(block[(rough[:, -1] <= rough[:, k - 1] * (1 + 1e-12) + 1e-150) & (listed < len(points))])
        pending, listed = np.concatenate(unsure), 4 * listed


def _by_scanning(points: Floats, queries: Floats, k: int) -> Batches:
    """Measures the points that, by a matrix product, may be as near as the k-th nearest of a sample."""
    count, dimension = points.shape
    center = np.median(points[:: 1 + count // 9], axis=0)  # Rounding grows with the distance from it.
    centered, rounding = points - center, 2e-15 * (dimension + 4)
    squares = np.einsum("ij,ij->i", centered, centered)
    step = max(isqrt(count // (16 * k * dimension)), 1)  # A thinner sample is quicker, but lets more points through.
    for block in _blocks(np.arange(len(queries)), count):
        # The squared distance, less the query's own square, and less the most that rounding can have added.
        least = -2 * (moved := queries[block] - center) @ centered.T
        least += squares * (1 - rounding)
        most = np.partition(least[:, ::step] + 2 * rounding * squares[::step], k - 1)[:, k - 1]
        most += 2 * rounding * lengths(moved) ** 2 + 1e-300
        query, row = np.divmod(np.flatnonzero(least <= most[:, None]), count)
        parts = _blocks(np.arange(len(row)), dimension)
        exact = np.concatenate([careful_lengths(queries[block[query[at]]] - points[row[at]]) for at in parts])
        best = np.lexsort((exact, query))[np.flatnonzero(np.diff(query, prepend=-1))[:, None] + np.arange(k)]
        yield block, exact[best], row[best]


def _blocks(items: Ints, numbers_each: int) -> list[Ints]:
    size = max(BLOCK // numbers_each, 1)
    return [items[first : first + size] for first in range(0, len(items), size)]
