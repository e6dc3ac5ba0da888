"""The exact closest pair, from one Z-order and a sweep through a few shifted grids."""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.packed_order import MOST_ORDERED_DIMENSIONS, PackedZOrder
from lso_viz.core.applications.pairs import NO_PAIR, SHORT, Pair, shortest
from lso_viz.core.inputs import Floats, Ints, as_points
from lso_viz.core.runs import unroll_in_batches

SCAN_BLOCK = 512
# A matrix product compares about this many pairs in the time it takes to look one pair up.
SCAN_ADVANTAGE = 12
SLICE_ADVANTAGE = 8
# A column is cut into stretches of this many bits of steps, so that a place in one fits in a key.
STRETCH_BITS = 12


def closest_pair(points: ArrayLike) -> Pair:
    """The two closest rows, exactly, with `i < j`.

    Neighbors in one Z-order give a distance δ that leaves O(1) points in any cell of side O(δ). A closer pair
    shares a column that wide in one of d shifted grids, and a sweep along the columns meets it. That is O(n log n)
    in a fixed dimension. Where the dimension is so high that the sweep meets most pairs, all are scanned instead.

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


def _closer_pair(points: Floats, best: Pair) -> Pair:
    """Two points less than δ apart are split on each axis by at most one of d grids that lie δ apart. So in one
    of those grids, on all axes but the last, they share a column."""
    count, dimension = points.shape
    if count < 2:
        return best
    steps, delta = _whole_steps(points, best.distance)
    # A point at the start of a stretch also stands at the end of the one before, to meet those across the cut.
    stretch, along = steps[-1] >> STRETCH_BITS, steps[-1] & ((1 << STRETCH_BITS) - 1)
    twice = np.flatnonzero(along <= delta)
    copies = np.append(np.arange(count), twice)
    stretch, along = np.append(stretch, stretch[twice] - 1), np.append(along, along[twice] + (1 << STRETCH_BITS))
    across = np.hstack([steps[:-1], steps[:-1, twice]])
    for shift in range(dimension):
        places, ahead = _sweep([stretch, *(across + shift * delta) // (dimension * delta)], along, delta)
        if ahead.sum() * dimension * SCAN_ADVANTAGE > count * count / 2 > SCAN_BLOCK**2:
            return _scan(points, best)
        rows = copies[places]
        pairs = ((rows[a], rows[b]) for a, b in _contenders(points, rows, ahead))
        best = shortest(points, ((i[i != j], j[i != j]) for i, j in pairs), best)
    return best


def _contenders(points: Floats, rows: Ints, ahead: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Pairs of places, with one as close as any place and one of the `ahead[place]` after it."""
    apart = 1
    # While many places have others ahead, as on a lattice, subtracting whole slices beats looking the pairs up.
    while SLICE_ADVANTAGE * np.count_nonzero(ahead >= apart) > len(ahead):
        if apart == 1:
            axes = points.take(rows, axis=0).T.copy()
        squares = reduce(np.add, (np.square(axis[apart:] - axis[:-apart]) for axis in axes))
        squares[rows[apart:] == rows[:-apart]] = np.inf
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


def _sweep(columns_by_axis: list[Ints], along: Ints, delta: int) -> tuple[Ints, Ints]:
    """Positions, column by column and `along` each; and how many follow each place within `delta`.

    The order among columns does not matter, so a hash stands in for Morton's code, which could be any length.
    """
    hashes = np.zeros(1, dtype=np.uint64)
    for columns in columns_by_axis:
        hashes = (hashes ^ (hashes >> 31) ^ columns.view(np.uint64)) * np.uint64(0xBF58476D1CE4E5B9)
    row_bits, places = len(along).bit_length(), np.arange(len(along))
    column = (hashes >> (row_bits + STRETCH_BITS + 2)).view(np.int64)
    keys = (column << (STRETCH_BITS + 1) | along) << row_bits | places
    keys.sort()
    spots = keys >> row_bits
    return keys & ((1 << row_bits) - 1), np.searchsorted(spots, spots + delta, side="right") - places - 1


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
