"""The array types of the library, and the checks that every input passes."""

import operator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

# Past this, a squared distance overflows.
LARGEST_COORDINATE = 1e150


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""


def as_reals(values: ArrayLike, name: str) -> Floats:
    """`values` as a float64 array of any shape. It may share the caller's memory."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO":
            raise TypeError
        return given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be real numbers, in rows of one length.") from None


def as_points(points: ArrayLike, name: str = "points", *, least: int = 1) -> Floats:
    """`points` as a finite `(n, d)` float64 array, with `n >= least`. It may share the caller's memory."""
    array = as_reals(points, name)
    if array.ndim and len(array) < least:
        raise InputError(f"{name} must have at least {least} row{'s' * (least > 1)}, but has {len(array)}.")
    if array.ndim != 2 or array.shape[1] == 0:
        raise InputError(f"{name} must have shape (n, d), one row per point, but has shape {array.shape}.")
    if array.size and not -LARGEST_COORDINATE <= array.min() <= array.max() <= LARGEST_COORDINATE:
        row, column = np.argwhere(~(np.abs(array) <= LARGEST_COORDINATE))[0]
        raise InputError(
            f"{name}: row {row}, column {column} is {array[row, column]}. "
            f"Coordinates must be finite and within ±{LARGEST_COORDINATE:g}."
        )
    return array


def as_integer(value: Any, name: str, low: int, high: int | None = None) -> int:
    """`value` as a Python integer from `low` to `high`, both included."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}.") from None
    if number < low or (high is not None and number > high):
        allowed = f"at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be {allowed}, not {number:,}.")
    return number


def as_positive(value: Any, name: str) -> float:
    """`value` as a finite float above zero."""
    if not isinstance(value, int | float | np.integer | np.floating) or not 0 < value < np.inf:
        raise InputError(f"{name} must be a number above 0, not {value!r}.")
    return float(value)


def lengths(vectors: Floats) -> Floats:
    """Euclidean lengths along the last axis."""
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))
