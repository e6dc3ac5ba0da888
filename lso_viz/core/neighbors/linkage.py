"""Single linkage and its barcode. Both are the minimum spanning tree, read from its shortest edge to its longest."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.neighbors.spanning_tree import SpanningTree, minimum_spanning_tree


def single_linkage(points: ArrayLike | None = None, *, distances: ArrayLike | None = None) -> Floats:
    """SciPy's `(n - 1, 4)` linkage matrix for `points`, or for a square or condensed matrix of `distances`.

    Row `t` merges two clusters, at a distance, into cluster `n + t` of a size. Clusters below `n` are single rows.
    Each merge follows an edge of `minimum_spanning_tree`, which settles ties and sets the cost.

    >>> single_linkage([[0], [5], [7]]).tolist()
    [[1.0, 2.0, 2.0, 2.0], [0.0, 3.0, 5.0, 3.0]]
    """
    return merges_along(minimum_spanning_tree(points, distances=distances))


def barcode(points: ArrayLike | None = None, *, distances: ArrayLike | None = None) -> Floats:
    """The `(n, 2)` births and deaths of the clusters, ascending: the persistence of H₀ in the Rips filtration.

    A death is a merge distance, twice the radius at which discs touch. Each repeated point has a bar of length 0.

    >>> barcode([[0], [5], [7]]).tolist()
    [[0.0, 2.0], [0.0, 5.0], [0.0, inf]]
    """
    deaths = np.append(minimum_spanning_tree(points, distances=distances).lengths, np.inf)
    return np.column_stack([np.zeros(len(deaths)), deaths])


def merges_along(tree: SpanningTree) -> Floats:
    """The linkage matrix in which merge `t` joins the clusters at the ends of edge `t`."""
    count = len(tree.edges) + 1
    parent, sizes = list(range(2 * count - 1)), [1.0] * count
    merged: list[int] = []

    def cluster_of(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for new, (i, j) in enumerate(zip(*tree.edges.T.tolist(), strict=True), count):
        a, b = cluster_of(i), cluster_of(j)
        parent[a] = parent[b] = new
        sizes.append(sizes[a] + sizes[b])
        merged += a, b
    return np.column_stack([np.sort(np.reshape(merged, (-1, 2)), axis=1), tree.lengths, sizes[count:]])


def clusters_after(linkage: Floats, merges: int) -> Ints:
    """Each row's cluster once the first `merges` are done."""
    count = len(linkage) + 1
    parent = np.arange(count + merges)
    parent[linkage[:merges, :2].astype(np.int64)] = count + np.arange(merges)[:, None]
    while (parent[parent] != parent).any():
        parent = parent[parent]
    return parent[:count]


def shrinking_matrices(matrix: Floats, linkage: Floats) -> Iterator[tuple[Ints, Floats]]:
    """The clusters and their distances, at the start and after each merge.

    The two merged rows give way to a last row that holds the smaller of each two entries.
    """
    clusters = np.arange(len(matrix))
    yield clusters, matrix
    for new, pair in enumerate(linkage[:, :2], len(matrix)):
        stays = ~np.isin(clusters, pair)
        nearer = matrix[~stays][:, stays].min(axis=0)
        clusters, matrix = np.append(clusters[stays], new), np.pad(matrix[stays][:, stays], (0, 1))
        matrix[-1, :-1] = matrix[:-1, -1] = nearer
        yield clusters, matrix
