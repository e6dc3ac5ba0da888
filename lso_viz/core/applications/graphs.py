"""The graph of points that are consecutive in some ordering, as a spanner and as a source of spanning trees."""

import math
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from lso_viz.core.adjacency import adjacent_batches
from lso_viz.core.applications.pairs import distances
from lso_viz.core.applications.promises import Accuracy, pair_locality, stretch_locality
from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, Ints, as_integer, as_points
from lso_viz.core.orderings import OrderingFamily
from lso_viz.core.runs import distinct_pairs, pairs_ahead, places_left, unroll
from lso_viz.core.siblings import MOST_PAIRS, Siblings, ZOrder, refuse_past_limit

Batches: TypeAlias = Iterator[tuple[Ints, Ints]]

# Up to here (grid 16 in the plane) the edges are exactly the consecutive pairs. Past it, one edge per pair of
# sibling cells stands for all the orderings in which the two are consecutive, with the same guarantees.
MOST_CHILDREN_TAKEN_LITERALLY = 256


def spanner(
    points: ArrayLike,
    eps: float | None = None,
    grid: int | None = None,
    faults: int = 0,
    bounds: ArrayLike | Cube | None = None,
) -> Ints:
    """`(m, 2)` sorted edges `i < j`. With `eps`, any two points have a path within `1 + eps` of their distance.

    That still holds among the survivors when any `faults` points are removed.

    >>> spanner([[0], [5], [1]], grid=2).tolist()
    [[0, 2], [1, 2]]
    """
    family = _family(as_points(points), Accuracy.of(eps, grid), stretch_locality, bounds)
    count = len(family.points)
    return distinct_pairs(edge_batches(family, min(as_integer(faults, "faults", 0), max(count - 2, 0))), count)


def approximate_mst(
    points: ArrayLike, eps: float | None = None, grid: int | None = None, bounds: ArrayLike | Cube | None = None
) -> Ints:
    """`(n - 1, 2)` edges, shortest first. With `eps`, they weigh at most `1 + eps` times the least possible.

    >>> approximate_mst([[0, 0], [9, 0], [1, 0]], eps=0.5).tolist()
    [[0, 2], [1, 2]]
    """
    family = _family(as_points(points), Accuracy.of(eps, grid), pair_locality, bounds)
    return kruskal(family.points, distinct_pairs(edge_batches(family), len(family.points)))


def _family(
    points: Floats, accuracy: Accuracy, locality: Callable[[float], float], bounds: ArrayLike | Cube | None
) -> OrderingFamily:
    return OrderingFamily(points, grid=accuracy.grid_in(points.shape[1], locality), bounds=bounds)


def kruskal(points: Floats, edges: Ints) -> Ints:
    """The edges of a graph's minimum spanning forest, in the order in which Kruskal's algorithm takes them."""
    # SciPy reads a weight of 0 as no edge.
    weights = np.maximum(distances(points, *edges.T), np.finfo(float).smallest_subnormal)
    forest, few = csr_array((len(points), len(points))), len(points)
    while len(edges):
        # The shortest few join most of the points, and then most other edges close a cycle and need no sorting.
        few = min(4 * few, len(edges) - 1)
        taken = weights <= np.partition(weights, few)[few]
        shortest_few = csr_array((weights[taken], tuple(edges[taken].T.astype(np.int32))), shape=forest.shape)
        forest = minimum_spanning_tree(forest + shortest_few, overwrite=True)
        tree = connected_components(forest, directed=False)[1]
        left = np.flatnonzero(tree[edges[:, 0]] != tree[edges[:, 1]])
        edges, weights = edges[left], weights[left]
    found = forest.tocoo()
    return np.column_stack(found.coords).astype(np.int64)[np.argsort(found.data, kind="stable")]


def edge_batches(family: OrderingFamily, faults: int = 0) -> Batches:
    """The graph's edges in batches, with repeats. Too many are refused before the first batch."""
    if family.children > MOST_CHILDREN_TAKEN_LITERALLY:
        return sibling_edges(family, faults)
    if not faults:
        return adjacent_batches(family.shifted, family.trees)
    refuse_past_limit(family.size * len(family.points) * (faults + 1))
    return (successors(orders, ahead) for orders in family.all_orders() for ahead in range(1, faults + 2))


def successors(orders: Ints, ahead: int = 1) -> tuple[Ints, Ints]:
    """In each of some orders, every row with the one `ahead` places after it."""
    return orders[..., :-ahead].ravel(), orders[..., ahead:].ravel()


def sibling_edges(family: OrderingFamily, faults: int, widest_bits: float = math.inf) -> Batches:
    """Joins point x of a cell to point y of each sibling, for x + y <= faults. Reaching the first survivors of
    both cells passes at most `faults` removed points, so they are joined."""
    shifted, stride = family.shifted, family.trees
    refuse_past_limit(shifted.count * stride * (len(family.points) - 1))

    def levels(order: ZOrder, tree: int) -> Iterator[Siblings]:
        return takewhile(lambda level: level.side_bits <= widest_bits, order.levels(stride, tree))

    orders, pairs = [], 0
    could_be_too_many = shifted.count * stride * len(family.points) ** 2 / 2 > MOST_PAIRS
    for shift in range(shifted.count):
        orders.append(order := ZOrder(shifted, shift))
        pairs += int(_duplicates_ahead(order, faults).sum())
        for tree in range(stride if could_be_too_many else 0):
            pairs += sum(int(_delegates(level, faults)[2].sum()) for level in levels(order, tree))
            refuse_past_limit(pairs)
    for order in orders:
        yield from ((order.rows[a], order.rows[b]) for a, b in pairs_ahead(_duplicates_ahead(order, faults)))
        for level in (level for tree in range(stride) for level in levels(order, tree)):
            child, places, ahead = _delegates(level, faults)
            rows, rank = order.rows[places], places - level.start[child]
            for a, b in pairs_ahead(ahead):
                joined = (child[a] != child[b]) & (rank[a] + rank[b] <= faults) if faults else slice(None)
                yield rows[a[joined]], rows[b[joined]]


def _duplicates_ahead(order: ZOrder, faults: int) -> Ints:
    return np.minimum(places_left(order.leaf_stop - order.leaf_start), faults + 1)


def _delegates(level: Siblings, faults: int) -> tuple[Ints, Ints, Ints]:
    """The first `faults + 1` points of each child: their child, their place, and how many follow in their node."""
    taken = np.minimum(level.stop - level.start, faults + 1)
    return *unroll(level.start, taken), places_left(np.add.reduceat(taken, np.cumsum(level.counts) - level.counts))
