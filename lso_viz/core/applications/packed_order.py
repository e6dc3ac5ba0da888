"""One quick, coarse Z-order, which tells the few points that can be in a very close pair from all the others."""

import math

import numpy as np

from lso_viz.core.applications.pairs import Pair, shortest
from lso_viz.core.inputs import Flags, Floats, Ints
from lso_viz.core.quadtree import dfs_order
from lso_viz.core.traversal import KEY_BITS, child_words

MOST_ORDERED_DIMENSIONS = 10
CACHED_ROWS = 1 << 14
# A first guess looks at about this many pairs of neighbors.
GUESSES = 1 << 14


class PackedZOrder:
    """The Z-order down to as many levels as fit in one integer beside a row number, which sorts fastest.

    Its root is `widening` times as wide as the points. Another one puts the cells' walls elsewhere.
    """

    def __init__(self, points: Floats, widening: float = 1) -> None:
        self.points = points
        count, self.dimension = points.shape
        self.row_bits = count.bit_length()
        self.levels = min((KEY_BITS - self.row_bits) // self.dimension, 24)
        blocks = [slice(first, first + CACHED_ROWS) for first in range(0, count, CACHED_ROWS)]
        extents = np.array([[(axis.min(), axis.max()) for axis in points[block].T.copy()] for block in blocks])
        low, high = extents[..., 0].min(axis=0), extents[..., 1].max(axis=0)
        # The side of the lowest cells. The floor keeps its inverse finite.
        self.unit = max(widening * float((high - low).max()) / ((1 << self.levels) - 1), 1e-300)
        self.cells = np.empty((self.dimension, count), dtype=np.int32)
        self.keys = np.arange(count)
        for block in blocks:
            for axis, cells in enumerate(self.cells):
                cells[block] = (points[block, axis] - low[axis]) * (1 / self.unit)
            self.keys[block] |= child_words(self.cells[:, block].T, 0, self.levels) << self.row_bits
        self.keys.sort()
        # The smaller this is, the smaller the cell that two consecutive points share.
        self.differing = self.keys[1:] ^ self.keys[:-1]

    def _rows(self, places: Ints) -> Ints:
        return np.asarray(self.keys[places] & ((1 << self.row_bits) - 1))

    def _shares(self, levels: int) -> Flags:
        """Whether each place shares with the next a cell `levels` above the lowest."""
        return self.differing < 1 << min(self.row_bits + levels * self.dimension, KEY_BITS)

    def _beside(self, places: Ints) -> tuple[Ints, Ints]:
        return self._rows(places), self._rows(places + 1)

    def close_pair(self) -> Pair:
        """A pair no farther apart than the diagonal of the smallest cell with two points in it."""
        closest = self.differing.argmin()
        lowest = math.ceil((int(self.differing[closest]) >> self.row_bits).bit_length() / self.dimension)
        places = np.flatnonzero(self._shares(lowest + 1 if lowest else 0))
        i, j = self._beside(np.append(places[:: 1 + len(places) // GUESSES], closest) if lowest else places)
        best = shortest(self.points, [(i, j)])
        if lowest or best.distance == 0:
            return best
        # The keys are too short to tell these apart: give them a Z-order of their own.
        tied = np.flatnonzero(np.bincount(np.append(i, j)))
        tied = tied[dfs_order(self.points[tied])]
        return shortest(self.points, [(tied[:-1], tied[1:])], best)

    def close_mixed_pair(self, is_red: Flags) -> Pair:
        """The closest red and blue point that are neighbors in this order."""
        colors = is_red[self._rows(np.arange(len(self.keys)))]
        return shortest(self.points, [self._beside(np.flatnonzero(colors[:-1] != colors[1:]))])

    def suspects(self, delta: float, width: int = 32, is_red: Flags | None = None) -> Ints:
        """All rows that may have another within `delta`: those not alone in their cell, or close to its wall.

        Cells are at least `width` times `delta` wide. With `is_red`, only a point of the other color counts.
        """
        reach = int(delta / self.unit) + 2
        levels = (width * reach).bit_length()
        if levels >= self.levels:
            return np.arange(len(self.points))
        places = np.flatnonzero(self._shares(levels))
        i, j = self._beside(places)
        if is_red is not None:
            cell = np.cumsum(np.diff(places, prepend=-1) > 1)
            is_mixed = np.bincount(cell, is_red[i] != is_red[j])[cell] > 0
            i, j = i[is_mixed], j[is_mixed]
        suspect = np.zeros(len(self.points), dtype=bool)
        suspect[i] = suspect[j] = True
        for cells in self.cells:
            suspect |= (cells + reach) & ((1 << levels) - 1) < 2 * reach
        return np.flatnonzero(suspect)
