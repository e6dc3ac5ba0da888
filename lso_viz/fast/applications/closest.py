"""The exact closest pair, from a random sample and a sweep through a few shifted grids (after Rabin 1976)."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from lso_viz.core.applications.pairs import NO_PAIR, Pair, shortest
from lso_viz.core.distances import SHORT
from lso_viz.core.inputs import Flags, Floats, Ints, as_points
from lso_viz.fast.neighbors.search import nearest_neighbors

MOST_SWEPT_DIMENSIONS = 10
FEWEST_TO_SWEEP = 64
POINTS_PER_SAMPLE = 12
MOST_PAIRS_PER_POINT = 8  # Past this many, the columns are crowded.
MOST_TREE_DIMENSIONS = 6
SCAN_BLOCK = 128


def closest_pair(points: ArrayLike) -> Pair:
    """The two closest rows, exactly, with `i < j`.

    The closest pair of a sample gives a distance that only O(n) pairs are expected to beat. Those pairs lie on each
    axis astride at most one of d grids, so in one grid they share a column, and a sweep along it meets them. That takes
    expected O(n log n) in a fixed dimension. Crowded columns are left to a KD-tree, and high dimensions to a scan.

    >>> closest_pair([[0, 0], [10, 0], [3, 4], [20, 20]])
    Pair(i=0, j=2, distance=5.0)
    """
    return closest_of(as_points(points, least=2))


def closest_of(points: Floats, is_red: Flags | None = None) -> Pair:
    """The closest pair, or the closest of two colors; `NO_PAIR` if there is only one color."""
    count, dimension = points.shape
    if count < FEWEST_TO_SWEEP:
        return shortest(points, *np.triu_indices(count, 1), is_red=is_red)
    # One row at random from each run of rows. The seed affects only the time, and the choice among ties.
    starts = np.arange(0, count - POINTS_PER_SAMPLE + 1, POINTS_PER_SAMPLE)
    sample = starts + np.random.default_rng(0).integers(POINTS_PER_SAMPLE, size=len(starts))
    i, j, radius = closest_of(points.take(sample, axis=0), None if is_red is None else is_red[sample])
    best = Pair(int(sample[i]), int(sample[j]), radius)
    if radius == 0:
        return best
    if dimension > MOST_SWEPT_DIMENSIONS or radius == math.inf:
        return _without_columns(points, is_red, best)
    return _sweep(points, is_red, best)


def _sweep(points: Floats, is_red: Flags | None, best: Pair) -> Pair:
    """Measures all the pairs that may be closer than `best`."""
    (count, dimension), radius = points.shape, best.distance
    steps, reach = _whole_steps(points, radius)
    for shift in range(dimension):
        rows, spots = _along_columns(steps, shift * reach, dimension * reach)
        places, ahead, met = np.flatnonzero(np.diff(spots) <= reach), 1, 0
        while len(places) and best.distance > 0:
            if met > count and best.distance < 0.9 * radius:
                return _sweep(points, is_red, best)  # Narrower columns are worth a new start.
            if met > MOST_PAIRS_PER_POINT * count:
                return _without_columns(points, is_red, best)
            best = shortest(points, rows[places], rows[places + ahead], best, is_red)
            ahead, met = ahead + 1, met + len(places)
            places = places[places + ahead < len(rows)]
            places = places[spots[places + ahead] - spots[places] <= reach]
    return best


def _without_columns(points: Floats, is_red: Flags | None, best: Pair) -> Pair:
    if is_red is not None:
        reds, blues = np.flatnonzero(is_red), np.flatnonzero(~is_red)
        if not (len(reds) and len(blues)):
            return NO_PAIR
        return shortest(points, reds[nearest_neighbors(points[reds], points[blues])[1][:, 0]], blues)
    if points.shape[1] > MOST_TREE_DIMENSIONS or best.distance < SHORT:
        return _scan(points, best)
    close = KDTree(points, balanced_tree=False).query_pairs(best.distance, output_type="ndarray")
    return shortest(points, close[:, 0], close[:, 1], best) if len(close) else best


def _scan(points: Floats, best: Pair) -> Pair:
    """Goes along the widest axis, a block of rows at a time. A matrix product rules out nearly all the later rows."""
    axis = np.ptp(points, axis=0).argmax()
    order = np.argsort(points[:, axis], kind="stable")
    ascending = points[order]
    for first in range(0, len(points), SCAN_BLOCK):
        reach = ascending[first : first + SCAN_BLOCK, axis].max() + best.distance
        near = ascending[first : np.searchsorted(ascending[:, axis], reach, "right")] - ascending[first]
        # Shrinking the squares by more than their rounding error makes each estimate a lower bound.
        squares = np.einsum("ij,ij->i", near, near) * (1 - 2e-15 * (points.shape[1] + 4))
        estimates = (-2 * near[:SCAN_BLOCK]) @ near.T
        estimates += squares
        np.fill_diagonal(estimates, np.inf)
        lowest = estimates.min(axis=1) + squares[:SCAN_BLOCK]
        for row in lowest.argsort(kind="stable"):
            if lowest[row] > (limit := best.distance**2 + 1e-300):
                break
            others = order[first + np.flatnonzero(estimates[row] + squares[row] <= limit)]
            best = shortest(points, np.full(len(others), order[first + row]), others, best)
            if best.distance == 0:
                return best
    return best


def _whole_steps(points: Floats, radius: float) -> tuple[Ints, int]:
    """`(d, n)` coordinates and the radius, in whole steps of a power of two, so that nothing is rounded wrongly."""
    exponent, axes = math.frexp(radius)[1] - 4, points.T
    # This far out, different numbers are more than the radius apart. Their bit patterns tell them apart as well.
    is_far = np.abs(axes) >= math.ldexp(1, exponent + 58)
    with np.errstate(over="ignore", invalid="ignore"):
        steps = np.floor(np.ldexp(axes, -exponent, order="C")).astype(np.int64)
    if is_far.any():
        steps[is_far] = axes[is_far].view(np.int64) * 1021
    return steps, math.ceil(math.ldexp(radius, -exponent))


def _along_columns(steps: Ints, offset: int, width: int) -> tuple[Ints, Ints]:
    """The rows sorted along the last axis, column by column, and their spots along one line.

    A column starts at a hash of its number. Columns that overlap only add pairs to measure.
    """
    spots = np.zeros(steps.shape[1], dtype=np.uint64)
    for axis in steps[:-1]:
        spots = (spots ^ (spots >> 31) ^ ((axis + offset) // width).view(np.uint64)) * np.uint64(0xBF58476D1CE4E5B9)
    # The line closes into a circle. Its length is no power of two, or a lattice would wind onto itself.
    row_bits = len(spots).bit_length()
    circle = int(0.618033988749 * 2 ** (62 - row_bits)) | 1
    keys = (spots >> 2).view(np.int64) + steps[-1]
    keys = (keys - keys // circle * circle) << row_bits | np.arange(len(keys))
    keys.sort()
    keys = np.append(keys, keys[: np.searchsorted(keys, width << row_bits)] + (circle << row_bits))
    return keys & ((1 << row_bits) - 1), keys >> row_bits
