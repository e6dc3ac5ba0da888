"""The array types of the library, and the checks that every input passes."""

import operator
import re
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

# Past this, a squared distance overflows.
LARGEST_COORDINATE = 1e150
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?")


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""


def as_reals(values: ArrayLike, name: str) -> Floats:
    """`values` as a float64 array of any shape, without a data frame's names. It may share the caller's memory."""
    if any(map(np.ma.is_masked, values if isinstance(values, list | tuple) else [values])):
        raise InputError(f"{name} has masked entries. Leave those rows out, or fill them in.")
    values = _without_names(values) if hasattr(values, "columns") and hasattr(values, "dtypes") else values
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO":
            raise TypeError
        reals = given.astype(np.float64, copy=False)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be real numbers, in rows of one length.") from None
    if reals is not values and (large := np.abs(reals) >= 2**53).any():
        exact = values.astype(object) if hasattr(values, "astype") else values
        for value in np.asarray(exact, dtype=object)[large]:
            if isinstance(value, int | np.integer) and float(value) != int(value):
                raise InputError(
                    f"{name} holds {value}, which float64 cannot tell from the integers next to it. "
                    "Subtract a common offset first, or convert to float if the last digits do not matter."
                )
    return reals


def _without_names(frame: Any) -> Any:
    """A data frame without its columns of words or ids. Beside those, x, y and z alone are the coordinates."""
    kept = [
        column
        for column in frame.columns
        if str(column).lower() not in ("id", "name", "label")
        and not all(isinstance(cell, str) and not _NUMBER.fullmatch(cell) for cell in frame[column])
    ]
    axes = [column for column in kept if str(column).lower() in ("x", "y", "z")]
    return frame if len(kept) == len(frame.columns) else frame[axes if len(axes) > 1 else kept]


def as_points(points: ArrayLike, name: str = "points", *, least: int = 1) -> Floats:
    """`points` as a finite `(n, d)` float64 array, with `n >= least`. It may share the caller's memory."""
    if isinstance(getattr(points, "matrix", None), np.ndarray):
        raise InputError(f"{name} must be coordinates, not a table of distances.")
    array = as_reals(points, name)
    if array.ndim and len(array) < least:
        raise InputError(f"{name} must have at least {least} {'rows' if least > 1 else 'row'}, but has {len(array)}.")
    if array.ndim != 2 or array.shape[1] == 0:
        raise InputError(f"{name} must have shape (n, d), one row per point, but has shape {array.shape}.")
    if array.size and not -LARGEST_COORDINATE <= array.min() <= array.max() <= LARGEST_COORDINATE:
        row, column = np.argwhere(~(np.abs(array) <= LARGEST_COORDINATE))[0]
        raise InputError(
            f"{name}: row {row}, column {column} is {array[row, column]}. "
            f"Coordinates must be finite and within ±{LARGEST_COORDINATE:g}."
        )
    return np.ascontiguousarray(array)  # A data frame lies by columns, and each `take` of a row would copy it all.


def as_rows(points: ArrayLike, name: str) -> Floats:
    """As `as_points`, but there may be none. A bare `[]` has shape `(0, 0)`: its dimension is still open."""
    is_bare = (isinstance(points, list | tuple) and not points) or getattr(points, "shape", None) in [(0,), (0, 0)]
    return np.empty((0, 0)) if is_bare else as_points(points, name, least=0)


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


def as_share(value: Any, name: str) -> float:
    """`value` as a float above 0 and below 1."""
    if (share := as_positive(value, name)) >= 1:
        raise InputError(f"{name} must be between 0 and 1, not {value!r}.")
    return share


def lengths(vectors: Floats) -> Floats:
    """Euclidean lengths along the last axis."""
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))
