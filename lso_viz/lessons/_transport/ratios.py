"""Estimates against true values, where a true value may be 0."""

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats

ROUNDING = 1e-9
NEXT_TO_NOTHING = 1e-300  # Floats lose digits below this, so that half of a length may be 0.


def agree(values: ArrayLike, true: ArrayLike) -> bool:
    """Whether lengths or costs differ only by rounding."""
    return np.allclose(values, true, ROUNDING, NEXT_TO_NOTHING)


def ratios(values: ArrayLike, true: ArrayLike) -> Floats:
    """`values / true`, and 1 where the true value is 0, or next to it."""
    top, bottom = np.broadcast_arrays(np.asarray(values, dtype=np.float64), true)
    has_length = bottom > NEXT_TO_NOTHING
    with np.errstate(over="ignore"):
        return np.asarray(np.minimum(np.divide(top, bottom, out=np.ones(top.shape), where=has_length), 1e300))


def ratio(value: float, true: float) -> float:
    return float(ratios(value, true))


def least_stretched(in_tree: Floats, true: Floats) -> tuple[int, int, float]:
    """The row, the column and the stretch of the pair of different points that a tree stretches least."""
    stretch = np.where(true > NEXT_TO_NOTHING, ratios(in_tree, true), np.inf)
    row, column = divmod(int(stretch.argmin()), true.shape[1])
    return row, column, ratio(in_tree[row, column], true[row, column])
