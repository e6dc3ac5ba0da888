"""The two questions that plane geometry asks, as determinants.

The formulas take points as `(x, y)`, of floats, arrays or Python integers. On integers their signs are exact.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from lso_viz.core.inputs import Floats

Point: TypeAlias = Any

# Bounds on a determinant's rounding error: relative to the size of its terms, and from underflow.
RELATIVE_ERROR, ABSOLUTE_ERROR = 1e-14, 1e-290


def turn(a: Point, b: Point, c: Point) -> Any:
    """Twice the area of triangle abc: positive if it runs counterclockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def in_circle(a: Point, b: Point, c: Point, d: Point) -> tuple[Any, Any]:
    """A number that is positive if d is inside the circle through counterclockwise abc, and a bound on its terms."""
    ax, ay, bx, by, cx, cy = a[0] - d[0], a[1] - d[1], b[0] - d[0], b[1] - d[1], c[0] - d[0], c[1] - d[1]
    aa, bb, cc = ax * ax + ay * ay, bx * bx + by * by, cx * cx + cy * cy
    inside = aa * (bx * cy - by * cx) + bb * (cx * ay - cy * ax) + cc * (ax * by - ay * bx)
    return inside, aa * (bb + cc) + bb * cc


def whole_numbers(points: Floats) -> tuple[Callable[[int], tuple[int, int]], int]:
    """A function from a row to its exact coordinates in whole units, and how many units make 1."""
    units = 1 << max(53 - int(np.frexp(points)[1].min()), 0)

    @cache
    def exact(row: int) -> tuple[int, int]:
        (x, below_x), (y, below_y) = (value.as_integer_ratio() for value in points[row].tolist())
        return x * units // below_x, y * units // below_y

    return exact, units


def unit_exponent(values: Floats) -> int:
    """The power of two to divide by to bring values within ±1. Such scaling rounds nothing."""
    return int(np.frexp(max(values.max(), -values.min()))[1])
