"""The red-blue pair, the spanner and the spanning tree of a fixed set of points."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.pairs import Pair, scan_orderings, shortest
from lso_viz.core.applications.spanners import join_successors, lightest_tree, rows_between
from lso_viz.core.cells import Bounds, common_cell_bits, root_cell
from lso_viz.core.eps_quadtree import grid_bits
from lso_viz.core.inputs import Floats, InputError, Ints, as_integer, as_points, as_positive
from lso_viz.core.orderings import proven_eps
from lso_viz.core.runs import distinct_pairs
from lso_viz.fast.applications.closest import closest_of
from lso_viz.fast.neighbors.spanning_tree import minimum_spanning_tree
from lso_viz.fast.orderings import MOST_PAIRS, OrderingFamily
from lso_viz.fast.runs import unroll_in_batches
from lso_viz.fast.traversal import ShiftedQuadtrees

MOST_CHILDREN = 256  # grid 16 in the plane


def small_grid(eps: float | None, grid: int | None, dimension: int, most_children: int = MOST_CHILDREN) -> int | None:
    """Checks `eps` and `grid`, and gives the grid if its orderings are few enough to go through."""
    if (eps is None) == (grid is None):
        raise InputError("Give exactly one of eps= (a proven promise) and grid= (cells per axis, such as 4).")
    if eps is not None:
        as_positive(eps, "eps")
        return None
    return grid if 1 << grid_bits(grid) * dimension <= most_children else None


def stacked(red: Floats, blue: Floats) -> Floats:
    """The red rows, then the blue."""
    widths = {part.shape[1] for part in (red, blue)} - {0}
    if len(widths) > 1:
        raise InputError(f"red has {red.shape[1]} coordinates per point, but blue has {blue.shape[1]}.")
    return np.vstack([part.reshape(len(part), max(widths, default=0)) for part in (red, blue)])


def bichromatic_pair(
    red: ArrayLike, blue: ArrayLike, eps: float | None = None, grid: int | None = None, bounds: Bounds = None
) -> Pair:
    """Row `i` of `red` and row `j` of `blue`: the shortest pair of two colors that is consecutive in an ordering.

    With `eps`, or a fine grid, the orderings would cost more than the exact answer, which is given instead.

    >>> bichromatic_pair([[0, 0], [1, 0]], [[9, 9], [4, 4]], eps=0.25)
    Pair(i=1, j=1, distance=5.0)
    """
    reds, blues = as_points(red, "red"), as_points(blue, "blue")
    points = stacked(reds, blues)
    grid, root = small_grid(eps, grid, points.shape[1]), root_cell(points, bounds)
    is_red = np.arange(len(points)) < len(reds)
    pair = closest_of(points, is_red)
    # Duplicates go by row, so among those of two colors the last red one is always next to a blue one.
    if grid and pair.distance > 0:
        family = OrderingFamily(points, grid=grid, bounds=root)
        # The closest pair, or a copy of it, is usually consecutive in its witness. No ordering can beat that.
        way = rows_between(family.order(family.witness(pair.i, pair.j)), pair.i, pair.j)
        found = shortest(points, way[:-1], way[1:], is_red=is_red)
        pair = found if found.distance == pair.distance else scan_orderings(family, is_red).best
    return Pair(min(pair[:2]), max(pair[:2]) - len(reds), pair.distance)


def approximate_mst(
    points: ArrayLike, eps: float | None = None, grid: int | None = None, bounds: Bounds = None
) -> Ints:
    """`(n - 1, 2)` edges, shortest first: the least tree of the orderings' graph, in memory linear in n.

    With `eps`, or a fine grid, that graph would cost more than the exact tree, which is given instead.

    >>> approximate_mst([[0, 0], [9, 0], [1, 0]], eps=0.5).tolist()
    [[0, 2], [1, 2]]
    """
    array = as_points(points)
    grid, root = small_grid(eps, grid, array.shape[1]), root_cell(array, bounds)
    if not grid:
        return minimum_spanning_tree(array).edges
    return lightest_tree(array, spanner(array, grid=grid, bounds=root)).edges


def spanner(
    points: ArrayLike, eps: float | None = None, grid: int | None = None, faults: int = 0, bounds: Bounds = None
) -> Ints:
    """`(m, 2)` sorted edges `i < j`. With `eps`, any two points have a path within `1 + eps` of their distance.

    That still holds among the survivors when any `faults` points are removed. With `grid`, the cells per axis, the
    graph is smaller and promises less. In a fixed dimension it has O(n) edges (Chan, Har-Peled and Jones 2020).

    >>> spanner([[0], [5], [1]], grid=2).tolist()
    [[0, 2], [1, 2]]
    """
    count, dimension = (array := as_points(points)).shape
    faults = min(as_integer(faults, "faults", 0), max(count - 2, 0))
    if small_grid(eps, grid, dimension):
        family = OrderingFamily(array, grid=grid, bounds=bounds)
        if not faults:
            return family.adjacent_pairs()
        _refuse_past_limit(family.size * count * (faults + 1))
        return join_successors(family.all_orders(), count, faults)
    if eps is None:
        stride = grid_bits(grid)
    else:  # (1 + 2ε) / (1 - 2ε) is at most 1 + eps when 1/ε is at least 2 + 4/eps.
        stride = math.ceil(math.log2(proven_eps(1, dimension) * (2 + 4 / max(eps, 1e-300))))
    return _sibling_graph(ShiftedQuadtrees(array, bounds), stride, faults, may_be_complete=eps is not None)


def _sibling_graph(trees: ShiftedQuadtrees, stride: int, faults: int, may_be_complete: bool) -> Ints:
    """Joins point x of each subcell to point y of each subcell in another child of its cell, for x + y <= faults.

    Reaching the first survivors of both passes at most `faults` lost points, so they are joined.
    """
    count, joins, pairs = len(trees.points), [], 0
    for shift in range(trees.count):
        joins += (new := list(_joins(trees, shift, stride, faults)))
        pairs += sum(int(partners.sum()) for *_, partners in new)
        if may_be_complete and pairs > 3 * math.comb(count, 2):  # More work than the plane ever takes.
            _refuse_past_limit(math.comb(count, 2))
            return np.column_stack(np.triu_indices(count, 1))
        _refuse_past_limit(pairs)

    def edges() -> Iterator[tuple[Ints, Ints]]:
        for rows, rank, first, partners in joins:
            for a, b in unroll_in_batches(first, partners):
                is_joined = rank[a] + rank[b] <= faults if faults else slice(None)
                yield rows[a[is_joined]], rows[b[is_joined]]

    return distinct_pairs(edges(), count)


def _joins(trees: ShiftedQuadtrees, shift: int, stride: int, faults: int) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    """Per level, the first few rows of each subcell; their ranks in it; and the run of them that each one meets."""
    order, places = trees.order(shift), np.arange(len(trees.points))
    along = trees.coordinates(shift, order)
    # A cell of side 2^b is an interval of the order, and begins at each gap above b.
    gaps = np.append(trees.bits + 2, common_cell_bits(along[:-1], along[1:]))
    for bits in np.unique(gaps[1:]).tolist():
        cell = np.cumsum(gaps > bits)
        if bits == 0:  # Duplicates form a chain.
            later_copies = np.searchsorted(cell, cell, "right") - places - 1
            yield order, np.zeros_like(places), places + 1, np.minimum(later_copies, faults + 1)
            continue
        rank = places - np.maximum.accumulate(np.where(gaps > max(bits - stride, 0), places, 0))
        taken = np.flatnonzero((rank <= faults) & np.isin(cell, cell[gaps == bits]))
        child, cell = np.cumsum(gaps >= bits)[taken], cell[taken]
        first = np.searchsorted(child, child, "right")
        yield order[taken], rank[taken], first, np.searchsorted(cell, cell, "right") - first


def _refuse_past_limit(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise InputError(
            f"That would go through at least {pairs:,} pairs, and the limit is {MOST_PAIRS:,}. "
            "Give fewer points or faults, or in few dimensions a small grid=, such as 4."
        )
