"""The exact closest pair, from one Z-order and a few shifted grids."""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.pairs import NO_PAIR, SHORT, Pair, shortest
from lso_viz.core.inputs import Floats, Ints, as_points
from lso_viz.core.quadtree import dfs_order
from lso_viz.core.runs import places_left, unroll_in_batches
from lso_viz.core.traversal import KEY_BITS, child_words

MOST_ORDERED_DIMENSIONS = 10
CACHED_ROWS = 1 << 14
SCAN_BLOCK = 512
# A matrix product compares about this many pairs in the time it takes to look one pair up.
SCAN_ADVANTAGE = 12
SLICE_ADVANTAGE = 8


def closest_pair(points: ArrayLike) -> Pair:
    """The two closest rows, exactly, with `i < j`.

    Neighbors in one Z-order give a distance δ that leaves O(1) points in any cell of side O(δ). A closer pair
    shares such a cell in one of d + 1 shifted grids. That is O(n log n) in a fixed dimension. Where the
    dimension is so high that those cells hold most of the points, all pairs are scanned instead.

    >>> closest_pair([[0, 0], [10, 0], [3, 4], [20, 20]])
    Pair(i=0, j=2, distance=5.0)
    """
    array = as_points(points, least=2)
    if array.shape[1] > MOST_ORDERED_DIMENSIONS:
        return _scan(array, NO_PAIR)
    order = PackedZOrder(array)
    best = order.close_pair()
    if best.distance == 0:
        return best
    rows = order.suspects(best.distance)
    closer = _closer_pair(array.take(rows, axis=0), NO_PAIR._replace(distance=best.distance))
    return best if closer.i < 0 else Pair(int(rows[closer.i]), int(rows[closer.j]), closer.distance)


class PackedZOrder:
    """The Z-order down to as many levels as fit in one integer beside a row number, which sorts fastest."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        count, self.dimension = points.shape
        self.row_bits = count.bit_length()
        self.levels = min((KEY_BITS - self.row_bits) // self.dimension, 24)
        blocks = [slice(first, first + CACHED_ROWS) for first in range(0, count, CACHED_ROWS)]
        extents = np.array([[(axis.min(), axis.max()) for axis in points[block].T.copy()] for block in blocks])
        low, high = extents[..., 0].min(axis=0), extents[..., 1].max(axis=0)
        # The side of the lowest cells. The floor keeps its inverse finite.
        self.unit = max(float((high - low).max()) / ((1 << self.levels) - 1), 1e-300)
        self.cells = np.empty((self.dimension, count), dtype=np.int32)
        self.keys = np.arange(count)
        for block in blocks:
            for axis, cells in enumerate(self.cells):
                cells[block] = (points[block, axis] - low[axis]) * (1 / self.unit)
            self.keys[block] |= child_words(self.cells[:, block].T, 0, self.levels) << self.row_bits
        self.keys.sort()
        # The smaller this is, the smaller the cell that two consecutive points share.
        self.differing = self.keys[1:] ^ self.keys[:-1]

    def sharing(self, levels: int) -> tuple[Ints, Ints]:
        """The consecutive rows that share a cell `levels` above the lowest."""
        at = np.flatnonzero(self.differing < 1 << min(self.row_bits + levels * self.dimension, KEY_BITS))
        mask = (1 << self.row_bits) - 1
        return self.keys[at] & mask, self.keys[at + 1] & mask

    def close_pair(self) -> Pair:
        """A pair no farther apart than the diagonal of the smallest cell with two points in it."""
        lowest = math.ceil((int(self.differing.min()) >> self.row_bits).bit_length() / self.dimension)
        i, j = self.sharing(lowest + 1 if lowest else 0)
        best = shortest(self.points, [(i, j)])
        if lowest or best.distance == 0:
            return best
        # The keys are too short to tell these apart: give them a Z-order of their own.
        tied = np.flatnonzero(np.bincount(np.append(i, j)))
        tied = tied[dfs_order(self.points[tied])]
        return shortest(self.points, [(tied[:-1], tied[1:])], best)

    def suspects(self, delta: float) -> Ints:
        """All rows that may have another within `delta`: those not alone in their cell, or close to its wall."""
        reach = int(delta / self.unit) + 2
        levels = (32 * reach).bit_length()
        if levels >= self.levels:
            return np.arange(len(self.points))
        suspect = np.zeros(len(self.points), dtype=bool)
        suspect[np.append(*self.sharing(levels))] = True
        for cells in self.cells:
            suspect |= (cells + reach) & ((1 << levels) - 1) < 2 * reach
        return np.flatnonzero(suspect)


def _closer_pair(points: Floats, best: Pair) -> Pair:
    """Two points less than δ apart are split on each axis by at most one of d + 1 grids that lie δ apart."""
    count, dimension = points.shape
    if count < 2:
        return best
    steps, delta = _whole_steps(points, best.distance)
    for shift in range(dimension + 1):
        rows, ahead = _cell_by_cell((axis + shift * delta) // ((dimension + 1) * delta) for axis in steps)
        if ahead.sum() * (dimension + 1) * SCAN_ADVANTAGE > count * count / 2 > SCAN_BLOCK**2:
            return _scan(points, best)
        best = shortest(points, ((rows[a], rows[b]) for a, b in _contenders(points, rows, ahead)), best)
    return best


def _contenders(points: Floats, rows: Ints, ahead: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Pairs of places, with one as close as any place and one of the `ahead[place]` after it."""
    apart = 1
    # While many cells are crowded, as on a lattice, subtracting whole slices beats looking the pairs up.
    while SLICE_ADVANTAGE * np.count_nonzero(ahead >= apart) > len(ahead):
        if apart == 1:
            axes = points.take(rows, axis=0).T.copy()
        squares = reduce(np.add, (np.square(axis[apart:] - axis[:-apart]) for axis in axes))
        at = squares.argmin(keepdims=True)
        if squares[at] < SHORT**2:  # Too small to rank by their squares.
            at = np.flatnonzero(squares < SHORT**2)
        yield at, at + apart
        apart += 1
    left = np.flatnonzero(ahead >= apart)
    for source, later in unroll_in_batches(left + apart, ahead[left] - apart + 1):
        yield left[source], later


def _whole_steps(points: Floats, delta: float) -> tuple[Ints, int]:
    """`(d, n)` coordinates and `delta`, in whole steps of a power of two, so that nothing is rounded wrongly."""
    exponent = math.frexp(delta)[1] - 4
    axes = np.ascontiguousarray(points.T)
    # So far out that different numbers are over `delta` apart, any integer that is a number's own will do.
    far = np.abs(axes) >= math.ldexp(1, exponent + 58)
    steps = np.floor(np.ldexp(np.where(far, 0, axes), -exponent)).astype(np.int64)
    steps[far] = axes[far].view(np.int64) * 1021
    return steps, math.ceil(math.ldexp(delta, -exponent))


def _cell_by_cell(cells_by_axis: Iterator[Ints]) -> tuple[Ints, Ints]:
    """Rows, ordered so that each cell is an interval, and how many places follow each in its interval.

    The order among cells does not matter, so a hash stands in for Morton's code, which could be any length.
    """
    keys = np.zeros(1, dtype=np.uint64)
    for cells in cells_by_axis:
        keys = (keys ^ (keys >> 31) ^ cells.view(np.uint64)) * np.uint64(0xBF58476D1CE4E5B9)
    row_bits = len(keys).bit_length()
    keys = np.sort((keys >> row_bits << row_bits).view(np.int64) | np.arange(len(keys)))
    starts = np.flatnonzero(np.append(True, np.diff(keys >> row_bits) != 0))
    return keys & ((1 << row_bits) - 1), places_left(np.diff(starts, append=len(keys)))


def _scan(points: Floats, best: Pair) -> Pair:
    """All pairs, block by block along the widest axis. A matrix product rules out nearly all of them."""
    along = points[:, np.ptp(points, axis=0).argmax()]
    order = np.argsort(along)
    along = along[order]
    best = shortest(points, [(order[:-1], order[1:])], best)
    # Shrinking the squares by more than their rounding error makes each estimate a lower bound.
    shrink = 1 - 8 * (points.shape[1] + 4) * np.finfo(float).eps
    for first in range(0, len(points), SCAN_BLOCK):
        rows = order[first : first + SCAN_BLOCK]
        center = points[rows[len(rows) // 2]]
        here = points[rows] - center
        here_squares = np.einsum("ij,ij->i", here, here) * shrink
        for other in range(first, len(points), SCAN_BLOCK):
            if best.distance == 0 or along[other] - along[first + len(rows) - 1] > best.distance:
                break
            columns = order[other : other + SCAN_BLOCK]
            there = points[columns] - center
            estimates = here @ (-2 * there.T)
            estimates += np.einsum("ij,ij->i", there, there) * shrink
            a, b = np.divmod(
                np.flatnonzero(estimates <= (best.distance**2 + 1e-300 - here_squares)[:, None]), len(there)
            )
            a, b = rows[a[first + a < other + b]], columns[b[first + a < other + b]]
            best = shortest(points, ((a[at : at + 4096], b[at : at + 4096]) for at in range(0, len(a), 4096)), best)
    return best
