"""The shifted Z-orders alone, kept sorted. Every cell of every ε-quadtree is an interval of one of them."""

import math
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.frame import Point, digits
from lso_viz.core.applications.maintained import MaintainedOrders
from lso_viz.core.applications.snapshot import ID_BITS, ID_MASK, Nearest
from lso_viz.core.applications.sorted_keys import Bytes, SortedKeys
from lso_viz.core.cells import Cube, Integers, common_cell_bits
from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.runs import unroll_in_batches
from lso_viz.core.shifts import shift_count

# Rounding must never make a search look more thorough than it was.
MARGIN = 1e-12


class MaintainedZOrders(MaintainedOrders):
    """A query reads them as the family with `2^stride` cells per axis."""

    def __init__(
        self, points: dict[int, Point], dimension: int, bounds: ArrayLike | Cube | None, stride: int = 1
    ) -> None:
        self._stride = stride
        super().__init__(points, dimension, shift_count(dimension), bounds)

    def _tree_words(self, coordinates: Integers) -> Bytes:
        width = self.frame.bits // 8 + 1
        return np.packbits(digits(coordinates, 8 * width)).reshape(*coordinates.shape[:2], width * self.dimension)

    def _common_bits(self, key: int, other: int) -> int:
        """log₂ of the side of the smallest cell that holds two keys."""
        return -(-((key ^ other) >> ID_BITS).bit_length() // self.dimension)

    def window(self, id: int, reach: int) -> tuple[list[int], float]:
        """The `reach` ids on either side of a point in each order, and a radius within which they are all.

        That radius fits in a cell that lies within the window. In some shift, the point is far from its walls.
        """
        point, seen, clear = self.points[id], [], 0
        places = zip(self.lists, self.keys(point), self.frame.coordinates(point), strict=True)
        for keys_in_order, key, coordinates in places:
            below, above = keys_in_order.around(key | id)
            before, after = list(islice(below, reach + 1)), list(islice(above, 1, reach + 2))
            seen += [other & ID_MASK for other in before + after]
            outside = [self._common_bits(key, side[-1]) for side in (before, after) if len(side) > reach]
            if not outside:
                return seen, math.inf
            side = 1 << max(min(outside) - 1, 0)
            clear = max(clear, min(min(x % side, ~x % side) for x in coordinates))
        return seen, self.frame.length(clear) * (1 - MARGIN)

    def windows(self, rows: Ints, reach: int) -> tuple[Ints, Floats]:
        """`window` for many rows of the snapshot. At the end of an order, the last row repeats."""
        seen, clear, last = [], [], len(self.points) - 1
        is_whole = np.zeros(len(rows), dtype=bool)
        for (order, place), coordinates in zip(self.snapshot.rankings, self.snapshot.coordinates, strict=True):
            at, own = place[rows], coordinates[rows]
            seen.append(order.take(at[:, None] + np.r_[-reach - 1 : 0, 1 : reach + 2], mode="clip"))
            outside = [
                np.where(exists, common_cell_bits(own, coordinates[seen[-1][:, end]]), self.frame.bits + 2)
                for end, exists in ((0, at > reach), (-1, at < last - reach))
            ]
            is_whole |= (at <= reach) & (at >= last - reach)
            mask = (1 << np.maximum(np.minimum(*outside) - 1, 0).astype(own.dtype)) - 1
            clear += [side & mask for side in (*own.T, *~own.T)]
        widest = np.reshape(clear, (self.size, -1, len(rows))).min(axis=1).max(axis=0)
        radii = self.frame.length(widest.astype(object)).astype(float) * (1 - MARGIN)
        return np.hstack(seen), np.where(is_whole, math.inf, radii)

    def query(self, point: Point) -> tuple[float, int]:
        """The distance and id of a point within 1 + ε of the nearest, for the ε of grid `2^stride`.

        In all the orderings of one ε-quadtree, the query's predecessors and successors come from the children
        of the lowest node that it shares with any point. One point from each child does as well as they do.
        """
        keys, stride = self.admit(point), self._stride
        best = self.nearest_beside(point, keys)
        if not 0 < best[0] < math.inf:
            return best
        for keys_in_order, key in zip(self.lists, keys, strict=True):
            lowest = min(
                self._common_bits(key, other) for side in keys_in_order.around(key) for other in islice(side, 1)
            )
            for bits in range(lowest, min(lowest + stride, self.frame.bits + 2)):
                if best[0] < self._least_distance(bits):
                    break
                cell, child = (ID_BITS + self.dimension * max(level, 0) for level in (bits, bits - stride))
                best = min(best, self.nearest(point, self._one_per_child(keys_in_order, key, cell, child)))
        return best

    def _least_distance(self, bits: int) -> float:
        """The cell that the proof uses has a side of at most 2m times the nearest's distance."""
        return float(self.frame.length(1 << bits) / (2 * self.size * (1 + MARGIN)))

    @staticmethod
    def _one_per_child(keys_in_order: SortedKeys, key: int, cell: int, child: int) -> list[int]:
        """Of the keys that agree with `key` above bit `cell`, the first for each value above bit `child`."""
        ids, last = [], key | ((1 << cell) - 1)
        ahead, previous = keys_in_order.around(key >> cell << cell)[1], -1
        while (other := next(ahead, last + 1)) <= last:
            if other >> child != previous:
                previous = other >> child
                ids.append(other & ID_MASK)
            elif previous == last >> child:
                break
            else:
                ahead = keys_in_order.around((previous + 1) << child)[1]
        return ids

    def _query_batch(self, nearest: Nearest) -> None:
        coordinates, orders = self.frame.integers(nearest.queries), list(map(self.snapshot.order, range(self.size)))
        places = list(map(nearest.offer_beside, orders, self._words(coordinates)))
        for order, at, asked, known in zip(orders, places, coordinates, self.snapshot.coordinates, strict=True):
            known = known.take(order.rows, axis=0)
            # A cell begins wherever the smallest one around two consecutive points is larger.
            gap_bits = np.r_[self.frame.bits + 2, common_cell_bits(known[:-1], known[1:]), self.frame.bits + 2]
            before, after = (common_cell_bits(asked, known.take(at + side, axis=0, mode="clip")) for side in (-1, 0))
            lowest, anchor = np.minimum(before, after), np.clip(at - (before < after), 0, len(known) - 1)
            for bits in range(int(lowest.min()), self.frame.bits + 2):
                is_open = (nearest.distances >= self._least_distance(bits)) & (nearest.distances > 0)
                asking = np.flatnonzero(is_open & (lowest <= bits) & (bits < lowest + self._stride))
                if not asking.size:
                    continue
                cells, children = (np.flatnonzero(gap_bits > max(level, 0)) for level in (bits, bits - self._stride))
                cell = np.searchsorted(cells, anchor[asking], side="right")
                first, stop = np.searchsorted(children, [cells[cell - 1], cells[cell]])
                for source, child in unroll_in_batches(first, stop - first):
                    nearest.offer(asking[source], order.rows[children[child]])
