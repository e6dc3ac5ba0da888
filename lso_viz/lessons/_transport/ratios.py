"""Estimates over true values, where a true value may be 0."""

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats

ROUNDING = 1e-9


def ratios(values: ArrayLike, true: ArrayLike) -> Floats:
    """`values / true`, and 1 where the true value is 0."""
    top, bottom = np.broadcast_arrays(np.asarray(values, dtype=np.float64), true)
    with np.errstate(over="ignore"):
        return np.asarray(np.minimum(np.divide(top, bottom, out=np.ones(top.shape), where=bottom > 0), 1e300))


def ratio(value: float, true: float) -> float:
    return float(ratios(value, true))
