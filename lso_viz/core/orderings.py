"""Locality-sensitive orderings (Chan, Har-Peled and Jones 2020)."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.adjacency import adjacent_batches
from lso_viz.core.cells import Cube, Integers
from lso_viz.core.eps_quadtree import MOST_GRID_BITS, grid_bits, owning_tree
from lso_viz.core.inputs import InputError, Ints, as_integer, as_positive
from lso_viz.core.runs import distinct_pairs
from lso_viz.core.shifts import ShiftedQuadtrees, shift_count
from lso_viz.core.traversal import KEY_BITS, child_words, depth_first
from lso_viz.core.walecki import path_joining, position_in_path

BATCH_POINTS = 1 << 18


class Ordering(NamedTuple):
    """The depth-first order of one ε-quadtree under one shift, with children along one Walecki path."""

    shift: int
    tree: int
    path: int


class Witness(NamedTuple):
    """Why an ordering is local for two points: in their smallest common cell, its path visits
    their two subcells one after the other."""

    ordering: Ordering
    side_bits: int
    children: tuple[int, int]


def proven_eps(grid: int, dimension: int) -> float:
    """The locality that `grid` cells per axis guarantee: `2m√d / grid`, or `8.49 / grid` in the plane."""
    return 2 * shift_count(dimension) * math.sqrt(dimension) / grid


def grid_for(eps: float, dimension: int) -> int:
    """The coarsest grid whose proven locality is at most `eps`."""
    for bits in range(1, MOST_GRID_BITS + 1):
        if proven_eps(1 << bits, dimension) <= eps:
            return 1 << bits
    raise InputError(f"eps={eps:g} needs more than 2^{MOST_GRID_BITS} cells per axis. Give a larger eps.")


class OrderingFamily:
    """Orderings of some points such that, for any two of them `p` and `q`, in one ordering every point
    between them is within `proven_eps * ‖p - q‖` of `p` or of `q`.

    Give `eps`, the locality to prove, or `grid`, the cells per axis. The family is lazy: an ordering is
    sorted when it is asked for. `shifts` replaces the number of shifts, and with it the guarantee.

    >>> family = OrderingFamily([[0, 0], [9, 9], [1, 0], [9, 8]], eps=1 / 8)
    >>> family.size
    172032
    >>> order = family.order(family.witness(0, 1)).tolist()
    >>> abs(order.index(0) - order.index(1))
    1
    """

    def __init__(
        self,
        points: ArrayLike,
        eps: float | None = None,
        grid: int | None = None,
        bounds: ArrayLike | Cube | None = None,
        *,
        shifts: int | None = None,
    ) -> None:
        if (eps is None) == (grid is None):
            raise InputError("Give exactly one of eps= (a proven locality) and grid= (cells per axis).")
        self.shifted = ShiftedQuadtrees(points, bounds, shifts)
        self.points, self.root = self.shifted.points, self.shifted.root
        dimension = self.points.shape[1]
        self.trees: int = grid_bits(grid if eps is None else grid_for(as_positive(eps, "eps"), dimension))
        self.grid = 1 << self.trees
        self.children = 1 << (self.trees * dimension)
        self.paths: int = self.children // 2
        self.size = self.shifted.count * self.trees * self.paths
        enough_shifts = self.shifted.count == shift_count(dimension)
        self.proven_eps = proven_eps(self.grid, dimension) if enough_shifts else math.inf

    def ordering(self, k: int) -> Ordering:
        """The shift, tree and path of ordering number `k`."""
        shift_and_tree, path = divmod(as_integer(k, "The ordering's number", 0, self.size - 1), self.paths)
        return Ordering(shift_and_tree // self.trees, shift_and_tree % self.trees, path)

    def number(self, ordering: Ordering) -> int:
        return (ordering.shift * self.trees + ordering.tree) * self.paths + ordering.path

    def order(self, k: int) -> Ints:
        """The rows in ordering number `k`, in O(n log n)."""
        shift, tree, path = self.ordering(k)
        return np.asarray(self.orders(shift, tree, [path])[0])

    def orders(self, shift: int, tree: int, paths: ArrayLike) -> Ints:
        """`(len(paths), n)`: the rows in several orderings of one ε-quadtree."""
        count = len(self.points)
        path_of_copy = np.array(paths, dtype=np.int64 if self.children < 1 << KEY_BITS else object)
        copies = len(path_of_copy)

        def position(children: Integers, rows: Ints) -> Integers:
            return position_in_path(children.astype(path_of_copy.dtype), path_of_copy[rows // count], self.children)

        coordinates = np.tile(self.shifted.coordinates(shift), (copies, 1))
        top = self.shifted.bits + 1 + tree
        order = depth_first(coordinates, top, self.trees, position, np.repeat(np.arange(copies), count))
        return order.reshape(copies, count) % count

    def witness(self, i: int, j: int) -> int:
        """The number of an ordering that is local for rows `i` and `j`. A formula: nothing is sorted."""
        return self.number(self.explain(i, j).ordering)

    def explain(self, i: int, j: int) -> Witness:
        """The witness for rows `i` and `j`, with the cell and the subcells that make it one."""
        rows = [as_integer(row, "A row", 0, len(self.points) - 1) for row in (i, j)]
        shift, tree, path, side_bits, a, b = (int(part[0]) for part in self.witnesses(rows[:1], rows[1:]))
        return Witness(Ordering(shift, tree, path), side_bits, (a, b))

    def witnesses(self, i: ArrayLike, j: ArrayLike) -> tuple[Integers, ...]:
        """For arrays of rows: each pair's shift, tree, path, common cell's `side_bits` and two subcells."""
        ends = np.array([i, j])
        common = self.shifted.common_bits(*ends)
        shift, side_bits = common.argmin(axis=0), common.min(axis=0)
        subcells = np.zeros(ends.shape, dtype=np.int64 if self.children < 1 << KEY_BITS else object)
        for one_shift, bits in set(zip(shift.tolist(), side_bits.tolist(), strict=True)):
            alike = (shift == one_shift) & (side_bits == bits)
            coordinates = self.shifted.coordinates(one_shift, ends[:, alike].ravel())
            subcells[:, alike] = child_words(coordinates, bits - self.trees, 1, self.trees).reshape(2, -1)
        tree = owning_tree(self.shifted.bits + 1 - side_bits, self.trees)
        return shift, tree, path_joining(subcells[0], subcells[1], self.children), side_bits, *subcells

    def all_orders(self) -> Iterator[Ints]:
        """Every ordering, by number, in `(orderings, n)` batches."""
        batch = max(1, BATCH_POINTS // len(self.points))
        for shift, tree in np.ndindex(self.shifted.count, self.trees):
            for first in range(0, self.paths, batch):
                yield self.orders(shift, tree, range(first, min(first + batch, self.paths)))

    def adjacent_pairs(self) -> Ints:
        """`(m, 2)` rows `i < j` that are neighbors in at least one ordering, sorted.

        The work is one sort per shift, and about a constant per pair of non-empty sibling cells.
        """
        return distinct_pairs(adjacent_batches(self.shifted, self.trees), len(self.points))
