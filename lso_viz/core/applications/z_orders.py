"""The shifted Z-orders alone, kept sorted. Every cell of every ε-quadtree is an interval of one of them."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike
from sortedcontainers import SortedList

from lso_viz.core.applications.frame import Point
from lso_viz.core.applications.maintained import ID_BITS, ID_MASK, MaintainedOrders
from lso_viz.core.cells import Cube
from lso_viz.core.shifts import shift_count

# Rounding must never make a search look more thorough than it was.
MARGIN = 1e-12


class MaintainedZOrders(MaintainedOrders):
    def __init__(self, points: dict[int, Point], dimension: int, bounds: ArrayLike | Cube | None) -> None:
        super().__init__(points, dimension, shift_count(dimension), bounds)

    def _codes(self, points: Sequence[Point]) -> Iterator[list[int]]:
        width = (self.frame.bits + 8) // 8 * 8
        words = [np.packbits(self.frame.digits(batch, width)) for batch in self._batches(points)]
        raw, size = np.concatenate(words).tobytes(), width * self.dimension // 8
        codes = [int.from_bytes(raw[first : first + size]) for first in range(0, len(raw), size)]
        return (codes[shift :: self.size] for shift in range(self.size))

    def _common_bits(self, key: int, other: int) -> int:
        """log₂ of the side of the smallest cell that holds two keys."""
        return -(-((key ^ other) >> ID_BITS).bit_length() // self.dimension)

    def window(self, id: int, reach: int) -> tuple[list[int], float]:
        """The `reach` ids on either side of a point in each order, and a radius within which they are all.

        That radius fits in a cell that lies within the window. In some shift, the point is far from its walls.
        """
        point, seen, clear = self.points[id], [], 0
        places = zip(self.lists, self.keys[id], self.frame.coordinates(point), strict=True)
        for keys_in_order, key, coordinates in places:
            before = list(islice(keys_in_order.irange(None, key - 1, reverse=True), reach + 1))
            after = list(islice(keys_in_order.irange(key + 1), reach + 1))
            seen += [other & ID_MASK for other in before + after]
            outside = [self._common_bits(key, side[-1]) for side in (before, after) if len(side) > reach]
            if not outside:
                return seen, math.inf
            side = 1 << max(min(outside) - 1, 0)
            clear = max(clear, min(min(x % side, ~x % side) for x in coordinates))
        return seen, self.frame.length(clear) * (1 - MARGIN)

    def approximate_nearest(self, point: Point, stride: int) -> tuple[float, int]:
        """The distance and id of a point within 1 + ε of the nearest, for the ε of grid `2^stride`.

        In all the orderings of one ε-quadtree, the query's predecessors and successors come from the children
        of the lowest node that it shares with any point. One point from each child does as well as they do.
        """
        keys = self.admit(point)
        best = self.nearest_beside(point, keys)
        if not 0 < best[0] < math.inf:
            return best
        for keys_in_order, key in zip(self.lists, keys, strict=True):
            sides = keys_in_order.irange(None, key, reverse=True), keys_in_order.irange(key)
            lowest = min(self._common_bits(key, other) for side in sides for other in islice(side, 1))
            for bits in range(lowest, min(lowest + stride, self.frame.bits + 2)):
                # The cell that the proof uses has a side of at most 2m times the nearest's distance.
                if self.frame.length(1 << bits) > 2 * self.size * best[0] * (1 + MARGIN):
                    break
                cell, child = (ID_BITS + self.dimension * max(level, 0) for level in (bits, bits - stride))
                best = min(best, self.nearest(point, self._one_per_child(keys_in_order, key, cell, child)))
        return best

    @staticmethod
    def _one_per_child(keys_in_order: SortedList[int], key: int, cell: int, child: int) -> list[int]:
        """Of the keys that agree with `key` above bit `cell`, the first for each value above bit `child`."""
        ids, last = [], key | ((1 << cell) - 1)
        ahead, previous = keys_in_order.irange(key >> cell << cell, last), -1
        while (other := next(ahead, None)) is not None:
            if other >> child == previous:
                ahead = keys_in_order.irange((previous + 1) << child, last)
            else:
                previous = other >> child
                ids.append(other & ID_MASK)
        return ids
