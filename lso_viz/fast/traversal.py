"""Depth-first orders by a sort of machine integers, with several levels of the tree in each byte.

A table gives the place of each of a cell's up to 256 descendants, some levels down. A few such places make the
start of a point's key, and only the points that this does not tell apart need the rest.
"""

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core import keys, quadtree, shifts
from lso_viz.core.cells import Bounds, Integers, integer_coordinates, root_cell
from lso_viz.core.inputs import Ints, as_points

FEWEST_POINTS = 200  # that repay the making of the table


def depth_first(coordinates: Integers, top: int, stride: int, position: keys.Position) -> Ints:
    """The same orders as `keys.depth_first`."""
    count, dimension = coordinates.shape
    wide = 8 // (stride * dimension) * stride  # the bits of each axis in one byte
    if not wide or count < FEWEST_POINTS:
        return keys.depth_first(coordinates, top, stride, position)
    descendants = np.indices((1 << wide,) * dimension, dtype=np.int64).reshape(dimension, -1)[::-1].T
    places = np.argsort(keys.depth_first(descendants, wide, stride, position)).astype(np.uint64)
    # The row goes in the lowest bits of a word, where it breaks ties.
    row_bits, letter_bits = count.bit_length(), wide * dimension
    starts = np.zeros((*places.shape[:-1], count), dtype=np.uint64)
    for low in range(64 - letter_bits, row_bits - 1, -letter_bits):
        starts |= (places << low).take(keys.subcell_numbers(coordinates, top, wide), axis=-1)
        top -= wide
    words = np.sort(starts | np.arange(count, dtype=np.uint64))
    order: Ints = (words & ((1 << row_bits) - 1)).astype(np.int64)
    is_tied = (words[..., 1:] ^ words[..., :-1]) >> row_bits == 0
    # The same rows are tied in every order, so the first order tells whether all of those are duplicates.
    first, ties = order.reshape(-1, count)[0], np.flatnonzero(is_tied.reshape(-1, count - 1)[0])
    if (coordinates.take(first[ties], axis=0) != coordinates.take(first[ties + 1], axis=0)).any():
        # Sort them by the rest of their keys, and then stably by the start.
        is_open = np.insert(is_tied, 0, False, axis=-1) | np.insert(is_tied, count - 1, False, axis=-1)
        rows = np.flatnonzero(np.bincount(order[is_open]))
        by_rest = rows[depth_first(coordinates[rows] & ((1 << top) - 1), top, stride, position)]
        by_start = np.argsort(np.take_along_axis(starts, by_rest, axis=-1), kind="stable")
        order[is_open] = np.take_along_axis(by_rest, by_start, axis=-1).ravel()
    return order


def dfs_order(points: ArrayLike, bounds: Bounds = None, child_order: ArrayLike | None = None) -> Ints:
    array = as_points(points)
    coordinates, bits = integer_coordinates(array, root_cell(array, bounds))
    return depth_first(coordinates, bits, 1, quadtree.position_in(child_order, array.shape[1]))


dfs_order.__doc__ = quadtree.dfs_order.__doc__


class ShiftedQuadtrees(shifts.ShiftedQuadtrees):
    __doc__ = shifts.ShiftedQuadtrees.__doc__

    def order(self, shift: int) -> Ints:
        return depth_first(self.coordinates(shift), self.bits + 1, 1, np.asarray)
