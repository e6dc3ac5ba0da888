"""Exact nearest neighbors: a quick, rounded search proposes candidates, and their own distances rank them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from lso_viz.core.distances import careful_lengths
from lso_viz.core.inputs import Floats, InputError, Ints, as_integer, as_points, lengths

BLOCK = 1 << 21  # the most numbers in a temporary array
MOST_RESULTS = 200_000_000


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
    pending, listed = np.arange(len(queries)), k + 1
    kept, source = np.arange(len(points)), points
    while len(pending):
        listed, unsure = min(listed, len(kept)), []
        tree = KDTree(source) if dimension <= 8 and len(pending) >= 100 else None
        work = len(pending) * max(listed * dimension, 0 if tree else len(kept) // 2)
        for block in np.array_split(pending, min(work // BLOCK + 1, len(pending))):
            found, is_sure = _propose(tree or source, queries[block], k, listed)
            found = kept[found]
            exact = careful_lengths(queries[block, None] - points[found])
            best = np.lexsort((found, exact))[:, :k]
            distances[block], rows[block] = (np.take_along_axis(each, best, axis=1) for each in (exact, found))
            unsure.append(block[~is_sure & (listed < len(kept))])
        if len(pending := np.concatenate(unsure)) and source is points and (tree or listed > 4 * k + 4):
            # Long ties mostly come from repeated points, of which no answer needs more than k copies.
            order = np.lexsort(points.T)
            kept = np.delete(kept, order[k:][(points[order[k:]] == points[order[:-k]]).all(axis=1)])
            source = points[kept]
        listed *= 4
    return distances, rows


def _propose(source: KDTree | Floats, queries: Floats, k: int, listed: int) -> tuple[Ints, np.ndarray]:
    """Each query's `listed` nearest rows, to within rounding, and whether the last is clearly beyond the k-th."""
    if isinstance(source, KDTree):
        near, rows = map(np.asarray, source.query(queries, list(range(1, listed + 1))))
        return rows, near[:, -1] > near[:, k - 1] * (1 + 1e-12) + 1e-150
    points, queries = source - source[0], queries - source[0]
    squares, rounding = np.einsum("ij,ij->i", points, points), 2e-15 * (points.shape[1] + 4)
    # The squared distance, less the query's own square, and less the most that rounding can have added for the point.
    scores = (-2 * queries) @ points.T + squares * (1 - rounding)
    rows = np.argpartition(scores, listed - 1)[:, :listed]
    least = np.take_along_axis(scores, rows, axis=1)
    most = np.sort(least + 2 * rounding * (squares[rows] + lengths(queries)[:, None] ** 2)) + 1e-300
    return rows, least.max(axis=1) > most[:, k - 1]
