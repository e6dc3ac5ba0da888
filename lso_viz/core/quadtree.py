"""Quadtrees in any dimension, their compressed form, and their depth-first order."""

import copy
import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import Cube, Integers, cell_boxes, common_cell_bits, integer_coordinates, root_cell
from lso_viz.core.inputs import Flags, Floats, InputError, Ints, as_points
from lso_viz.core.traversal import depth_first


class Quadtree:
    """The tree in which a cell splits in half on every axis while it holds two distinct points.

    Only cells that hold a point are nodes. They are numbered level by level, the root first, and within a
    level in depth-first order. Duplicates share a leaf. Building takes O(n log n) plus the number of nodes.

    Attributes
    ----------
    root : the root cell: `bounds`, or by default the smallest enclosing cube.
    order : `(n,)` rows in depth-first order; `child_order` lists the children in the order they are visited.
    level, parent : per node. A cell's side is `root.side / 2**level`; the root's parent is -1.
    start, stop : per node. Its points are `order[start:stop]`.

    Examples
    --------
    >>> tree = Quadtree([[0, 0], [1, 1], [8, 8]])
    >>> len(tree), tree.depth
    (6, 3)
    >>> len(tree.compressed()), tree.compressed().depth
    (5, 2)
    """

    def __init__(
        self, points: ArrayLike, bounds: ArrayLike | Cube | None = None, child_order: ArrayLike | None = None
    ) -> None:
        array = as_points(points)
        self.root = root_cell(array, bounds)
        self._coordinates, self._bits = integer_coordinates(array, self.root)
        self.order = _order(self._coordinates, self._bits, child_order)
        along = self._coordinates.take(self.order, axis=0)
        self.level, self.parent, self.start, self.stop = _nodes(common_cell_bits(along[:-1], along[1:]), self._bits)

    def __len__(self) -> int:
        return len(self.level)

    @property
    def child_counts(self) -> Ints:
        return np.bincount(self.parent[1:], minlength=len(self))

    @property
    def is_leaf(self) -> Flags:
        return np.asarray(self.child_counts == 0)

    @property
    def node_depths(self) -> Ints:
        """Edges between each node and the root. In an uncompressed tree this is `level`."""
        depths, above = (self.parent >= 0).astype(np.int64), np.maximum(self.parent, 0)
        while above.any():  # pointer doubling
            depths, above = depths + depths[above], above[above]
        return depths

    @property
    def depth(self) -> int:
        return int(self.node_depths.max())

    def rows(self, node: int) -> Ints:
        """The rows of the points in a node's cell."""
        return self.order[self.start[node] : self.stop[node]]

    def children(self, node: int) -> Ints:
        return np.flatnonzero(self.parent == node)

    def leaf_of_rows(self) -> Ints:
        """`(n,)`: the leaf that holds each row."""
        leaves = np.flatnonzero(self.is_leaf)
        leaves = leaves[self.start[leaves].argsort()]
        return np.repeat(leaves, (self.stop - self.start)[leaves])[self.order.argsort()]

    def breadth_first_order(self) -> Ints:
        """Rows by the level of their leaf. Unlike `order`, this does not keep a cell's points together."""
        return np.argsort(self.leaf_of_rows(), kind="stable")

    def boxes(self) -> tuple[Floats, Floats]:
        """Every node's lowest corner `(nodes, d)` and side `(nodes,)`, in the points' units."""
        return self.cells_around(self.order[self.start], self.level)

    def cells_around(self, rows: Ints, levels: Ints) -> tuple[Floats, Floats]:
        """Corners and sides of the cells at `levels` that hold `rows`, whether or not they are nodes."""
        return cell_boxes(self._coordinates[rows], self._bits, self._bits - levels, self.root)

    def compressed(self) -> Self:
        """The tree without its nodes that have one child: at most `2n - 1` nodes are left."""
        kept = self.child_counts != 1
        # Each node points to the nearest kept node at or above it, or to the spare last slot.
        nearest = np.append(np.where(kept, np.arange(len(self)), self.parent), -1)
        while (nearest != nearest[nearest]).any():
            nearest = nearest[nearest]
        renumbered = np.append(np.cumsum(kept) - 1, -1)
        tree = copy.copy(self)
        tree.level, tree.start, tree.stop = self.level[kept], self.start[kept], self.stop[kept]
        tree.parent = renumbered[nearest[self.parent[kept]]]
        return tree


def dfs_order(points: ArrayLike, bounds: ArrayLike | Cube | None = None, child_order: ArrayLike | None = None) -> Ints:
    """Rows in the order in which a depth-first traversal of the quadtree meets them, in O(n log n).

    A child's number has bit `a` set if it is the upper half on axis `a`. Children are visited in
    `child_order`, by default ascending (Morton's order). Duplicates are ordered by row.

    >>> dfs_order([[1, 1], [0, 1], [1, 0], [0, 0]]).tolist()
    [3, 2, 1, 0]
    """
    array = as_points(points)
    return _order(*integer_coordinates(array, root_cell(array, bounds)), child_order)


def depth_bound(side: float, gap: float) -> int:
    """In the plane, the first level whose cells have a diagonal below `gap`, and by more than rounding."""
    return math.floor(math.log2(side) - math.log2(max(gap, math.ulp(0))) + 0.5 + 1e-9) + 1


def _order(coordinates: Integers, bits: int, child_order: ArrayLike | None) -> Ints:
    if child_order is None:
        return depth_first(coordinates, bits)
    visits, children = np.asarray(child_order), 2 ** coordinates.shape[1]
    if visits.shape != (children,) or set(visits.tolist()) != set(range(children)):
        raise InputError(f"child_order must list each of the children 0 to {children - 1} once.")
    positions = np.argsort(visits)
    return depth_first(coordinates, bits, position=lambda child, _: positions[child])


def _nodes(common_bits: Ints, bits: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Level, parent, start and stop of every node, from the common cells of consecutive points.

    A cell is an interval of the order. It is cut wherever two neighbors have it as their smallest
    common cell.
    """
    distinct_before = np.concatenate([[0], np.cumsum(common_bits > 0)])
    cut_levels = (bits - common_bits).astype(np.int16)
    cuts = np.argsort(cut_levels, kind="stable") + 1
    first_cut = np.concatenate([[0], np.cumsum(np.bincount(cut_levels, minlength=bits + 1))])
    start, stop = np.array([0]), np.array([len(distinct_before)])
    levels = [(np.array([0]), np.array([-1]), start, stop)]
    first_node = 0
    while (splitting := np.flatnonzero(distinct_before[stop - 1] > distinct_before[start])).size:
        level = len(levels)
        here = cuts[first_cut[level - 1] : first_cut[level]]
        parent_starts, parents = start[splitting], first_node + splitting
        first_node += len(start)
        start = np.sort(np.concatenate([parent_starts, here]))
        stop = np.sort(np.concatenate([stop[splitting], here]))
        parent = parents[np.searchsorted(parent_starts, start, side="right") - 1]
        levels.append((np.full(len(start), level), parent, start, stop))
    all_levels, all_parents, starts, stops = (np.concatenate(column) for column in zip(*levels, strict=True))
    return all_levels, all_parents, starts, stops
