"""The root cell and the resolution of a structure whose points keep changing."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from lso_viz.core.applications.sorted_keys import Bytes, spell
from lso_viz.core.cells import Cube, Integers, root_cell
from lso_viz.core.inputs import LARGEST_COORDINATE, Floats
from lso_viz.core.shifts import shift_count

Point: TypeAlias = tuple[float, ...]

FIRST_BITS = 47
AS_RATIO: Any = np.frompyfunc(float.as_integer_ratio, 1, 2)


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

    def length(self, units: Any) -> Any:
        """A number of the finest cells' sides, or an object array of such numbers, in the points' units."""
        above, below = self.root.side.as_integer_ratio()
        return units * above / (below << self.bits)

    def coordinates(self, point: Point | Floats) -> list[list[Any]]:
        """Per shift and axis, a point's integer coordinate, below `2^(bits + 1)`. `(d, n)` points give arrays."""
        shifts, bits = shift_count(len(point)), self.bits
        side, side_scale = self.root.side.as_integer_ratio()
        scaled = []
        for x, corner in zip(point, self.root.corner, strict=True):
            (value, scale), (low, low_scale) = AS_RATIO(x), corner.as_integer_ratio()
            whole = (value * low_scale - low * scale) * (side_scale * shifts << bits) // (scale * (low_scale * side))
            if isinstance(whole, np.ndarray) and shifts << bits < 1 << 62:
                whole = whole.astype(np.int64)
            # The root's upper faces belong to its last cells.
            scaled.append(whole - (whole == shifts << bits))
        return [[(x + (shift << bits)) // shifts for x in scaled] for shift in range(shifts)]

    def integers(self, points: Floats) -> Integers:
        """`(shifts, n, d)`: the coordinates of `(n, d)` points."""
        if len(points) == 1:  # An update. Python's integers are quicker than arrays of one.
            return np.array(self.coordinates(tuple(points[0].tolist())), dtype=object)[:, None]
        return np.array(self.coordinates(points.T)).swapaxes(1, 2)


def digits(coordinates: Integers, width: int) -> Bytes:
    """`(..., width, d)`: `(..., d)` coordinates bit by bit, the highest first, and the last axis first."""
    spelled = spell(coordinates, (width + 7) // 8)
    bits = np.unpackbits(spelled).reshape(*spelled.shape[:-1], 8 * spelled.shape[-1])
    return np.stack([bits[..., axis, -width:] for axis in reversed(range(coordinates.shape[-1]))], axis=-1)
