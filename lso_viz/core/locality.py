"""How local a family's witnesses really are, also with a part of the construction taken away."""

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import Cube, Integers
from lso_viz.core.inputs import Floats, Ints, lengths
from lso_viz.core.orderings import OrderingFamily
from lso_viz.core.shifts import ShiftedQuadtrees


def measured_eps(family: OrderingFamily, i: Ints, j: Ints) -> tuple[Floats, Ints]:
    """For pairs of distinct points, by looking at every point between them in their witness ordering:
    the least ε that would do, and the row that needs it (-1 if nothing lies between).

    Takes O(n) per pair, and one sort per different witness.
    """
    points = family.points
    shifts, trees, paths, *_ = family.witnesses(i, j)
    eps, farthest = np.zeros(len(i)), np.full(len(i), -1)
    for shift, tree in set(zip(shifts.tolist(), trees.tolist(), strict=True)):
        pairs = np.flatnonzero((shifts == shift) & (trees == tree))
        used, path_of_pair = np.unique(paths[pairs], return_inverse=True)
        places = np.argsort(family.orders(shift, tree, used), axis=1)[path_of_pair]
        first, last = np.sort(np.take_along_axis(places, np.column_stack([i[pairs], j[pairs]]), axis=1)).T
        between = (first[:, None] < places) & (places < last[:, None])
        p, q = points[i[pairs]], points[j[pairs]]
        reach = np.minimum(lengths(points - p[:, None]), lengths(points - q[:, None]))
        eps[pairs] = (reach * between).max(axis=1) / lengths(p - q)
        farthest[pairs] = np.where(between.any(axis=1), np.where(between, reach, -1).argmax(axis=1), -1)
    return eps, farthest


class PartialFamily(OrderingFamily):
    """A family whose witnesses may use only some shifts, only tree 0, or only path 0. The theorem then fails."""

    def __init__(self, points: ArrayLike, grid: int, bounds: Cube, shifts: int, one_tree: bool, one_path: bool) -> None:
        super().__init__(points, grid=grid, bounds=bounds, shifts=shifts)
        self.one_tree, self.one_path = one_tree, one_path
        if one_tree:
            self.shifted = _CellsOfTreeZero(points, bounds, shifts, self.trees)

    def witnesses(self, i: ArrayLike, j: ArrayLike) -> tuple[Integers, ...]:
        shift, tree, path, *cells = super().witnesses(i, j)
        return shift, tree, path * (not self.one_path), *cells


class _CellsOfTreeZero(ShiftedQuadtrees):
    def __init__(self, points: ArrayLike, bounds: Cube, count: int, stride: int) -> None:
        super().__init__(points, bounds, count)
        self.stride = stride

    def common_bits(self, i: ArrayLike, j: ArrayLike) -> Ints:
        bits = super().common_bits(i, j)
        return bits + (self.bits + 1 - bits) % self.stride
