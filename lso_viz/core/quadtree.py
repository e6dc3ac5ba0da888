"""The point-region quadtree in any dimension, its compressed form, and its depth-first order."""

import copy
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import Bounds, Cube, Integers, integer_coordinates, root_cell
from lso_viz.core.inputs import Flags, Floats, InputError, Ints, as_points
from lso_viz.core.keys import Position, depth_first, machine_word, subcell_numbers
from lso_viz.core.runs import unroll


class Level(NamedTuple):
    """The occupied cells on one level of a tree, in depth-first order."""

    parent: Ints  # among the cells of the level above
    start: Ints  # a cell's points are order[start:stop]
    stop: Ints


def split_cells(
    coordinates: Integers, top: int, stride: int = 1, position: Position = np.asarray
) -> tuple[Ints, list[Level]]:
    """From a root of side `2^top`, cuts each crowded cell into `2^stride` parts per axis."""
    order = np.arange(len(coordinates), dtype=np.int64)
    root = Level(*np.array([[-1], [0], [len(order)]], dtype=np.int64))
    cells, levels, side_bits = root, [root], top
    children_taken = _halving(coordinates)
    while len(crowded := _crowded(cells, coordinates, order)):
        cell, places = unroll(cells.start[crowded], (cells.stop - cells.start)[crowded])
        rows = order[places]
        # A point's subcell is the child that it takes in each of `stride` halvings.
        halvings = side_bits - np.arange(stride)[:, None]
        subcell = position(children_taken(rows, halvings))
        by_subcell = np.lexsort((*subcell[::-1], cell))
        order[places], subcell = rows[by_subcell], subcell.take(by_subcell, axis=1)
        # Each run of points with one cell and one subcell becomes a child.
        breaks = np.flatnonzero((cell[:-1] != cell[1:]) | (subcell[:, :-1] != subcell[:, 1:]).any(axis=0))
        first, last = np.append(0, breaks + 1), np.append(breaks, len(rows) - 1)
        cells = Level(crowded[cell[first]], places[first], places[last] + 1)
        levels.append(cells)
        side_bits -= stride
    return order, levels


def _halving(coordinates: Integers) -> Callable[[Ints, Ints], Integers]:
    """Gives the numbers of the children that some rows take, where cells of side `2^side_bits` are halved."""
    word = lru_cache(1)(partial(machine_word, coordinates))

    def children_taken(rows: Ints, side_bits: Ints) -> Integers:
        low = max(int(side_bits.min()) - 1, 0) // 32 * 32
        return subcell_numbers(word(low).take(rows, axis=0), side_bits - low, 1)

    return children_taken


def _crowded(cells: Level, coordinates: Integers, order: Ints) -> Ints:
    """The cells that hold two distinct points. The others are leaves."""

    def differ(first: Ints, second: Ints) -> Flags:
        return np.asarray((coordinates.take(order[first], axis=0) != coordinates.take(order[second], axis=0)).any(1))

    # Nearly always the first and the last point tell. Only if they coincide are the others compared.
    is_crowded = differ(cells.start, cells.stop - 1)
    if (others := np.where(is_crowded, 0, cells.stop - cells.start - 1)).any():
        cell, places = unroll(cells.start, others)
        is_crowded[cell[differ(places, places + 1)]] = True
    return np.flatnonzero(is_crowded)


class Quadtree:
    """The tree in which a cell is halved on every axis while it holds two distinct points (Samet 1990).

    `bounds` gives the root cell, and `child_order` the order in which children are visited. Only occupied cells
    are nodes, numbered level by level. A node has a `level` and a `parent` (-1 for the root), and its points are
    `order[start:stop]`. Building sorts, on each level, the points that still share a cell.

    >>> tree = Quadtree([[0, 0], [1, 1], [8, 8]])
    >>> len(tree), tree.depth, len(tree.compressed())
    (6, 3, 5)
    """

    def __init__(self, points: ArrayLike, bounds: Bounds = None, child_order: ArrayLike | None = None) -> None:
        array = as_points(points)
        self._grow(array, root_cell(array, bounds), 1, 0, position_in(child_order, array.shape[1]))

    def _grow(self, points: Floats, cube: Cube, stride: int, tree: int, position: Position) -> None:
        self._cube, self.root = cube, Cube(cube.corner, cube.side * 2**tree)
        self._coordinates, self._bits = integer_coordinates(points, cube)
        self.order, levels = split_cells(self._coordinates, self._bits + tree, stride, position)
        parent, self.start, self.stop = map(np.concatenate, zip(*levels, strict=True))
        counts = np.array([len(cells.start) for cells in levels], dtype=np.int64)
        self.level = np.repeat(np.arange(len(levels), dtype=np.int64) * stride - tree, counts)
        self.parent = parent + np.repeat(np.append(0, np.cumsum(counts) - counts)[:-1], counts)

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
        """Edges between each node and the root."""
        depths, above = (self.parent >= 0).astype(np.int64), np.maximum(self.parent, 0)
        while above.any():  # Each round doubles how far up a node points.
            depths, above = depths + depths[above], above[above]
        return np.asarray(depths)

    @property
    def depth(self) -> int:
        return int(self.node_depths.max())

    def rows(self, node: int) -> Ints:
        return self.order[self.start[node] : self.stop[node]]

    def children(self, node: int) -> Ints:
        return np.flatnonzero(self.parent == node)

    def leaf_of_rows(self) -> Ints:
        leaves = np.flatnonzero(self.is_leaf)
        leaves = leaves[self.start[leaves].argsort()]
        return np.repeat(leaves, (self.stop - self.start)[leaves])[self.order.argsort()]

    def boxes(self) -> tuple[Floats, Floats]:
        """Every node's lowest corner `(nodes, d)` and side `(nodes,)`, in the points' units."""
        inside = self._coordinates[self.order[self.start]]
        dropped = np.clip(self._bits - self.level, 0, self._bits).astype(inside.dtype)[:, None]
        fractions = np.asarray((inside >> dropped << dropped) / (1 << self._bits), dtype=np.float64)
        return self._cube.low + fractions * self._cube.side, np.ldexp(self._cube.side, -self.level.astype(np.int32))

    def compressed(self) -> Self:
        """The tree without its nodes that have one child: at most `2n - 1` nodes are left."""
        kept = self.child_counts != 1
        above = self.parent.copy()
        while (skipping := (above >= 0) & ~kept[above]).any():
            above[skipping] = above[above[skipping]]
        renumbered = np.append(np.cumsum(kept) - 1, -1)
        tree = copy.copy(self)
        tree.level, tree.start, tree.stop = self.level[kept], self.start[kept], self.stop[kept]
        tree.parent = renumbered[above[kept]]
        return tree


def dfs_order(points: ArrayLike, bounds: Bounds = None, child_order: ArrayLike | None = None) -> Ints:
    """Rows in the order in which a depth-first traversal of the quadtree meets them, by one sort and no tree.

    A child's number has bit `a` set if it is the upper half on axis `a`. Children are visited in
    `child_order`, by default ascending (Morton 1966). Duplicates go by row.

    >>> dfs_order([[1, 1], [0, 1], [1, 0], [0, 0]]).tolist()
    [3, 2, 1, 0]
    """
    array = as_points(points)
    coordinates, bits = integer_coordinates(array, root_cell(array, bounds))
    return depth_first(coordinates, bits, position=position_in(child_order, array.shape[1]))


def position_in(child_order: ArrayLike | None, dimension: int) -> Position:
    if child_order is None:
        return np.asarray
    visits, children = np.asarray(child_order), 2**dimension
    if visits.shape != (children,) or set(visits.tolist()) != set(range(children)):
        raise InputError(f"child_order must list each of the children 0 to {children - 1} once.")
    return np.argsort(visits).take
