"""The root cell and the resolution of a structure whose points keep changing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lso_viz.core.cells import Cube, root_cell
from lso_viz.core.inputs import LARGEST_COORDINATE, Floats
from lso_viz.core.shifts import shift_count

Point: TypeAlias = tuple[float, ...]

FIRST_BITS = 47


@dataclass(frozen=True)
class Frame:
    """A root cell, cut `bits` times. Its arithmetic is exact, so more bits never change an order.

    Changing the frame means sorting again. Each change therefore goes twice as far as the one before, in bits,
    and the whole range of floating point takes about twenty.
    """

    root: Cube
    bits: int = FIRST_BITS
    spare_bits: int = 2  # the next root is `2^spare_bits` times as wide as it needs to be

    @classmethod
    def around(cls, points: Floats, spare_bits: int = 2) -> Self:
        tight = root_cell(points)
        side = max(tight.side, 4 * float(np.spacing(np.abs(points).max())))
        side *= min(2.0 ** min(spare_bits, 512), 8 * LARGEST_COORDINATE / side)
        return cls(Cube(tuple((tight.low - 0.375 * side).tolist()), side), spare_bits=2 * spare_bits)

    def holds(self, point: Point) -> bool:
        return all(0 <= x - low <= self.root.side for x, low in zip(point, self.root.corner, strict=True))

    def grown(self, points: Floats) -> Self:
        """A frame with room around `points`, and cells as fine as before."""
        wider = self.around(points, self.spare_bits)
        return replace(wider, bits=self.bits + max(0, math.frexp(wider.root.side)[1] - math.frexp(self.root.side)[1]))

    def refined(self) -> Self:
        return replace(self, bits=2 * self.bits)

    def length(self, units: int) -> float:
        """A number of the finest cells' sides, in the points' units."""
        above, below = self.root.side.as_integer_ratio()
        return units * above / (below << self.bits)

    def coordinates(self, point: Point) -> list[list[int]]:
        """Per shift, the point's integer coordinates, below `2^(bits + 1)`."""
        shifts, bits = shift_count(len(point)), self.bits
        side, side_scale = self.root.side.as_integer_ratio()
        scaled = []
        for x, corner in zip(point, self.root.corner, strict=True):
            (value, scale), (low, low_scale) = x.as_integer_ratio(), corner.as_integer_ratio()
            offset = (value * low_scale - low * scale) * side_scale * shifts << bits
            whole = offset // (scale * low_scale * side)
            # The root's upper faces belong to its last cells.
            scaled.append(whole - (whole == shifts << bits))
        return [[(x + (shift << bits)) // shifts for x in scaled] for shift in range(shifts)]

    def digits(self, points: Sequence[Point], width: int) -> NDArray[np.uint8]:
        """`(n, shifts, width, d)`: those coordinates bit by bit, the highest first, and the last axis first."""
        size, dimension = (width + 7) // 8, len(self.root.corner)
        raw = b"".join([x.to_bytes(size) for point in points for shifted in self.coordinates(point) for x in shifted])
        packed = np.frombuffer(raw, dtype=np.uint8).reshape(len(points), shift_count(dimension), dimension, size)
        return np.unpackbits(packed, axis=3)[:, :, ::-1, -width:].swapaxes(2, 3)
