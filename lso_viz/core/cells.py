"""The root cell, and points as integer coordinates inside it.

With `b` bits per axis, the first `ℓ` bits of a point's coordinates name its cell at level `ℓ`.
"""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lso_viz.core.inputs import LARGEST_COORDINATE, Floats, InputError, Ints

# int64, or Python integers in an object array where 64 bits are too few. The same code runs on both.
Integers: TypeAlias = NDArray[Any]

MACHINE_BITS = 60
# Scaling in floating point blurs the bits after about the 52nd.
TRUSTED_BITS = 46


@dataclass(frozen=True)
class Cube:
    """An axis-parallel cube: its lowest corner and its side."""

    corner: tuple[float, ...]
    side: float

    @property
    def low(self) -> Floats:
        return np.array(self.corner)

    @property
    def high(self) -> Floats:
        return self.low + self.side

    @property
    def bounds(self) -> tuple[float, ...]:
        """All the minima, then all the maxima: `(xmin, ymin, xmax, ymax)` in the plane."""
        return (*self.corner, *self.high.tolist())

    def holds(self, points: Floats) -> bool:
        return bool((points >= self.low).all() and (points - self.low <= self.side).all())


def root_cell(points: Floats, bounds: ArrayLike | Cube | None = None) -> Cube:
    """The smallest cube that covers `bounds`, or else `points`, from its lowest corner.

    `bounds` is a `Cube`, `(low, high)` with numbers or corners, or flat as `(xmin, ymin, xmax, ymax)`.
    """
    if bounds is None:
        # Column by column is ten times faster than an axis reduction on tall arrays.
        low, high = np.array([(column.min(), column.max()) for column in points.T]).T
        return Cube(tuple(low.tolist()), float((high - low).max()) or 1.0)
    root = bounds if isinstance(bounds, Cube) else _cube_over(bounds, points.shape[1])
    outside = (points < root.low) | ((points > root.high) & (points - root.low > root.side))
    if outside.any():
        raise InputError(f"Row {np.argwhere(outside)[0, 0]} lies outside bounds={root.bounds}.")
    return root


def _cube_over(bounds: ArrayLike, dimension: int) -> Cube:
    try:
        low, high = np.broadcast_to(np.asarray(bounds, dtype=float).reshape(2, -1), (2, dimension))
    except (TypeError, ValueError):
        raise InputError(f"bounds must be {dimension} minima, then {dimension} maxima.") from None
    if not ((low >= -LARGEST_COORDINATE) & (low <= high) & (high <= LARGEST_COORDINATE)).all():
        raise InputError("bounds must be finite, with each minimum below its maximum.")
    side = float((high - low).max()) or 1.0
    return Cube(tuple(low.tolist()), side if (low + side >= high).all() else math.nextafter(side, math.inf))


def integer_coordinates(points: Floats, root: Cube) -> tuple[Integers, int]:
    """`(n, d)` coordinates in `[0, 2^bits)`, and `bits`. Distinct points get distinct coordinates.

    Cells are half-open, except that the root's upper faces belong to its last cells.
    """
    scaled = np.ldexp((points - root.low) / root.side, MACHINE_BITS)
    coordinates = np.minimum(scaled.astype(np.int64), (1 << MACHINE_BITS) - 1)
    if _confuses_distinct_points(coordinates >> (MACHINE_BITS - TRUSTED_BITS), points):
        return _exact_coordinates(points, root)
    return coordinates, MACHINE_BITS


def _confuses_distinct_points(coordinates: Ints, points: Floats) -> bool:
    # Equal rows hash alike. A chance collision only costs time.
    hashes = np.zeros(len(points), dtype=np.uint64)
    for column in coordinates.T:
        hashes = (hashes ^ (hashes >> 29) ^ column.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    ascending = np.sort(hashes)
    ties = np.flatnonzero(ascending[1:] == ascending[:-1])
    if not ties.size:
        return False
    order = np.argsort(hashes)
    return bool((points[order[ties]] != points[order[ties + 1]]).any())


def _exact_coordinates(points: Floats, root: Cube) -> tuple[Integers, int]:
    """The same scaling in unbounded integers, with bits to spare below the smallest gap on any axis."""
    gaps = np.diff(np.sort(points, axis=0), axis=0)
    bits = max(MACHINE_BITS, math.frexp(root.side)[1] - math.frexp(gaps[gaps > 0].min())[1] + 24)
    mantissas, exponents = np.frexp(np.vstack([points, root.low, np.full_like(root.low, root.side)]))
    whole = np.ldexp(mantissas, 53).astype(np.int64).astype(object)
    whole <<= (exponents - exponents.min()).astype(object)
    offsets = whole[:-2] - whole[-2]
    side = max(whole[-1, 0], offsets.max())  # The float side may have been rounded down.
    return np.minimum((offsets << bits) // side, np.array((1 << bits) - 1, dtype=object)), bits


def bit_lengths(values: Integers) -> Ints:
    """`int.bit_length` of each non-negative value."""
    if values.dtype == object:
        return np.asarray(np.frompyfunc(int.bit_length, 1, 1)(values), dtype=np.int64)
    # Clearing each 1 that follows a 1 keeps the conversion to float from rounding up to a power of two.
    return np.asarray(np.frexp(values & ~(values >> 1))[1], dtype=np.int64)


def common_cell_bits(first: Integers, second: Integers) -> Ints:
    """log₂ of the side of the smallest cell that holds both of two `(..., d)` coordinates; 0 if equal."""
    differing = np.moveaxis(first ^ second, -1, 0)
    return bit_lengths(np.asarray(np.bitwise_or.reduce(differing.copy()), dtype=differing.dtype))


def bit_field(values: Integers, low: int, width: int) -> Ints:
    """Bits `low` to `low + width - 1` of each value. Those below bit 0 read as zeros."""
    if low < 0:
        return bit_field(values, 0, max(width + low, 0)) << -low
    return np.asarray((values >> low) & ((1 << width) - 1), dtype=np.int64)


def cell_boxes(coordinates: Integers, bits: int, side_bits: Ints, root: Cube) -> tuple[Floats, Floats]:
    """Lowest corners `(k, d)` and sides `(k,)`, in the root's units, of the cells of side
    `2^side_bits` around `(k, d)` coordinates."""
    dropped = np.clip(side_bits, 0, bits).astype(coordinates.dtype)[:, None]
    fractions = np.asarray((coordinates >> dropped << dropped) / (1 << bits), dtype=np.float64)
    return root.low + fractions * root.side, np.ldexp(root.side, side_bits - bits)
